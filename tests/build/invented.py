"""Small inputs of an invented army, written to disk."""

from tests.files import write

STRATAGEM = """{name}
1CP
Bulwark – Battle Tactic Stratagem
WHEN: Your Shooting phase.
TARGET: One IRON HOST unit from your army.
EFFECT: Until the end of the phase, that unit has the Stealth ability.
"""

_TABLES = {
    "Factions": ["id|name|link", "IH|Iron Host|https://wahapedia.ru/wh40k{edition}d/factions/iron-host"],
    "Last_update": ["last_update", "{date} 12:00:00"],
    "Source": [
        "id|name|type|edition|version|errata_date|errata_link",
        "1|Iron Host|Codex|10|1.0||",
        "2|Iron Host (Warhammer Legends)|Index|10|1.0||",
    ],
    "Datasheets": [
        "id|name|faction_id|source_id|legend|role|loadout|transport|virtual|leader_head|leader_footer"
        "|damaged_w|damaged_description|link",
        "7|Siege Tank|IH|1||Other|||false|||||",
    ],
    "Datasheets_models": [
        "datasheet_id|line|name|M|T|Sv|inv_sv|inv_sv_descr|W|Ld|OC|base_size|base_size_descr"
    ],
    "Datasheets_wargear": [
        "datasheet_id|line|line_in_wargear|dice|name|description|range|type|A|BS_WS|S|AP|D"
    ],
    "Datasheets_abilities": ["datasheet_id|line|ability_id|model|name|description|type|parameter"],
    "Datasheets_keywords": ["datasheet_id|keyword|model|is_faction_keyword"],
    "Datasheets_options": ["datasheet_id|line|button|description"],
    "Datasheets_unit_composition": ["datasheet_id|line|description"],
    "Datasheets_models_cost": ["datasheet_id|line|description|cost"],
    "Datasheets_leader": ["leader_id|attached_id"],
    "Datasheets_stratagems": ["datasheet_id|stratagem_id"],
    "Datasheets_enhancements": ["datasheet_id|enhancement_id"],
    "Datasheets_detachment_abilities": ["datasheet_id|detachment_ability_id"],
    "Abilities": ["id|name|legend|faction_id|description"],
    "Stratagems": ["faction_id|name|id|type|cp_cost|legend|turn|phase|detachment|description"],
    "Enhancements": ["faction_id|id|name|cost|detachment|legend|description"],
    "Detachment_abilities": ["id|faction_id|name|legend|description|detachment"],
}


def write_stratagem(path, name="HOLD FAST"):
    """A page of one stratagem, with nothing in it to tell its edition or date."""
    return write(path, STRATAGEM.format(name=name))


def write_export(folder, edition="10e", date="2025-03-01", **rows):
    """An export of one datasheet, Siege Tank with the id 7, and more rows for the tables named."""
    for table, lines in _TABLES.items():
        own = [line.format(edition=edition, date=date) for line in lines]
        write(folder / f"{table}.csv", "\ufeff" + "".join(f"{row}|\r\n" for row in own + rows.get(table, [])))
    return folder
