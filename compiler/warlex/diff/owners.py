"""Changes to datasheets and detachments, apart from their rules."""

from collections.abc import Iterator

from warlex.diff.changes import FieldChange
from warlex.diff.fields import LOWER, member_changes, presence_change, value_change
from warlex.diff.lists import Attachments, keyword_changes
from warlex.diff.prices import listed_price, price_changes
from warlex.diff.profiles import model_changes, weapon_changes
from warlex.diff.side import Owner, Side
from warlex.diff.words import spelling
from warlex.model.records import DatasheetRecord, DetachmentRecord, RuleRecord


def datasheet_changes(
    old: DatasheetRecord, new: DatasheetRecord, sides: tuple[Side, Side], attachments: Attachments
) -> Iterator[FieldChange]:
    alike = are_alike(old, new, sides)
    if old.legends is not None and new.legends is not None and old.legends != new.legends:
        summary = "moves to Legends" if new.legends else "leaves Legends"
        yield FieldChange(path="legends", old=old.legends, new=new.legends, summary=summary)
    # Every datasheet has stats and a price, so none at all is a gap in the source.
    if old.prices and new.prices:
        yield from price_changes(old.prices, new.prices, alike)
    if old.models and new.models:
        yield from model_changes(old.models, new.models)
    if old.weapons is not None and new.weapons is not None:
        yield from weapon_changes(old.weapons, new.weapons)
    yield from _ability_changes(old, new)
    yield from keyword_changes((old, new), sides)
    yield from attachments.changes((old, new), alike)


def are_alike(old: Owner, new: Owner, sides: tuple[Side, Side]) -> bool:
    """Whether two records come from the same format, so that what one lists the other would."""
    return sides[0].formats(old.provenance) == sides[1].formats(new.provenance)


def _ability_changes(old: DatasheetRecord, new: DatasheetRecord) -> Iterator[FieldChange]:
    if old.core_abilities is not None and new.core_abilities is not None:
        before, after = (
            {str(ability.name): str(ability) for ability in sorted(abilities, key=str)}
            for abilities in (old.core_abilities, new.core_abilities)
        )
        yield from member_changes("core_abilities", before, after)
    if old.army_rules is not None and new.army_rules is not None:
        before, after = (
            {spelling(link.name.partition("(")[0]): link.name for link in links}
            for links in (old.army_rules, new.army_rules)
        )
        yield from _name_changes("army_rules", before, after, "the army rule {}")


def _name_changes(path: str, old: dict[str, str], new: dict[str, str], label: str) -> Iterator[FieldChange]:
    """Names that came or went. How one that stayed is spelt does not count."""
    return member_changes(path, {key: new.get(key, name) for key, name in old.items()}, new, label)


def detachment_changes(old: DetachmentRecord, new: DetachmentRecord) -> Iterator[FieldChange]:
    yield from value_change(
        "detachment_points", "detachment points", old.detachment_points, new.detachment_points, good=LOWER
    )
    for chapter in sorted(old.chapter_points.keys() | new.chapter_points.keys()):
        before, after = (each.chapter_points.get(chapter, each.detachment_points) for each in (old, new))
        label = f"detachment points for {chapter}"
        yield from value_change(f"chapter_points[{chapter}]", label, before, after, good=LOWER)
    if old.force_dispositions and new.force_dispositions:
        was, now = ({spelling(name): name for name in each.force_dispositions} for each in (old, new))
        yield from _name_changes("force_dispositions", was, now, "the force disposition {}")


def contents(owner: Owner, side: Side, *, gained: bool) -> Iterator[FieldChange]:
    """What comes or goes with a whole datasheet or detachment: its prices and its named rules."""
    if isinstance(owner, DatasheetRecord):
        for price in owner.prices or ():
            summary = f"{price.points} points ({price.description})"
            yield listed_price(price, gained=gained).model_copy(update={"summary": summary})
    for rule in named_rules(owner, side):
        field = presence_change(f"rules.{rule.kind}", "", rule.name, gained=gained)
        yield field.model_copy(update={"summary": f"{rule.name} ({rule.kind.replace('_', ' ')})"})


def named_rules(owner: Owner, side: Side) -> list[RuleRecord]:
    kinds = ("ability", "detachment_rule", "enhancement", "stratagem")
    return [rule for kind in kinds for rule in side.rules_of(owner) if rule.kind == kind and rule.name]
