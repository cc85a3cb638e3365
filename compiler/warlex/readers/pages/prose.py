"""A rule's paragraphs to its text: repeats removed, lists nested again, flavour and asides set apart."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from lxml import etree

from warlex.model.base import DEFINING_KINDS, RuleKind
from warlex.model.raw import RawRule
from warlex.model.values import WEAPON_ABILITY_NAMES
from warlex.readers import conventions, markup
from warlex.readers.pages.lines import COST, LABEL, NAMED, Line, is_title
from warlex.readers.pages.losses import Damage, placed, visible_damage
from warlex.readers.pages.page import Page
from warlex.text.losses import Loss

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
_WEAPON_ABILITY = re.compile(rf"\[(?:{'|'.join(WEAPON_ABILITY_NAMES)})\b[^\[\]]{{0,40}}\]", re.IGNORECASE)
_NAMED_CELL = re.compile(r"([A-Z][A-Z’ -]+[A-Z]) ([A-Z][a-z].*\.)")
# A name, a sentence that starts with the last of the capitalised words, and any more sentences.
_FLAVOURED_CELL = re.compile(r"((?:[A-Z][a-z’-]+ ){1,4})([A-Z][a-z’]* [a-z][^.]*\.)(?: (.+))?")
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
    if kind in DEFINING_KINDS:
        lines, flavours = _without_flavour_in_cells(lines)
        flavour = "\n".join(filter(None, (flavour, *flavours))) or None
    damage = None if kind in ("faq", "erratum") else visible_damage(lines)
    if page.breaks_off and place.last_line == page.lines[-1].number and kind != "core_rule":
        damage = Damage(damage.message if damage else "the file ends in mid-sentence")
    text = "\n".join(text for line, text in zip(lines, _nested(lines), strict=True) if line.cells != ())
    texts = _WEAPON_ABILITY.sub(lambda ability: ability[0].upper(), _WRAPPED.sub(" ", text)).split("\n")
    prose = markup.prose_of(markup.Line(text, markup.Role.BLOCK, _NO_ELEMENT, 0, 0) for text in texts)
    rule = conventions.make_rule(kind, name, prose, place, flavour=flavour, **fields)
    if damage is None:
        return rule
    # Only a long rule has parts that are whole without the others.
    return as_incomplete(
        page, rule, damage.message, placed(damage, rule.text) if kind in DEFINING_KINDS else ()
    )


def as_incomplete(page: Page, rule: RawRule, loss: str, places: tuple[Loss, ...] = ()) -> RawRule:
    """With no `places`, the loss could be anywhere, whatever was known of an earlier one."""
    rule = rule.model_copy(update={"losses": places})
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
        in_list = held and (line.is_item or line.cells == ()) and _leads_list(kept[-1])
        if held and index not in repeats and not in_list:
            kept, held = kept + held, []
        glued_to_repeat = index + 1 in repeats and lines[index + 1].number == line.number
        (held if glued_to_repeat and index not in repeats else kept).append(line)
    return kept + held


def _leads_list(line: Line) -> bool:
    """A bare bar is what is left of a table, which can stand inside a list."""
    return line.is_item or line.text.endswith(":") or line.cells == ()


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


def _without_flavour_in_cells(lines: list[Line]) -> tuple[list[Line], list[str]]:
    """Parts each option's name from the flavour sentence that it runs into, and gives those sentences."""
    cells = list({line.number: line for line in lines if line.flattened}.values())
    # A cell that has lost a list has its bar on the next line.
    cells += [line for line, following in pairwise(lines) if following.cells == () and line.is_prose]
    found = {cell: match for cell in cells if (match := _FLAVOURED_CELL.fullmatch(cell.text))}
    # A sentence could start with several capitalised words, but hardly in every cell alike.
    alike = len({match[1].count(" ") for match in found.values()}) == 1
    if not (alike and len(found) == len(cells) > 1) or any(reads_as_rule(m[2]) for m in found.values()):
        return lines, []
    restored = []
    for line in lines:
        texts = (found[line][1].rstrip(), found[line][3]) if line in found else (line.text,)
        restored += [replace(line, text=text, flattened=False) for text in texts if text]
    return restored, [found[line][2] for line in lines if line in found]


def _is_named(line: Line) -> bool:
    named = NAMED.match(line.item)
    return bool(named and is_title(named["name"]))
