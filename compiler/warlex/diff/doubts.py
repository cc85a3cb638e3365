"""Differences between two formats that a side's own data casts doubt on. They are noted as gaps.

Each sequence has an item for each side.
"""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from warlex.diff.changes import FieldChange
from warlex.diff.edits import compare_words
from warlex.diff.errata import errata_on, is_named
from warlex.diff.fields import Gap, is_rename
from warlex.diff.side import Owner, Side
from warlex.diff.transcription import is_misspelt_name
from warlex.diff.trees import differences
from warlex.diff.words import singular, spelling
from warlex.model.ir import walk
from warlex.model.ir.equipment.wargear import WargearChange
from warlex.model.records import DatasheetRecord, RuleRecord
from warlex.text.normalise import fold

# Two datasheets can come to agree by chance.
_FEWEST_SHARERS = 3
_SAME_NAME = 0.85
_MODELS = re.compile(r"^- (\d+)(?:-(\d+))? ", re.MULTILINE)
_ALTERNATIVE = re.compile(r"\b(?:or|and)\b", re.IGNORECASE)
_WRONG_ARTICLE = re.compile(r"\ba [aei]")


def doubted_field(field: FieldChange, sheets: Sequence[DatasheetRecord], sides: Sequence[Side]) -> Gap | None:
    """The gap that a change to a datasheet's weapons or core abilities is, if it is one."""
    has = int(field.old is None)
    member = str(field.old or field.new)
    if field.path == "core_abilities" and member == "Leader":
        lacking = sheets[not has]
        if lacking.leads and not any(each.name == "support" for each in lacking.core_abilities or ()):
            return Gap("its Leader ability", f"{sides[not has].record.id} lists units to lead without it")
    if field.path == "core_abilities" and None in (field.old, field.new):
        rules = sides[not has].rules_of(sheets[not has])
        if any(rule.kind == "ability" and spelling(rule.name or "") == spelling(member) for rule in rules):
            return Gap(member, f"{sides[not has].record.id} has it among the datasheet’s own abilities")
    if field.path == "weapons":
        return _unused_weapon(member, sheets[has], sides[has])
    if field.path.startswith("weapons[") and is_rename(field) and not is_misspelt_name(field):
        return _doubted_name((str(field.old), str(field.new)), sheets, sides)
    return None


def _doubted_name(
    names: Sequence[str], sheets: Sequence[DatasheetRecord], sides: Sequence[Side]
) -> Gap | None:
    """A rename that one side's own wargear or errata contradict."""
    what, errata = f"whether {names[0]} is now called {names[1]}", errata_on(sheets[1], sides[1:])
    if is_named(names[1], errata):
        return None
    before, after = ([bool(_mentions(name, sheets[at], sides[at])) for name in names] for at in (0, 1))
    if before == after and any(before):
        return Gap(what, "both sides call it the same in their wargear")
    if " – " in names[0] and is_named(names[0], errata):
        return Gap(what, f"an erratum in {sides[1].record.id} still has the old name")
    return None


def doubted_text(rules: Sequence[RuleRecord], owners: Sequence[Owner], sides: Sequence[Side]) -> str | None:
    """Why the difference between two texts may only be one between their sources."""
    texts = [rule.wordings[0].text for rule in rules]
    for at, other in ((0, 1), (1, 0)):
        source, sheet, twin = sides[at].record.id, owners[at], owners[other]
        if _lost_a_word(texts[at], texts[other]):
            return f"the sentence in {source} seems to have lost a word"
        if not isinstance(sheet, DatasheetRecord) or not isinstance(twin, DatasheetRecord):
            continue
        kind = rules[at].kind
        if kind == "ability" and _is_stock_text(rules[at], sheet, sides[at], sides[other]):
            return f"{source} prints one text for every weapon with this ability, and the other has several"
        if (
            kind == "composition"
            and _is_mispriced(texts[at], sheet)
            and not _is_mispriced(texts[other], twin)
        ):
            return f"{source} prices a size of unit that its own text does not allow"
        if kind == "loadout" and _forgets_a_weapon(texts[at], texts[other], sheet, sides[at]):
            return f"{source} has the same weapon’s profile, and equips no model with it"
        if kind == "wargear_option" and _replaces_a_stranger(rules[at], rules[other], sheet, sides[at]):
            return f"the option in {source} replaces an item that its datasheet does not have"
    return None


def _replaces_a_stranger(option: RuleRecord, twin: RuleRecord, sheet: DatasheetRecord, side: Side) -> bool:
    """Whether two options differ only in what is given up, and the first one's datasheet has the second's."""
    irs = [each.wordings[0].ir for each in (option, twin)]
    if not irs[0] or not irs[1] or not all(each.wordings[0].meaning for each in (option, twin)):
        return False
    if not all(".replaces[" in each.path for each in differences(irs[0], irs[1])):
        return False
    carried = singular(side.text_of(sheet, "loadout"))
    own, theirs = (
        [
            singular(item.name)
            for node in walk(ir)
            if isinstance(node, WargearChange)
            for item in node.replaces
        ]
        for ir in irs
    )
    others = " ".join(singular(each.wordings[0].text) for each in side.rules_of(sheet) if each is not option)
    known = " ".join((others, *(singular(each.name) for each in sheet.weapons or ())))
    return all(name in carried for name in theirs) and any(name not in known for name in own)


def _unused_weapon(title: str, sheet: DatasheetRecord, side: Side) -> Gap | None:
    """A profile that nothing on its own datasheet names, however it may be misspelt there."""
    if "wargear_option" in sheet.unknown_rules or not side.text_of(sheet, "loadout"):
        return None
    text = " ".join(singular(rule.wordings[0].text) for rule in side.rules_of(sheet))
    if fuzz.partial_ratio(singular(title.partition(" – ")[0]), text) / 100 >= _SAME_NAME:
        return None
    return Gap(title, f"only {side.record.id} has its profile, and equips no model with it")


def _mentions(name: str, sheet: DatasheetRecord, side: Side) -> int:
    return sum(singular(rule.wordings[0].text).count(singular(name)) for rule in side.rules_of(sheet))


def _lost_a_word(text: str, whole: str) -> bool:
    """Whether one word is gone, and the "a" that stood before it is left before a vowel."""
    if len(_WRONG_ARTICLE.findall(text)) <= len(_WRONG_ARTICLE.findall(whole)):
        return False
    return [(run.old, len(run.new.split())) for run in compare_words(text, whole) if run.edited] == [("", 1)]


def _is_stock_text(rule: RuleRecord, sheet: DatasheetRecord, side: Side, other: Side) -> bool:
    """Whether a rule explains a weapon ability in the one way that its source has for all datasheets."""
    name = spelling(rule.name or "")
    if not any(spelling(each.name) == name for weapon in sheet.weapons or () for each in weapon.abilities):
        return False
    own, theirs = ([each.wordings[0] for each in one.abilities_named(name)] for one in (side, other))
    senses = {each.meaning or fold(each.text) for each in theirs}
    return len(own) >= _FEWEST_SHARERS and len({fold(each.text) for each in own}) == 1 < len(senses)


def _is_mispriced(composition: str, sheet: DatasheetRecord) -> bool:
    counts = _MODELS.findall(composition)
    if len(counts) != len(composition.split("\n")) or _ALTERNATIVE.search(composition):
        return False
    least, most = sum(int(low) for low, _ in counts), sum(int(high or low) for low, high in counts)
    sizes = (price.models for price in sheet.prices or () if not price.per_item)
    return any(size and not least <= size <= most for size in sizes)


def _forgets_a_weapon(loadout: str, fuller: str, sheet: DatasheetRecord, side: Side) -> bool:
    """Whether all that a loadout lacks is weapons of its own datasheet that nothing else there gives."""
    own, theirs = ({singular(item) for item in re.split("[:;.]", text)} - {""} for text in (loadout, fuller))
    weapons = {singular(each.name) for each in sheet.weapons or () if not _mentions(each.name, sheet, side)}
    return own < theirs and theirs - own <= weapons
