"""Changes to datasheets and detachments, apart from their rules."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance.OSA import distance

from warlex.diff.changes import FieldChange
from warlex.diff.contents import detachment_points
from warlex.diff.doubts import doubted_field
from warlex.diff.fields import LOWER, Gap, member_changes, presence_change, value_change
from warlex.diff.lists import Attachments, keyword_changes
from warlex.diff.prices import price_changes
from warlex.diff.profiles import model_changes, weapon_changes
from warlex.diff.side import Owner, Side
from warlex.diff.words import same_words, singular, spelling
from warlex.model.records import DatasheetRecord, DetachmentRecord, Price
from warlex.text.normalise import fold

Sides = tuple[Side, Side]


def have_same_format(old: Owner, new: Owner, sides: Sides) -> bool:
    """Whether two records come from the same format, so that what one lists the other would."""
    return sides[0].formats(old.provenance) == sides[1].formats(new.provenance)


def datasheet_changes(
    old: DatasheetRecord, new: DatasheetRecord, sides: Sides, attachments: Attachments
) -> Iterator[FieldChange | Gap]:
    same_format, names = have_same_format(old, new, sides), [side.record.id for side in sides]
    if old.legends is not None and new.legends is not None and old.legends != new.legends:
        summary = "moves to Legends" if new.legends else "leaves Legends"
        yield FieldChange(path="legends", old=old.legends, new=new.legends, summary=summary)
    if old.prices and new.prices:
        sizes = sides[0].text_of(old, "composition"), sides[1].text_of(new, "composition")
        resized, general = not same_words(*sizes), _general_prices(new, sides[1])
        yield from price_changes(old.prices, new.prices, same_format, resized=resized, general=general)
    if old.models and new.models:
        stats = model_changes(old.models, new.models, names, same_format)
        yield from (each for each in stats if isinstance(each, Gap) or not _is_dash_for_zero(each, sides))
    weapons = () if old.weapons is None or new.weapons is None else weapon_changes(old.weapons, new.weapons)
    for each in (*weapons, *_ability_changes(old, new, names, same_format)):
        if isinstance(each, Gap):
            yield each
        elif gap := _missing_profile(each, (old, new), sides):
            yield gap
        else:
            yield each if same_format else doubted_field(each, (old, new), sides) or each
    yield from keyword_changes((old, new), sides)
    yield from attachments.changes((old, new), same_format)
    for name, sheet, twin in zip(names, (old, new), (new, old), strict=True):
        if unknown := [part for part in _unknown_parts(sheet) if part not in _unknown_parts(twin)]:
            yield Gap(f"its {', '.join(unknown)}", f"{name} does not give them")


def _is_dash_for_zero(field: FieldChange, sides: Sequence[Side]) -> bool:
    """Some exports print every Objective Control of 0 as a dash. A source that prints both means both."""
    if not field.path.endswith("].oc") or {field.old, field.new} != {"-", 0}:
        return False
    return not sides[field.new == "-"].has_zero_control


def _general_prices(sheet: DatasheetRecord, side: Side) -> Sequence[Price]:
    """The prices of the faction's datasheet of which this is a chapter's own version."""
    for other in side.record.datasheets if sheet.subfaction else ():
        if other.name == sheet.name and (other.faction, other.mode, other.subfaction) == (
            sheet.faction,
            sheet.mode,
            None,
        ):
            return other.prices or ()
    return ()


def _unknown_parts(sheet: DatasheetRecord) -> list[str]:
    # Every datasheet has stats, a price and keywords, so none at all is a gap in the source.
    lacks = {
        "points": not sheet.prices,
        "stats": not sheet.models,
        "weapons": sheet.weapons is None,
        "keywords": not sheet.keywords,
        "core abilities": sheet.core_abilities is None,
        "abilities": "ability" in sheet.unknown_rules,
        "wargear options": "wargear_option" in sheet.unknown_rules,
    }
    return [part for part, lacking in lacks.items() if lacking]


def _missing_profile(field: FieldChange, sheets: Sequence[DatasheetRecord], sides: Sides) -> Gap | None:
    """A weapon has not come or gone if the side without its profile still names it as wargear."""
    if field.path != "weapons":
        return None
    lacks, title = int(field.new is None), str(field.old or field.new)
    sheet, name = sheets[lacks], title.partition(" – ")[0]
    if singular(name) in {singular(weapon.name) for weapon in sheet.weapons or ()}:
        return None
    listed = {singular(item) for item in sheet.unknown_weapons} | sides[lacks].named_wargear(sheet)
    # A drone or the like is listed by its own name, which need not be its weapon's.
    carrier = any(set(fold(name).split()) & set(fold(item).split()) for item in sheet.unknown_weapons)
    if carrier or any(distance(singular(name), item) <= 1 for item in listed):
        return Gap(title, f"{sides[lacks].record.id} names this wargear and gives no profile for it")
    return None


def _ability_changes(
    old: DatasheetRecord, new: DatasheetRecord, snapshots: Sequence[str], same_format: bool
) -> Iterator[FieldChange | Gap]:
    if old.core_abilities is not None and new.core_abilities is not None:
        before, after = (
            {str(ability.name): str(ability) for ability in sorted(abilities, key=str)}
            for abilities in (old.core_abilities, new.core_abilities)
        )
        yield from member_changes("core_abilities", before, after)
    if old.army_rules is None or new.army_rules is None:
        return
    if not same_format and bool(old.army_rules) != bool(new.army_rules):
        yield Gap("its army rules", f"{snapshots[bool(old.army_rules)]} names none")
    else:
        before, after = (
            {spelling(link.name.partition("(")[0]): link.name for link in links}
            for links in (old.army_rules, new.army_rules)
        )
        yield from _name_changes("army_rules", before, after, "the army rule {}")


def _name_changes(path: str, old: dict[str, str], new: dict[str, str], label: str) -> Iterator[FieldChange]:
    """Names that came or went. How one that stayed is spelt does not count."""
    return member_changes(path, {key: new.get(key, name) for key, name in old.items()}, new, label)


def detachment_changes(
    old: DetachmentRecord, new: DetachmentRecord, sides: Sides
) -> Iterator[FieldChange | Gap]:
    # Within an edition, a value that one side lacks is a gap. Across editions, it is one edition's invention.
    across = sides[0].record.edition != sides[1].record.edition
    if (old.detachment_points is None) == (new.detachment_points is None):
        yield from _points_changes(old, new)
    elif across:
        yield from (
            _lone_points(old, gained=False)
            if new.detachment_points is None
            else _lone_points(new, gained=True)
        )
    else:
        yield Gap(
            "its detachment points", f"{sides[new.detachment_points is None].record.id} does not give them"
        )
    if across or (old.force_dispositions and new.force_dispositions):
        was, now = ({spelling(name): name for name in each.force_dispositions} for each in (old, new))
        yield from _name_changes("force_dispositions", was, now, "the force disposition {}")


def _points_changes(old: DetachmentRecord, new: DetachmentRecord) -> Iterator[FieldChange]:
    yield from value_change(
        "detachment_points", "detachment points", old.detachment_points, new.detachment_points, good=LOWER
    )
    for chapter in sorted(old.chapter_points.keys() | new.chapter_points.keys()):
        before, after = (each.chapter_points.get(chapter, each.detachment_points) for each in (old, new))
        label = f"detachment points for {chapter}"
        yield from value_change(f"chapter_points[{chapter}]", label, before, after, good=LOWER)


def _lone_points(detachment: DetachmentRecord, *, gained: bool) -> Iterator[FieldChange]:
    for chapter, points in (
        ("", detachment.detachment_points or 0),
        *sorted(detachment.chapter_points.items()),
    ):
        path, whom = (
            (f"chapter_points[{chapter}]", f" for {chapter}") if chapter else ("detachment_points", "")
        )
        summary = f"{'now costs' if gained else 'no longer costs'} {detachment_points(points)}{whom}"
        yield presence_change(path, "", points, gained=gained).model_copy(update={"summary": summary})
