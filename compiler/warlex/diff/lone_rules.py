"""When a rule that one snapshot lacks has not been added or removed.

In each pair of arguments, the side that has the rule comes first.
"""

from collections.abc import Sequence

from warlex.diff.gaps import MUSTERING_TITLES
from warlex.diff.side import Owner, Side
from warlex.diff.transcription import explains_equipment
from warlex.diff.words import same_words, spelling
from warlex.model.records import DatasheetRecord, DetachmentRecord, RuleRecord
from warlex.text.normalise import fold


def is_implied(
    rule: RuleRecord, owners: Sequence[Owner | None], sides: Sequence[Side], same_format: bool
) -> bool:
    """Whether the other side gives the same rule in another way."""
    if rule.kind == "core_rule":
        return _may_have_another_heading(rule, *sides)
    if same_format or rule.kind != "ability":
        return False
    own, twin = owners
    if not isinstance(own, DatasheetRecord) or not isinstance(twin, DatasheetRecord):
        return False
    return (
        rule.id in sides[0].footnotes
        or explains_equipment(rule, twin, sides[1].rules_of(twin))
        or explains_equipment(rule, own, ())
    )


def why_not_compared(
    rule: RuleRecord, sides: Sequence[Side], twin: Owner | None, same_format: bool, lone: Sequence[RuleRecord]
) -> str | None:
    """Why the other side's lack of a rule is a gap in its source. `lone` is the owner's unpaired rules."""
    home, other = sides
    lacking = f"{other.record.id} does not print it"
    # Every datasheet has these.
    if rule.kind in ("composition", "loadout"):
        return lacking
    if same_format:
        return None
    if isinstance(twin, DetachmentRecord) and rule.kind == "detachment_rule":
        # The formats print different sections of a detachment. A reworked one shows other signs too.
        is_reworked = any(each.kind != rule.kind for each in lone) or any(
            other.rules.get(each.id) is each for each in lone
        )
        if fold(rule.name or "") in MUSTERING_TITLES or not is_reworked:
            return f"{lacking}, and its format leaves out some sections of a detachment"
    if twin and rule.kind == "stratagem" and len(lone) == 1 and other.lacks_one_stratagem(twin):
        return f"{lacking}, and has one stratagem fewer here than in its other detachments"
    if twin and rule.kind == "ability" and (holder := _companion(rule, twin, other)):
        return f"{other.record.id} prints it on the datasheet of {holder}"
    if rule.kind == "army_rule" and not home.army_rule_users[rule.id]:
        return f"{lacking}, and its format leaves out army rules that no datasheet names"
    return None


def _companion(rule: RuleRecord, twin: Owner, other: Side) -> str | None:
    """The datasheet on which the other side prints an ability that speaks of both that one and this."""
    text = rule.wordings[0].text
    for each in other.abilities_named(spelling(rule.name or "")):
        names_both = all(spelling(name) in spelling(text) for name in (twin.name, each.owner or ""))
        if names_both and each.faction == rule.faction and same_words(each.wordings[0].text, text):
            return each.owner
    return None


def _may_have_another_heading(rule: RuleRecord, side: Side, other: Side) -> bool:
    """Editions and formats divide the rulebook differently. An ability that only one side uses is sure."""
    if side.record.edition == other.record.edition and side.rule_formats(rule) <= other.core_formats:
        return False
    name = spelling(rule.name or "")
    return name not in side.abilities or name in other.abilities
