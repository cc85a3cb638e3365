"""Tooltips to rules."""

import re
from collections.abc import Sequence
from dataclasses import replace

from warlex.model.raw import RawRule
from warlex.readers.pages.lines import Line
from warlex.readers.pages.page import Page
from warlex.readers.pages.prose import make_rule
from warlex.readers.pages.stratagems import detachment_mode, read_stratagem
from warlex.readers.pages.tooltips import Tooltip
from warlex.text.normalise import fold

_OF_AN_ARMY = re.compile(r"your army includes|[A-Z]{3} (?:unit|model)s? from your army")
_OPENING_QUOTE = re.compile(r"^[‘’](• ?)?")
_QUESTION_OR_ANSWER = re.compile(r"(?:\| )?[QA]:")


def read_rules(page: Page, tooltips: Sequence[Tooltip], *, on_datasheet: bool) -> list[RawRule]:
    """The rules among the tooltips, as yet with no faction."""
    faction_text = fold(
        " ".join(
            line.text
            for tooltip in tooltips
            if tooltip.kind in ("army_rule", "detachment_rule", "enhancement", "stratagem")
            for line in tooltip.body
        )
    )
    rules = []
    unread: list[Line] = []
    for tooltip in tooltips:
        lines = [*tooltip.head, *tooltip.body]
        if tooltip.kind == "loose" or (not on_datasheet and _is_page_section(tooltip)):
            unread += lines
            continue
        page.report_unread(unread)
        unread = []
        if tooltip.kind == "navigation":
            page.skip(lines, "navigation")
        elif tooltip.kind == "unknown" and _is_excerpt(tooltip, faction_text):
            message = (
                f"{tooltip.name} is left out: it is part of a faction's rules, and does not say of which"
            )
            page.report(lines, "rule_excerpt", message, "info")
        elif rule := _rule(page, tooltip):
            rules.append(rule)
    page.report_unread(unread)
    return rules


def _is_page_section(tooltip: Tooltip) -> bool:
    """Whether a heading is more likely that of a section of a faction's page than of a rule."""
    opens_with_heading = tooltip.detachment is not None and any(line.is_heading for line in tooltip.body[:1])
    return tooltip.kind == "unknown" or opens_with_heading


def _is_excerpt(tooltip: Tooltip, faction_text: str) -> bool:
    """Whether a tooltip with an unknown heading is a faction's rather than a core rule."""
    return fold(tooltip.name or "") in faction_text or any(_OF_AN_ARMY.search(x.text) for x in tooltip.body)


def _rule(page: Page, tooltip: Tooltip) -> RawRule | None:
    head, body = tooltip.head, tooltip.body
    match tooltip.kind:
        case "stratagem":
            return read_stratagem(page, head, body)
        case "faq":
            return make_rule(page, "faq", None, [_as_paragraph(x) for x in head + body], about=tooltip.name)
        case "erratum":
            quoted = [replace(line, text=_OPENING_QUOTE.sub(_quote, line.text)) for line in body]
            return make_rule(page, "erratum", head[-1].text, quoted, head=head, about=tooltip.name)
        case "enhancement" | "detachment_rule":
            return make_rule(
                page,
                tooltip.kind,
                tooltip.name,
                body,
                head=head,
                has_flavour=True,
                detachment=tooltip.detachment,
                mode=detachment_mode(tooltip.detachment or ""),
            )
        case "army_rule":
            return make_rule(page, "army_rule", tooltip.name, body, head=head, has_flavour=True)
        case _:
            return make_rule(
                page, "core_rule", tooltip.name, body, head=head, has_flavour=True, number=tooltip.number
            )


def _quote(opening: re.Match[str]) -> str:
    """An erratum's quotation can span paragraphs, and can open before a list's first marker."""
    return "- ‘" if opening[1] else "‘"


def _as_paragraph(line: Line) -> Line:
    if line.cells and _QUESTION_OR_ANSWER.match(line.text):
        return replace(line, text=" ".join(line.cells), cells=None)
    return line
