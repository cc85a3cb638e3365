"""The export's tables and their columns, and how to tell a table by its header."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from warlex.readers.files import file_name


@dataclass(frozen=True)
class Layout:
    """A table, the columns without which it cannot be read, and those that only some exports have."""

    name: str
    required: frozenset[str]
    optional: frozenset[str]


def _layout(name: str, required: str, optional: str = "") -> tuple[str, Layout]:
    return name, Layout(name, frozenset(required.split()), frozenset(optional.split()))


_WEAPON = "name description range type a bs_ws s ap d"
LAYOUTS = dict(
    [
        _layout("Factions", "id name link"),
        _layout("Source", "id name type edition", "version errata_date errata_link"),
        _layout("Last_update", "last_update"),
        _layout(
            "Datasheets",
            "id name faction_id loadout transport",
            "source_id legend role virtual is_support leader_head leader_footer damaged_w "
            "damaged_description link",
        ),
        _layout(
            "Datasheets_abilities", "datasheet_id ability_id name description type parameter", "line model"
        ),
        _layout("Datasheets_keywords", "datasheet_id keyword is_faction_keyword", "model"),
        _layout(
            "Datasheets_models",
            "datasheet_id name m t sv inv_sv w ld oc",
            "line inv_sv_descr base_size base_size_descr",
        ),
        _layout("Datasheets_options", "datasheet_id button description", "line"),
        _layout("Datasheets_wargear", f"datasheet_id {_WEAPON}", "line line_in_wargear dice"),
        _layout("Datasheets_unit_composition", "datasheet_id description", "line"),
        _layout("Datasheets_models_cost", "datasheet_id description cost", "line"),
        _layout("Datasheets_stratagems", "datasheet_id stratagem_id"),
        _layout("Datasheets_enhancements", "datasheet_id enhancement_id"),
        _layout("Datasheets_detachment_abilities", "datasheet_id detachment_ability_id"),
        _layout("Datasheets_leader", "leader_id attached_id"),
        _layout(
            "Stratagems",
            "id faction_id name type cp_cost detachment description",
            "legend turn phase detachment_id",
        ),
        _layout("Abilities", "id faction_id name description", "legend"),
        _layout(
            "Enhancements",
            "id faction_id name cost detachment description",
            "legend detachment_id upgrade support_leader",
        ),
        _layout("Enhancements_wargear", f"enhancement_id {_WEAPON}", "line line_in_wargear dice"),
        _layout("Detachment_abilities", "id faction_id name detachment description", "legend detachment_id"),
        _layout("Detachments", "id faction_id name type", "legend dp force_disposition"),
        _layout("Detachments_chapter_dp", "detachment_id keyword dp"),
    ]
)
# Early exports have none of these, and 10th edition ones only the first.
LATER_TABLES = ("Detachments", "Detachments_chapter_dp", "Enhancements_wargear")

# The tables that each table's rows point into, and without which they say nothing.
NEEDS = {
    **{name: ("Datasheets",) for name in LAYOUTS if name.startswith("Datasheets_")},
    "Datasheets_stratagems": ("Datasheets", "Stratagems"),
    "Datasheets_enhancements": ("Datasheets", "Enhancements"),
    "Datasheets_detachment_abilities": ("Datasheets", "Detachment_abilities"),
    "Enhancements_wargear": ("Enhancements",),
    "Detachments_chapter_dp": ("Detachments",),
}

# The published specification names the leader columns otherwise than the files do.
_SPECIFIED_LEADER = {"datasheet_id": "leader_id", "attached_datasheet_id": "attached_id"}
_OTHER_GAMES = {
    "9th edition": (
        "power_points",
        "is_index_wargear",
        "is_other_wargear",
        "wargear_id ap",
        "is_relic",
        "datasheet_id col1",
        "datasheet_id ws bs",
        "cp_cost source_id",
        "roll faction_name",
        "stratagem_id phase",
    ),
    "Age of Sigmar": ("warscroll_id", "faction_id move save control health"),
}


def column_names(cells: list[str]) -> list[str]:
    """A header's cells as the layouts spell them."""
    names = [re.sub(r"[\s-]+", "_", cell.strip("\ufeff").strip().lower()) for cell in cells]
    if "attached_datasheet_id" in names:
        return [_SPECIFIED_LEADER.get(name, name) for name in names]
    return names


def other_game(columns: Collection[str]) -> str | None:
    """The edition or game that has such a table, if it is one that warlex does not read."""
    for game, signs in _OTHER_GAMES.items():
        if any(all(column in columns for column in sign.split()) for sign in signs):
            return game
    return None


def identify(columns: Collection[str], path: str) -> Layout | None:
    """The table that has this header. The file's name only decides where the header has lost columns."""
    present = frozenset(columns) - {""}

    def similarity(layout: Layout) -> float:
        known = layout.required | layout.optional
        return len(present & known) / len(present | layout.required)

    best = max(LAYOUTS.values(), key=similarity)
    named = next((layout for layout in LAYOUTS.values() if layout.name.lower() == file_name(path)[0]), None)
    if named and similarity(named) >= (0.75 if similarity(best) == 1 else 0.5):
        return named
    return best if similarity(best) >= 0.75 else None
