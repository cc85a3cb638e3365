"""A rule's paragraphs to its text: repeats removed, lists nested again, flavour and asides set apart."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from lxml import etree

from warlex.model.base import RuleKind
from warlex.model.raw import RawRule
from warlex.model.values import WEAPON_ABILITY_NAMES
from warlex.readers import conventions, markup
from warlex.readers.pages.lines import COST, LABEL, NAMED, Line, is_title
from warlex.readers.pages.page import Page

# How the rule itself starts on a stratagem's or an enhancement's card.
CARD_OPENING = re.compile(r"WHEN:|[^.]{0,80}\b(?:model|unit) only\b")
_NO_ELEMENT = etree.Element("p")
_RULE_WORDS = re.compile(
    r"\[[A-Z]|\d[\"+]|\bD[36]\b|\b(?:Hit|Wound|Charge|Advance|dice) roll|\b[Rr]oll one\b|re-roll"
    r"|characteristics? (?:of|by|to|is)\b|\b(?:your|[A-Z]\w+|the|any|this) phase\b|\b[Yy]our (?:army|Army)\b"
    r"|\b[Mm]odels?\b|\b(?:this|the \S+) ability\b|^Each time"
    r"|\b(?:[Tt]his|that|an?|enemy|your|friendly) unit\b"
    r"|\b[A-Z]{4,} (?:units?|keyword)\b|\b\d\d\.\d\d\b|^[A-Z -]+:"
)
_POINTS_BELOW = re.compile(r"\b(?:as shown|table|as follows)(?: below)?[.:]$|\btable below\b")
_WEAPON_ABILITY = re.compile(rf"\[(?:{'|'.join(WEAPON_ABILITY_NAMES)})\b[^\[\]]{{0,40}}\]", re.IGNORECASE)
_NAMED_CELL = re.compile(r"([A-Z][A-Z’ -]+[A-Z]) ([A-Z][a-z].*\.)")
_WRAPPED = re.compile(r"(?<=[\w,])\n *(?=[a-z])")
# No doubled block is further than this from its first printing.
_REPEAT_REACH = 40


def make_rule(
    page: Page,
    kind: RuleKind,
    name: str | None,
    body: Sequence[Line],
    *,
    head: Sequence[Line] = (),
    has_flavour: bool = False,
    **fields: Any,
) -> RawRule:
    """The rule whose heading lines are `head` and whose paragraphs are `body`."""
    lines = without_repeats(page, body)
    place = page.keep([*head, *lines])
    flavour, lines = split_flavour(lines) if has_flavour else (None, lines)
    lines = _with_named_cells(lines)
    loss = None if kind in ("faq", "erratum") else _visible_loss(lines)
    if page.breaks_off and place.last_line == page.lines[-1].number and kind != "core_rule":
        loss = loss or "the file ends in mid-sentence"
    text = "\n".join(_nested([line for line in lines if line.cells != ()]))
    texts = _WEAPON_ABILITY.sub(lambda ability: ability[0].upper(), _WRAPPED.sub(" ", text)).split("\n")
    prose = markup.prose_of(markup.Line(text, markup.Role.BLOCK, _NO_ELEMENT, 0, 0) for text in texts)
    rule = conventions.make_rule(kind, name, prose, place, flavour=flavour, **fields)
    return as_incomplete(page, rule, loss) if loss else rule


def as_incomplete(page: Page, rule: RawRule, loss: str) -> RawRule:
    if rule.incomplete:
        return rule
    # A core rule is only kept for reference, and every page loses the same tables of them.
    diagnostic = page.diagnostic(
        rule.place.first_line,
        "text_incomplete",
        f"{rule.name or 'a rule'}: {loss}; the saved HTML page has all of it",
        "info" if rule.kind == "core_rule" else "warning",
    )
    return rule.model_copy(update={"incomplete": True, "diagnostics": (*rule.diagnostics, diagnostic)})


def ends_with_list(rule: RawRule) -> bool:
    return rule.text.rpartition("\n")[2].lstrip().startswith("- ")


def reads_as_rule(text: str) -> bool:
    """Whether a paragraph uses the game's terms, which flavour text does not."""
    return bool(_RULE_WORDS.search(text))


def split_flavour(lines: list[Line]) -> tuple[str | None, list[Line]]:
    """The flavour text with which a tooltip opens, and the rest."""
    when = next((index for index, line in enumerate(lines) if line.text.startswith("WHEN:")), 0)
    if when and not any(reads_as_rule(line.text) for line in lines[1:when]):
        return " ".join(line.text for line in lines[:when]), lines[when:]
    first = [line for line in lines if line.number == lines[0].number]
    rest = lines[len(first) :]
    text = " ".join(line.text for line in first)
    if not rest or not first[0].is_prose or first[0].is_item or text.endswith(":") or LABEL.match(text):
        return None, lines
    if CARD_OPENING.match(rest[0].text) and not CARD_OPENING.match(text):
        return text, rest
    is_fragment = text.count(" ") < 4 and not text.endswith((".", "!"))
    return (None, lines) if is_fragment or reads_as_rule(text) else (text, rest)


def without_repeats(page: Page, body: Sequence[Line]) -> list[Line]:
    """Undo the doubling of paragraphs.

    The scrape prints the tail of a block too early, then the list inside it, then the tail again. So the
    last printing is the one in its place, and what is glued to the front of it belongs after it.
    """
    lines = _split_from_repeats(body)
    repeats = _repeats(lines)
    early = set(repeats.values())
    page.skip((lines[index] for index in early), "doubled paragraph")
    kept: list[Line] = []
    held: list[Line] = []
    for index, line in enumerate(lines):
        if index in early:
            continue
        if held and index not in repeats and not (line.is_item and _leads_list(kept[-1])):
            kept, held = kept + held, []
        glued_to_repeat = index + 1 in repeats and lines[index + 1].number == line.number
        (held if glued_to_repeat and index not in repeats else kept).append(line)
    return kept + held


def _leads_list(line: Line) -> bool:
    return line.is_item or line.text.endswith(":")


def _split_from_repeats(body: Sequence[Line]) -> list[Line]:
    """Split a heading from the repeat that is glued to it, where no punctuation shows the join."""
    lines: list[Line] = []
    for line in body:
        ends = (earlier.text for earlier in lines[-_REPEAT_REACH:] if line.text.endswith(earlier.text))
        repeat = next(ends, "")
        heading = line.text.removesuffix(repeat)
        if repeat and heading[-1:].isalpha() and is_title(heading):
            lines += [replace(line, text=heading), replace(line, text=repeat)]
        else:
            lines.append(line)
    return lines


def _repeats(lines: Sequence[Line]) -> dict[int, int]:
    """For each paragraph that repeats an earlier one, where that one is. Lists may repeat themselves."""
    repeats: dict[int, int] = {}
    seen: dict[str, int] = {}
    for index, line in enumerate(lines):
        earlier = seen.get(line.text)
        seen[line.text] = index
        if earlier is None or line.cells is not None or COST.fullmatch(line.text.lstrip("+")):
            continue
        if not line.is_item or line.item.startswith("‘") or repeats.get(index - 1) == earlier - 1:
            repeats[index] = earlier
    return repeats


def _nested(lines: Sequence[Line]) -> list[str]:
    """Indent the items that follow a lead-in which is itself an item, up to the next item of its form."""
    if any(line.text.startswith(" ") for line in lines):
        return [line.text for line in lines]
    texts = []
    lead: Line | None = None
    for line in lines:
        if not line.is_item or (lead and _is_named(lead) and _is_named(line)) or line.text.endswith(":"):
            lead = None
        texts.append(f"  {line.text}" if lead else line.text)
        if line.is_item and line.text.endswith(":"):
            lead = line
    return texts


def _with_named_cells(lines: list[Line]) -> list[Line]:
    """Nothing is lost from a flattened table if each cell is a name in capitals and whole sentences."""
    # The paragraph before the table is glued to its first cell.
    cells = list({line.number: line for line in lines if line.flattened}.values())
    if len(cells) < 2 or not all(_NAMED_CELL.fullmatch(cell.text) for cell in cells):
        return lines
    restored = []
    for line in lines:
        cell = _NAMED_CELL.fullmatch(line.text) if line in cells else None
        texts = cell.groups() if cell else (line.text,)
        restored += [replace(line, text=text, flattened=False) for text in texts]
    return restored


def _is_named(line: Line) -> bool:
    named = NAMED.match(line.item)
    return bool(named and is_title(named["name"]))


def _visible_loss(lines: Sequence[Line]) -> str | None:
    if not lines:
        return "its text is lost"
    if any(line.flattened or (line.cells is not None and len(line.cells) < 2) for line in lines):
        return "a table is lost or flattened"
    ends = [line for line, following in pairwise(lines) if LABEL.match(following.text)] + [lines[-1]]
    if any(line.text.endswith(":") or line.is_heading or _POINTS_BELOW.search(line.text) for line in ends):
        return "a list or table is lost"
    return None
