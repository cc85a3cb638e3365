"""Finds where each tooltip starts and what it is. Page text runs them together with nothing between."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from warlex.readers.pages.lines import Line
from warlex.readers.pages.names import BATTLEFIELD_ROLES, CORE_RULES, PARTS_OF_CORE_RULES
from warlex.readers.pages.prose import CARD_OPENING, reads_as_rule
from warlex.readers.pages.stratagems import card_heading
from warlex.text.normalise import fold

Kind = Literal[
    "stratagem",
    "enhancement",
    "detachment_rule",
    "army_rule",
    "core_rule",
    "faq",
    "erratum",
    "navigation",
    # A heading that nothing on the page explains, and text with no heading at all.
    "unknown",
    "loose",
]
_NAVIGATION = re.compile(
    r"(?:The .{0,200})?\bkeywords? (?:is|are) used in the following .*|The|Army List|Datasheets collated"
    r"|While included in .{0,200} keyword:|Before selecting targets for this weapon, .{0,80}"
    r"|Alternative models by .{0,60}|Disable Ads"
)
_NUMBER_FIRST = re.compile(r"(\d\d(?:\.\d\d)+|\d(?=\. ))\.? (.+)")
_NUMBER_LAST = re.compile(r"(?<=\D) ?(\d\d(?:\.\d\d)+)(?= /|$)")
_DETACHMENT = re.compile(r"(.+) Detachment")
_AMENDMENT = re.compile(
    r"(?:Change|Replace)\b[^.]{0,60}\b(?:to|with|to read):|(?:Add|Remove|Delete) (?:‘|the following\b)"
)
_BEARER = re.compile(r"\b(?:model|unit)s? only\b|\bbearer\b")


@dataclass
class Tooltip:
    """A tooltip's heading lines and paragraphs. For a FAQ or an erratum, `name` is the rule it follows."""

    kind: Kind
    head: list[Line]
    name: str | None = None
    number: str | None = None
    detachment: str | None = None
    body: list[Line] = field(default_factory=list)


@dataclass(frozen=True)
class Context:
    """The folded names that the datasheet lists, and whether core rules have sidebars, as in 11th edition."""

    army_rules: Collection[str] = ()
    detachment_rules: Collection[str] = ()
    enhancements: Collection[str] = ()
    has_sidebars: bool = False
    # Whether a detachment rule that the datasheet lists has no tooltip under its name.
    has_lost_names: bool = False


def split_tooltips(lines: Sequence[Line], context: Context, subject: str | None) -> list[Tooltip]:
    """`subject` is the datasheet's name, which errata before any tooltip are about."""
    headings = {fold(line.text) for line in lines if line.is_heading}
    context = replace(context, has_lost_names=not headings.issuperset(context.detachment_rules))
    tooltips = [Tooltip("loose", [])]
    index = 0
    while index < len(lines):
        current = tooltips[-1]
        if length := _cross_references(lines, index):
            # The tooltip goes on after them, so it stays the last.
            tooltips.insert(-1, Tooltip("navigation", list(lines[index : index + length])))
            index += length
            continue
        ahead = lines[index : index + 8]
        opened = _faq_or_erratum(ahead, current, subject) or _marked(ahead, context, current)
        opened = opened or _with_heading_only(ahead, context, current) or _without_heading(ahead, current)
        if opened:
            tooltips.append(opened)
            index += len(opened.head)
            if opened.name and opened.kind not in ("faq", "erratum"):
                subject = opened.name
        else:
            current.body.append(lines[index])
            index += 1
    return tooltips


def _cross_references(lines: Sequence[Line], start: int) -> int:
    """The length of the SEE ALSO box that starts here, if one does."""
    if lines[start].text != "SEE ALSO":
        return 0
    end = start + 1
    while end < len(lines) and lines[end].is_item and not lines[end].text.endswith("."):
        end += 1
    return end - start


def _marked(ahead: Sequence[Line], context: Context, current: Tooltip) -> Tooltip | None:
    """A tooltip whose first lines say what it is."""
    line = ahead[0]
    is_role = current.kind == "navigation" and not line.text.isupper() and card_heading(ahead, 1)
    if not is_role and (length := card_heading(ahead, 0)):
        return Tooltip("stratagem", list(ahead[:length]), core_rule_name(line.text)[0])
    if _NAVIGATION.fullmatch(line.text):
        return Tooltip("navigation", [line])
    if not line.is_heading or len(ahead) == 1:
        return None
    if ahead[1].is_heading and (detachment := _DETACHMENT.fullmatch(ahead[1].text)):
        kind = _detachment_kind(ahead, context, current)
        return kind and Tooltip(kind, list(ahead[:2]), line.text, detachment=detachment[1])
    if detachment := _DETACHMENT.fullmatch(line.text):
        # Some scrapes drop a detachment rule's name too, and it then differs only in having no bearer.
        has_bearer = any(_BEARER.search(following.text) for following in ahead[1:6])
        kind = "enhancement" if has_bearer or not context.has_lost_names else "loose"
        return Tooltip(kind, [line], detachment=detachment[1])
    name, number = core_rule_name(line.text)
    if number and ("." in number or fold(name) in CORE_RULES or current.kind == "navigation"):
        return Tooltip("core_rule", [line], name, number if "." in number else None)
    return None


def _detachment_kind(ahead: Sequence[Line], context: Context, current: Tooltip) -> Kind | None:
    """What the heading before "… Detachment" names. An enhancement's own name is usually lost."""
    name = fold(ahead[0].text)
    if name in context.detachment_rules:
        return "detachment_rule"
    if name in context.enhancements:
        return "enhancement"
    is_role = current.kind == "navigation" and name in BATTLEFIELD_ROLES
    return None if is_role or any(_BEARER.search(line.text) for line in ahead[2:4]) else "detachment_rule"


def core_rule_name(heading: str) -> tuple[str, str | None]:
    """A heading's name and section number."""
    if first := _NUMBER_FIRST.fullmatch(heading):
        return first[2], first[1]
    last = _NUMBER_LAST.search(heading)
    return re.sub(r"^\[(.*)\]$", r"\1", _NUMBER_LAST.sub("", heading)), last[1] if last else None


def _faq_or_erratum(ahead: Sequence[Line], current: Tooltip, subject: str | None) -> Tooltip | None:
    """A question or an erratum, which is printed after the rule that it is about."""
    line = ahead[0]
    if line.text == "FAQ":
        return Tooltip("navigation", [line])
    if re.match(r"(?:\| )?Q:", line.text):
        return Tooltip("faq", [line], subject)
    # An erratum's title may stand under the name of its detachment, and the heading "Errata" may be lost.
    lead = 1 if line.text == "Errata" else 0
    lead += sum(bool(_DETACHMENT.fullmatch(x.text)) for x in ahead[lead : lead + 1])
    if len(ahead) < lead + 2 or not _is_erratum_title(ahead[lead]):
        return None
    is_next = current.kind == "erratum" and current.body and not lead and line.is_heading and "," in line.text
    if line.text == "Errata" or is_next or _AMENDMENT.match(ahead[lead + 1].text):
        return Tooltip("erratum", list(ahead[: lead + 1]), subject)
    return None


def _is_erratum_title(line: Line) -> bool:
    return not line.is_item and line.cells is None and not line.text.rstrip("’").endswith((".", ":"))


def _with_heading_only(ahead: Sequence[Line], context: Context, current: Tooltip) -> Tooltip | None:
    """A tooltip with only a heading, unless that is a heading inside the current one."""
    line = ahead[0]
    if not line.is_heading:
        return None
    # A core ability has its name twice: as the tooltip's heading and on its plate.
    doubled = len(ahead) > 1 and fold(core_rule_name(ahead[1].text)[0]) == fold(line.text)
    head, after = list(ahead[: 1 + doubled]), ahead[1 + doubled :]
    if not after or not after[0].is_prose or _NAVIGATION.fullmatch(after[0].text) or len(after[0].text) < 15:
        return None
    name, number = core_rule_name(head[-1].text)
    name = core_rule_name(line.text)[0]
    folded = fold(name)
    faction_wide = any(following.text.startswith("If your Army Faction is") for following in after[:2])
    if folded in context.army_rules or (faction_wide and not name.isupper() and folded not in CORE_RULES):
        return Tooltip("army_rule", head, name)
    if _is_part(name, context, current):
        return None
    kind: Kind = "core_rule" if folded in CORE_RULES or number else "unknown"
    return Tooltip(kind, head, name, number if number and "." in number else None)


def _is_part(heading: str, context: Context, current: Tooltip) -> bool:
    if current.kind in ("army_rule", "detachment_rule"):
        return fold(heading) not in CORE_RULES
    if current.kind != "core_rule":
        return False
    if fold(heading) in PARTS_OF_CORE_RULES.get(fold(current.name or ""), ()):
        return True
    if not context.has_sidebars:
        return False
    return heading.isupper() or (current.number is not None and fold(heading) not in CORE_RULES)


def _without_heading(ahead: Sequence[Line], current: Tooltip) -> Tooltip | None:
    """A card that has lost its whole heading, and must not be taken for more of the one before it."""
    line = ahead[0]
    if current.kind == "navigation" and not _is_menu_entry(line):
        return Tooltip("loose", [line])
    if len(ahead) == 1 or len(current.body) < 2 or current.kind in ("erratum", "loose"):
        return None
    if current.kind == "stratagem" and not any(x.text.startswith("WHEN:") for x in current.body):
        return None
    is_flavour = not reads_as_rule(line.text) and CARD_OPENING.match(ahead[1].text)
    return Tooltip("loose", [line]) if is_flavour else None


def _is_menu_entry(line: Line) -> bool:
    return (
        line.is_heading
        or (line.is_item and not line.text.endswith("."))
        or fold(line.text) in BATTLEFIELD_ROLES
    )
