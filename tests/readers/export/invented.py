"""An invented faction, as the tables of a 10th and an 11th edition export."""

import csv
import io

from tests.readers.support import without_places
from warlex.readers import export
from warlex.readers.files import InputFile

TENTH = {
    "Factions": """id|name|link|
TW|Tidewatch|https://wahapedia.ru/wh40k10ed/factions/tidewatch|
""",
    "Last_update": """last_update|
2031-03-04 10:20:30|
""",
    "Source": """id|name|type|edition|version|errata_date|errata_link|
000000001|Tidewatch|Codex|10|1.0|01.02.2031 0:00:00||
000000002|Tidewatch (Warhammer Legends)|Faction Pack|0||||
""",
    "Datasheets": """\
id|name|faction_id|source_id|legend|role|loadout|transport|virtual|leader_head|leader_footer|damaged_w|\
damaged_description|link|
000000001|Reef Warden|TW|000000001|She keeps the lamps, and the keys.|Characters|\
<b>This model is equipped with:</b> arc gun; boathook.||false|\
This model can be attached to the following units:|This model must lead a unit.|||\
https://wahapedia.ru/wh40k10ed/factions/tidewatch/Reef-Warden|
000000002|Netcasters|TW|000000001||Battleline|<b>Every model is equipped with:</b> net; knife.||false|||||\
https://wahapedia.ru/wh40k10ed/factions/tidewatch/Netcasters|
000000003|Siege Barge|TW|000000001||Other|<b>This model is equipped with:</b> 2 deck guns.|\
This model has a transport capacity of 7 <span class="kwb">Tidewatch</span> models.|false|||1-4|\
While this model has 1-4 wounds remaining, halve its Move characteristic.|\
https://wahapedia.ru/wh40k10ed/factions/tidewatch/Siege-Barge|
000000004|Siege Barge|TW|000000002||Other|||false|||||\
https://wahapedia.ru/wh40k10ed/factions/tidewatch/Siege-Barge-1|
000000005|Specimen Wargear|TW||||||true|||||https://wahapedia.ru/wh40k10ed/factions/tidewatch/Specimen|
""",
    "Datasheets_models": """\
datasheet_id|line|name|M|T|Sv|inv_sv|inv_sv_descr|W|Ld|OC|base_size|base_size_descr|
000000001|1|Reef Warden|6"|4|3+|5*|* Against ranged attacks only|5|6+|1|40mm||
000000002|1|Netcaster|7"|3|5+|-||1|7+|2|25mm||
000000003|1|Siege Barge|9"|10|3+|-||13|7+|3|Use model||
000000004|1|Siege Barge|8"|9|3+|-||12|7+|3|Use model||
""",
    "Datasheets_wargear": """\
datasheet_id|line|line_in_wargear|dice|name|description|range|type|A|BS_WS|S|AP|D|
000000001|1|1||Arc gun – low|rapid fire d6+3, assault|18|Ranged|D6+3 |3|4|0|1|
000000001|1|2||Arc gun – high|<a href="/wh40k10ed/x">hazardous</a>|18|Ranged|1|3|8|-2|2|
000000001|2|1||Boathook||Melee|Melee|4|2|5|-1|1|
000000002||1||Net|torrent|8|Ranged|D3|N/A|2|0|1|
000000002||1||Knife||Melee|Melee|2|4|3|0|1|
000000002||1||Knife||Melee|Melee|2|4|3|0|1|
000000002||1||||||0|-|-|0|-|
000000003|1|1||Deck gun|blast|36|Ranged|D6|4|9|-1|3|
000000099|1|1||Lost pike||Melee|Melee|1|4|3|0|1|
""",
    "Datasheets_abilities": """datasheet_id|line|ability_id|model|name|description|type|parameter|
000000001|1|000000020||||Faction||
000000001|2|||Lamplight (Aura)|While a friendly <span class="kwb">Tidewatch</span> unit is within 6" of \
this model, add 1 to its Leadership characteristic.|Datasheet||
000000001|3|||KEEPER OF KEYS|If this model is a <span class="kwb">CHARACTER</span>, add 1 to its Wounds \
characteristic.|Special (правая колонка)||
000000003|1|000000010||||Core|D3|
""",
    "Abilities": """id|name|legend|faction_id|description|
000000010|Deadly Demise|Hulls burst.||When this model sinks, roll one D6.|
000000020|Turning Tide|The sea decides.|TW|In your Command phase, select Ebb or Flood.|
""",
    "Datasheets_keywords": """datasheet_id|keyword|model|is_faction_keyword|
000000001|Character||false|
000000001|Tidewatch||true|
000000002|Infantry|ALL MODELS|false|
000000002|Infantry|ALL MODELS|false|
000000002|Grenades|NETMASTER ONLY|false|
000000002|||true|
000000002|Tidewatch||true|
000000003|Vehicle||false|
""",
    "Datasheets_options": """datasheet_id|line|button|description|
000000001|1|•|None|
000000002|1|•|1 Netcaster’s net can be replaced with one of the following:<ul><li>1 gaff*</li>\
<li>1 flare</li></ul>|
000000002|2|•|The Netmaster can be equipped with 1 whistle.|
000000002|3|•|1 Netcaster can be equipped with 1 lantern.*|
000000002|4|*|*That model’s knife cannot be replaced.|
""",
    "Datasheets_unit_composition": """datasheet_id|line|description|
000000001|1|1 Reef Warden|
000000002|1|1 Netmaster and 4 Netcasters|
000000002|2|OR|
000000002|3|2 Netmasters and 8 Netcasters|
000000003|1|1 Siege Barge|
""",
    "Datasheets_models_cost": """datasheet_id|line|description|cost|
000000001|1|1 model|70|
000000002|1|5 models|45|
000000002|2|10 models|90|
000000003|1|1 model|155|
""",
    "Datasheets_leader": """leader_id|attached_id|
000000001|000000002|
""",
    "Detachments": """id|faction_id|name|legend|type|
000000030|TW|Harbour Guard|They hold the wall.||
000000031|TW|Bilge Party||Boarding Actions|
""",
    "Detachment_abilities": """id|faction_id|name|legend|description|detachment|detachment_id|
000000040|TW|Sea Wall||Add 1 to Advance rolls made for units on the wall.|Harbour Guard|000000030|
""",
    "Enhancements": """\
faction_id|id|name|cost|detachment|detachment_id|legend|description|
TW|000000050002|Brass Sextant|15|Harbour Guard|000000030||The bearer has the Scouts 5" ability.|
""",
    "Stratagems": """\
faction_id|name|id|type|cp_cost|legend|turn|phase|detachment|detachment_id|description|
|SECOND WIND|000000060002|Core – Epic Deed Stratagem|1||Your turn|Any phase|||\
<b>WHEN:</b> Any phase.<br><br><b>TARGET:</b> One weary unit.<br><br><b>EFFECT:</b> It rallies.|
|SECOND WIND|000000061002|Boarding Actions – Epic Deed Stratagem|2||Your turn|Any phase|||\
<b>WHEN:</b> Any phase.<br><br><b>EFFECT:</b> One unit rallies.|
|FRESH CHARTS|000000062002|Core Stratagem – Wargear Stratagem|1||Your turn|Command phase|||\
<b>WHEN:</b> Your Command phase.<br><br><b>EFFECT:</b> Draw a chart.|
TW|UNDERTOW|000000063002|Harbour Guard – Battle Tactic Stratagem|1|It pulls
and pulls again.|Either player’s turn|Shooting or Fight phase|Harbour Guard|000000030|\
<b>WHEN:</b> Fight phase.<br><br><b>EFFECT:</b> Move your unit up to 2".|
TW|FLOOD THE DECK|000000064002|Bilge Party – Wargear Stratagem|1||Your turn|Command phase|Bilge Party|\
000000031|<b>WHEN:</b> Your Command phase.<br><br><b>EFFECT:</b> One room floods.|
""",
    "Datasheets_stratagems": """datasheet_id|stratagem_id|
000000001|000000060002|
000000001|000000063002|
000000001|000000099002|
""",
    "Datasheets_enhancements": """datasheet_id|enhancement_id|
000000001|000000050002|
""",
    "Datasheets_detachment_abilities": """datasheet_id|detachment_ability_id|
000000001|000000040|
""",
}

ELEVENTH = {name: text.replace("wh40k10ed", "wh40k11ed") for name, text in TENTH.items()} | {
    "Datasheets": """id|name|faction_id|source_id|loadout|transport|virtual|is_support|link|
000000001|Reef Warden|TW|000000001|||false|true|https://wahapedia.ru/wh40k11ed/factions/tidewatch/Reef-Warden|
000000002|Netcasters|TW|000000001|||false|false|https://wahapedia.ru/wh40k11ed/factions/tidewatch/Netcasters|
000000003|Siege Barge|TW|000000001|||false|false|https://wahapedia.ru/wh40k11ed/factions/tidewatch/Barge|
000000004|Old Barge|TW|000000002|||false|false|https://wahapedia.ru/wh40k11ed/factions/tidewatch/Old-Barge|
""",
    "Datasheets_wargear": """\
datasheet_id|line|line_in_wargear|dice|name|description|range|type|A|BS_WS|S|AP|D|
000000001|1|1||Arc Gun - Low|LETHAL HITS: non-MONSTER/VEHICLE, Torrent|18|Ranged|2|-|4|0|1|
""",
    "Abilities": """id|name|legend|faction_id|description|
000000010|Deadly Demise|Hulls burst.||<div class="abWrap"><div class="abName">DEADLY DEMISE\
<span class="h_number">24.08</span></div><p class="ShowFluff">Hulls burst.</p>
\tWhen this model sinks, roll one D6.</div>|
000000020|Turning Tide|The sea decides.|TW|In your Command phase, select Ebb or Flood.|
""",
    "Datasheets_models_cost": """datasheet_id|line|description|cost|
000000001|1|<div class="dsHeaderAoI">TIDEWATCH Detachment</div>||
000000001|2|YOUR UNIT COSTS||
000000001|3|1 model| 70|
000000001|4|<div class="dsHeaderAoI">Hired Pilot</div>||
000000001|5|YOUR UNIT COSTS||
000000001|6|1 model|85|
000000001|7|WARGEAR OPTIONS||
000000001|8|per Boathook|5|
000000002|1|YOUR 1ST TO 2ND UNITS COST||
000000002|2|YOUR 1ST TO 2ND UNITS COST||
000000002|3|5 models|45|
000000002|4|5 models|45|
000000002|5|YOUR 3RD+ UNIT COSTS||
000000002|6|YOUR 3RD+ UNIT COSTS||
000000002|7|5 models|55|
000000002|8|5 models|55|
000000002|9|YOUR 1ST TO 2ND UNITS COST||
000000002|10|5 models|45|
000000003|1|YOUR UNIT COSTS||
000000003|2|<div class="dsHeaderComp">1 Barge</div>||
000000003|3|1 model|155|
000000003|4|<div class="dsHeaderComp">2 Barges</div>||
000000003|5|2 models|300|
000000003|6|<div class="dsHeaderComp">1 Barge, 1 Skiff</div>||
000000003|7|2 models|190|
""",
    "Detachments": """id|faction_id|name|legend|type|dp|force_disposition|
000000030|TW|Harbour Guard|<p class="ShowFluff">They hold the wall.</p>||3|Take and Hold, Disruption|
""",
    "Detachments_chapter_dp": """detachment_id|keyword|dp|
000000030|Night Shift|2|
""",
    "Enhancements": """\
faction_id|name|id|cost|detachment|detachment_id|upgrade|legend|description|support_leader|
TW|Brass Sextant|000000050002|15|Harbour Guard|000000030|true||This model has the following weapon:||
""",
    "Enhancements_wargear": """\
enhancement_id|line|line_in_wargear|dice|name|description|range|type|A|BS_WS|S|AP|D|
000000050002|1|1||Brass Sextant|CLEAVE 1|Melee|Melee|3|3|5|-1|2|
""",
    "Stratagems": """\
faction_id|name|id|type|cp_cost|legend|turn|phase|detachment|detachment_id|description|
|SECOND WIND|000000060002|Core – Epic Deed Stratagem|1||Your turn|Any phase|||<b>WHEN:</b> Any phase.|
|SECOND WIND|000000070002|Core Stratagem|1||Your turn|Any phase|||<b>WHEN:</b> Your Command phase.|
|WADING MOVE|000000071002|Movement Ability||||Ability "Move"|||<b>ELIGIBLE IF:</b> Your unit is wet.|
TW|UNDERTOW|000000063002|Harbour Guard Stratagem|1||Your turn|Fight phase|Harbour Guard|000000030|\
<b>WHEN:</b> Fight phase.<br><br><b>EFFECT:</b> Your unit has +2" <b>M</b>.|
""",
    "Datasheets_stratagems": """datasheet_id|stratagem_id|
000000001|000000070002|
""",
}


def files(tables, encoding="utf-8-sig"):
    """Each table as the file that the site serves. Bytes are taken as they are."""
    return [
        InputFile(f"export/{name}.csv", text if isinstance(text, bytes) else text.encode(encoding, "replace"))
        for name, text in tables.items()
        if text is not None
    ]


def read(tables=TENTH, **changed):
    """Read an export in which some tables are replaced, or with None left out."""
    return export.read(files(tables | changed))


def content(reading):
    """What a reading says of the game, without where it was found."""
    return without_places(reading.model_dump(exclude={"sources", "diagnostics"}))


def resaved(text, delimiter, quoting=csv.QUOTE_MINIMAL):
    """A table as a spreadsheet saves it: ids are numbers, booleans capitals, and the closing bar is gone."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, quoting=quoting)
    for row in text.split("|\n")[:-1]:
        cells = [{"true": "TRUE", "false": "FALSE"}.get(cell, cell) for cell in row.split("|")]
        writer.writerow([str(int(cell)) if cell.isdecimal() else cell for cell in cells])
    return out.getvalue()
