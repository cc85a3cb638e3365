"""What comes or goes with a whole datasheet or detachment."""

from collections.abc import Iterator

from pydantic import JsonValue

from warlex.diff.changes import FieldChange
from warlex.diff.fields import presence_change
from warlex.diff.prices import listed_price, price_phrase
from warlex.diff.profiles import model_line, weapon_line, weapon_title
from warlex.diff.side import Owner, Side
from warlex.model.records import DatasheetRecord, DetachmentRecord, RuleRecord


def contents(owner: Owner, side: Side, *, gained: bool) -> Iterator[FieldChange]:
    """Its costs, profiles and named rules."""
    if isinstance(owner, DatasheetRecord):
        for price in owner.prices or ():
            yield listed_price(price, gained=gained).model_copy(update={"summary": price_phrase(price)})
    parts = _datasheet_parts(owner) if isinstance(owner, DatasheetRecord) else _detachment_parts(owner)
    for path, value, summary in (*parts, *map(_rule_part, named_rules(owner, side))):
        yield presence_change(path, "", value, gained=gained).model_copy(update={"summary": summary})


def cost_of(owner: Owner) -> list[str]:
    if isinstance(owner, DatasheetRecord):
        return [price_phrase(price) for price in owner.prices or ()]
    return [summary for _, _, summary in _detachment_parts(owner)]


def rule_cost(rule: RuleRecord) -> str | None:
    if rule.cp is not None:
        return f"{rule.cp}CP"
    return None if rule.points is None else f"{rule.points} points"


def named_rules(owner: Owner, side: Side) -> list[RuleRecord]:
    kinds = ("ability", "detachment_rule", "enhancement", "stratagem")
    return [rule for kind in kinds for rule in side.rules_of(owner) if rule.kind == kind and rule.name]


def detachment_points(count: int) -> str:
    return f"{count} detachment point{'' if count == 1 else 's'}"


def _datasheet_parts(sheet: DatasheetRecord) -> Iterator[tuple[str, JsonValue, str]]:
    yield from (("models", model.name, model_line(model)) for model in sheet.models or ())
    yield from (("weapons", weapon_title(weapon), weapon_line(weapon)) for weapon in sheet.weapons or ())
    yield from (
        ("core_abilities", str(each), f"{each} (core ability)") for each in sheet.core_abilities or ()
    )
    keywords = list(dict.fromkeys(each.keyword for each in sheet.keywords or ()))
    yield from (("keywords", keyword, f"Keywords: {', '.join(keywords)}") for keyword in keywords)


def _detachment_parts(detachment: DetachmentRecord) -> Iterator[tuple[str, JsonValue, str]]:
    if (points := detachment.detachment_points) is not None:
        yield "detachment_points", points, detachment_points(points)
    for chapter, points in sorted(detachment.chapter_points.items()):
        yield f"chapter_points[{chapter}]", points, f"{detachment_points(points)} for {chapter}"
    yield from (
        ("force_dispositions", name, f"force disposition {name}") for name in detachment.force_dispositions
    )


def _rule_part(rule: RuleRecord) -> tuple[str, JsonValue, str]:
    facts = ", ".join(filter(None, (rule.kind.replace("_", " "), rule_cost(rule))))
    return f"rules.{rule.kind}", rule.name, f"{rule.name} ({facts})"
