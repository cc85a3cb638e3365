"""The rules that are printed on a datasheet, and the abilities that it only names."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from warlex.model.base import RuleKind
from warlex.model.raw import RawReference, RawRule
from warlex.readers.conventions import (
    damaged_name,
    is_lead_in,
    joined,
    make_rule,
    regroup,
    wargear_options,
)
from warlex.readers.export.rules import SharedRules
from warlex.readers.export.table import Row, cells_of, distinct, place_of, report_dangling
from warlex.readers.markup import Prose
from warlex.text.normalise import fold

# Besides the game's own headings, the type can be a place on the printed card, named partly in Russian.
_ABILITY_TYPES = ("datasheet", "wargear", "primarch", "psychic", "special", "fortification", "без заголовка")
_CELLS: dict[str, RuleKind] = {
    "transport": "transport",
    "leader_head": "leader",
    "leader_footer": "leader",
    "damaged_description": "damaged",
}


@dataclass
class Abilities:
    """A datasheet's rows of abilities. `complete` is false if one names an ability that is not defined."""

    core: list[RawReference] = field(default_factory=list)
    army: list[RawReference] = field(default_factory=list)
    own: list[RawRule] = field(default_factory=list)
    complete: bool = True


def read_abilities(rows: list[Row], shared: SharedRules) -> Abilities:
    found = Abilities()
    defined = shared.references.get("Abilities", {})
    content = cells_of("ability_id", "model", "name", "description", "type", "parameter")
    for row in distinct(rows, content):
        key, type_ = row.key("ability_id"), fold(row["type"])
        if key in defined or (type_ in ("core", "faction") and row["name"] and not row["description"]):
            is_core = type_ == "core" or (type_ != "faction" and key in shared.core_ability_ids)
            (found.core if is_core else found.army).append(_reference(row, defined.get(key)))
        elif row["description"] or row["name"]:
            found.own.append(_ability(row))
        elif key:
            if "Abilities" in shared.references:
                report_dangling(row, "ability_id", "ability")
            else:
                row.report_once("dangling_row", "they refer to Abilities, which is missing")
            found.complete = False
        else:
            row.report("empty_row", "the ability has no id, name or text", "info")
    return found


def _reference(row: Row, defined: RawReference | None) -> RawReference:
    name = row.text("name") or (defined.name if defined else None)
    model = row.text("model")
    return RawReference(
        name=" ".join(filter(None, (name, row.text("parameter"), model and f"({model})"))),
        external_id=row.external_id("ability_id"),
        place=row.place(),
    )


def _ability(row: Row) -> RawRule:
    name, label, prose = row.text("name"), row.text("type"), row.prose("description")
    if not fold(label or "").startswith((*_ABILITY_TYPES, "core", "faction")):
        row.remark("unknown_type", f"{name} has the type “{label or ''}”, and is read as a datasheet ability")
    if not prose.text and not prose.notes:
        row.remark("empty_rule", f"{name} has no text")
    name = " ".join(filter(None, (name, row.text("parameter"))))
    kind: RuleKind = "transport" if fold(name) == "transport" else "ability"
    name = name if kind == "ability" else ""
    return make_rule(kind, name, prose, row.place("description"), label=label, incomplete=not prose.text)


def cell_rules(row: Row) -> Iterator[RawRule]:
    """The rules in the datasheet's own row."""
    for column, kind in _CELLS.items():
        prose = row.prose(column)
        if prose.text and not is_lead_in(prose.text):
            name = damaged_name(row["damaged_w"]) if kind == "damaged" else None
            yield make_rule(kind, name, prose, row.place(column))


def composition_and_loadout(rows: list[Row], sheet: Row) -> Iterator[RawRule]:
    counts, equipment = [row.prose("description") for row in rows], sheet.prose("loadout")
    for row, words in zip(rows, counts, strict=True):
        if not words.text:
            row.report("empty_row", "the composition is blank", "info")
    composition, loadout = regroup([words.text for words in counts], equipment.text)
    if composition:
        place = place_of(rows, "description") if rows else sheet.place("loadout")
        yield make_rule("composition", None, replace(joined(counts), text=composition), place)
    if loadout:
        yield make_rule("loadout", None, replace(equipment, text=loadout), sheet.place("loadout"))


def option_rules(rows: list[Row]) -> Iterator[RawRule]:
    # "None" is kept as the statement that there are no options. Two equal rows can be two options.
    for group, prose in wargear_options([_option(row) for row in rows]):
        yield make_rule(
            "wargear_option", None, prose, place_of([rows[index] for index in group], "description")
        )


def _option(row: Row) -> Prose:
    prose = row.prose("description")
    if row["button"].startswith("*") and not prose.text.startswith("*"):
        return replace(prose, text=f"{row['button']} {prose.text}")
    return prose
