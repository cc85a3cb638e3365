"""A datasheet's keywords, where those of single models are glued to the end of the unit's."""

import re
from collections.abc import Iterable, Sequence

from warlex.model.raw import RawKeyword
from warlex.readers.pages.lines import Line
from warlex.readers.pages.page import Page

KEYWORDS = re.compile(r"(FACTION )?KEYWORDS(?: – ([^:]{1,80}))?: ?")


def read_keywords(page: Page, lines: Sequence[Line], model_names: Iterable[str]) -> list[RawKeyword]:
    """The keywords of a KEYWORDS or FACTION KEYWORDS section, each once."""
    label = KEYWORDS.match(lines[0].text)
    assert label
    names = sorted({name.upper() for name in model_names}, key=lambda name: (-len(name), name))
    model = label[2]
    found: dict[tuple[str, str | None], RawKeyword] = {}
    page.skip(lines, "heading or doubled keywords")
    for line in lines:
        *groups, last = line.text.removeprefix(label[0]).split(":")
        for group, following in [
            *(_split_off_model(page, line, group, names) for group in groups),
            (last, None),
        ]:
            owner = None if model in (None, "ALL MODELS") else model
            for keyword in filter(None, map(str.strip, re.split("[,;]", group))):
                if (keyword, owner) not in found:
                    found[keyword, owner] = RawKeyword(
                        keyword=keyword, is_faction=bool(label[1]), model=owner, place=page.keep([line])
                    )
            model = following or model
    return list(found.values())


def _split_off_model(page: Page, line: Line, group: str, names: Sequence[str]) -> tuple[str, str]:
    """Split a list of keywords from the name of the model whose list comes next."""
    listed, last = re.split(r"(?=[^,;]*$)", group, maxsplit=1)
    if not listed and line.text.startswith(group):
        return "", group.strip()
    # The label may be a model's name, its first or last words, or its plural.
    for start in range(1, len(last) - 2):
        label = re.sub(r"(?: MODELS?)?(?: ONLY)?$", "", last[start:])
        if any(_same_model(label, name) for name in names) or label == "ALL OTHER":
            return listed + last[:start], last[start:].removesuffix(" ONLY")
    message = (
        f"{last.strip()!r} runs a keyword into a model's name; it is left out, and stands for that model"
    )
    page.add_diagnostic(line.number, "keywords_glued", message)
    return listed, last.strip()


def _same_model(label: str, name: str) -> bool:
    label, name = label.removesuffix("S"), name.removesuffix("S")
    return len(label) > 2 and (name == label or name.endswith(f" {label}") or name.startswith(f"{label} "))
