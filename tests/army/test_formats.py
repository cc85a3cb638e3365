import io
import json
import re
import zipfile
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.army.invented import army_list, hero, sentries
from tests.fuzzing import tries
from warlex.army.formats import read_list
from warlex.army.stages import check_list
from warlex.readers import limits
from warlex.text.diagnostics import InputError

APP = """Night Patrol (220 Points)

Fen Host
Reed Watch (2 Detachment Points)
Hold the Ford
Strike Force (1,500 Points)

ATTACHED UNITS

Attached unit 1

Fen Warden (70 Points)
  • Attached as: Leader (Character)
  • Warlord
  • 1x Mud axe
  • Enhancements: Reed Crown

Fen Sentries (110 Points)
  • Attached as: Bodyguard (Battleline)
  • 1x Reed Captain
     ◦ 1x Hook, line and sinker
     ◦ 1x Reed gun
  • 9x Fen Sentry
     ◦ 2x Bog cannon
     ◦ 9x Mud axe
     ◦ 7x Reed gun
     ◦ 1x War horn

OTHER DATASHEETS

Bog Hounds (40 Points)
  • 3x Bog Hound
     ◦ 3x Spit

Exported with App Version: v2.0.0 (1), Data Version: v100
"""
FIRST_BULLETS = re.sub(
    r"(?m)(?<=\n)((?:     ◦ .*\n)+)", lambda run: "    • " + run[0][7:].replace("     ◦", "     "), APP
)
HEADER = """+++++++++++++++++++++++++++
+ FACTION KEYWORD: Marsh - Fen Host
+ DETACHMENT: Reed Watch (Watchful)
+ TOTAL ARMY POINTS: 220pts
+
+ WARLORD: Char4: Fen Warden
+ ENHANCEMENT: Reed Crown (on Char1: Fen Warden)
+ NUMBER OF UNITS: 3
+++++++++++++++++++++++++++
"""
WTC = f"""{HEADER}
Char1: 1x Fen Warden (70 pts): Warlord, Mud axe
Enhancement: Reed Crown (+10 pts)
Leading Fen Sentries
10x Fen Sentries (110 pts)
• 1x Reed Captain: Hook, line and sinker, Reed gun
• 9x Fen Sentry
    2 with Bog cannon, Mud axe
    6 with Mud axe, Reed gun
    1 with Mud axe, Reed gun
      • War horn
  Attached to Fen Warden
3x Bog Hounds (40 pts): 3 with Spit
"""
NRGW = f"""{HEADER}
Fen Warden (70 pts)

Fen Sentries (110 pts)
• 1x Reed Captain
    • 1x Hook, line and sinker
• 2x Fen Sentry (Bog Cannon)
• 1x Fen Sentry with War horn
• 6x Fen Sentry

Bog Hounds (40 pts)
• 3x Bog Hound w/ spit
Created with newrecruit.eu v1
"""
NR = """Marsh - Fen Host - Night Patrol - [220 pts]

# ++ Army Roster ++ [220 pts]
## Configuration
Battle Size: Strike Force (1500 Point limit)
Detachment: Reed Watch

## Character [70 pts]
Fen Warden [70 pts]: Reed Crown, Warlord, Mud axe

## Infantry [150 pts]
Fen Sentries [110 pts]:
• 1x Reed Captain: Reed gun, Hook, line and sinker
• 2x Fen Sentry w/ heavy weapon: Mud axe, Bog cannon [5 pts]
• 1x Fen Sentry: Mud axe, Reed gun, War horn (Loud noise)
• 6x Fen Sentries: Mud axe, Reed gun
Bog Hounds [40 pts]:
• 3x Bog Hound: Spit
"""


def pick(name, *selections, number=1, points=0, type="upgrade"):
    costs = [{"name": "pts", "value": points}]
    return {"name": name, "number": number, "type": type, "costs": costs, "selections": list(selections)}


def carrying(name, number, *items, points=0):
    return pick(
        name, *(pick(item, number=number) for item in items), number=number, points=points, type="model"
    )


SELECTIONS = [
    pick("Battle Size", pick("2. Strike Force (1500 Point limit)")),
    pick("Detachment", pick("Reed Watch")),
    pick(
        "Fen Warden", pick("Mud axe"), pick("Warlord"), pick("Reed Crown", points=10), points=60, type="model"
    ),
    pick(
        "Fen Sentries",
        carrying("Reed Captain", 1, "Reed gun", "Hook, line and sinker"),
        carrying("Sentry w/ heavy weapon", 2, "Bog cannon*", "Mud axe", points=10),
        carrying("Fen Sentry", 7, "Reed gun and mud axe"),
        pick("War horn"),
        points=100,
        type="unit",
    ),
    pick("Bog Hounds", carrying("Bog Hound", 3, "Spit"), points=40, type="unit"),
]
ROSTER = {
    "gameSystemName": "Warhammer 40,000 11th Edition",
    "costs": [{"name": "pts", "value": 220.0}],
    "forces": [{"catalogueName": "Marsh - Fen Host", "selections": SELECTIONS}],
}


def element(tag, fields):
    made = ElementTree.Element(tag, {k: str(v) for k, v in fields.items() if not isinstance(v, list)})
    for name, children in fields.items():
        if isinstance(children, list):
            ElementTree.SubElement(made, name).extend(element(name[:-1], child) for child in children)
    return made


def zipped(**files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


ROS = ElementTree.tostring(element("roster", ROSTER | {"xmlns": "urn:roster"}), "utf-8", xml_declaration=True)
TEXTS = {"app": APP, "app, first bullets": FIRST_BULLETS, "wtc": WTC, "nrgw": NRGW, "nr": NR}
FILES = TEXTS | {"json": json.dumps({"roster": ROSTER}), "ros": ROS, "rosz": zipped(list=ROS)}
PASTES = {
    "no indentation": lambda text: re.sub(r"(?m)^ +", "", text),
    "dashes": lambda text: re.sub(r"(?m)^ *[•◦]", "-", text),
    "asterisks": lambda text: re.sub("[•◦]", "*", text),
    "no bullets": lambda text: re.sub(r"(?m)^ *[•◦]? *", "", text),
    "no blank lines": lambda text: re.sub(r"\n+", "\n", text),
    "double spaced, CRLF": lambda text: text.replace("\n", "\r\n\r\n"),
    "quoted": lambda text: re.sub(r"(?m)^", "> ", text),
    "code block": lambda text: f"```\n{text}```",
    "hard spaces": lambda text: text.replace(" ", "\xa0"),
    "capitals": str.upper,
    "lower case": str.lower,
    "terminal colours": lambda text: re.sub(r"(?m)^(.+)$", "\x1b[32m\\1\x1b[0m", text),
    "UTF-16": lambda text: text.encode("utf-16"),
    "garbled": lambda text: text.encode().decode("cp1252"),
}


def gist(army):
    units = [
        (unit.name, unit.models, unit.points, unit.stated_points, unit.enhancement, unit.warlord)
        for unit in army.units
    ]
    wargear = {item.name: item.count for item in army.units[1].wargear}
    return (
        army.faction,
        [each.name for each in army.detachments],
        army.stated_points,
        units,
        wargear,
        army.unchecked,
        army.problems,
    )


EXPECTED = (
    "Fen Host",
    ["Reed Watch"],
    220,
    [
        ("Fen Warden", 1, 70, 70, "Reed Crown", True),
        ("Fen Sentries", 10, 110, 110, None, False),
        ("Bog Hounds", 3, 40, 40, None, False),
    ],
    {"Bog cannon": 2, "Hook, line and sinker": 1, "Mud axe": 9, "Reed gun": 8, "War Horn": 1},
    (),
    (),
)


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_army(read, name):
    army = read(FILES[name])
    assert (army.format, gist(army)) == (name.partition(",")[0], EXPECTED)
    assert army.units[0].attached_to == ("Fen Sentries" if name.startswith(("app", "wtc")) else None)


@pytest.mark.parametrize("paste", PASTES)
@pytest.mark.parametrize("name", TEXTS)
def test_pasting_changes_nothing(read, name, paste):
    assert gist(read(PASTES[paste](TEXTS[name]))) == EXPECTED


@pytest.mark.parametrize(
    "title",
    [
        "",
        "Fen Warden (220 Points)",
        "Incursion (220 Points)",
        "Mud\nand more mud (220 points)",
        "3x fun (220 Points)",
        "Mud: a list (220 Points)",
        "Just mud",
        "Characters (220 Points)",
    ],
)
def test_a_title_is_free_text(read, title):
    army = read(APP.replace("Night Patrol (220 Points)", title))
    assert (gist(army), army.battle_size) == (EXPECTED, "Strike Force")


@pytest.mark.parametrize("line", ["Mire Strider", "Mire Strider - 100 pts"])
def test_a_unit_in_another_form_is_not_taken_for_wargear(read, line):
    army = read(APP.replace("Exported", f"{line}\n  • 2x Reed gun\n  • 1x Mud axe\n\nExported"))
    assert (army.problems, army.points, army.unchecked[0].line) == ((), 220, 35)


def test_a_roster_in_a_code_block(read):
    assert gist(read(f"```json\n{FILES['json']}\n```\n")) == EXPECTED


def test_the_narrower_name_is_the_faction(read):
    assert gist(read(WTC.replace("Marsh - ", "Eel Lords - "))) == EXPECTED


def test_the_header_comes_in_any_order(read):
    lines = APP.split("\n")
    assert gist(read("\n".join([lines[0], *reversed(lines[1:6]), *lines[6:]]))) == EXPECTED


@pytest.mark.parametrize("number", [5, 9, 17, 28, 36])
def test_a_line_that_is_not_understood_is_reported_with_its_number(read, number):
    lines = APP.split("\n")
    army = read("\n".join([*lines[: number - 1], "see you at six", *lines[number - 1 :]]))
    (doubt,) = army.unchecked
    assert (doubt.line, "see you at six" in doubt.message, army.points, army.legal) == (
        number,
        True,
        220,
        None,
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("Dear all,\nsee you at six.", "no army list"),
        (APP.replace("Points", "Punkte"), "in German"),
        (APP.replace("Points", "punktów"), "another language"),
        (APP.replace("OTHER DATASHEETS", "AUTRES FICHES TECHNIQUES"), "in French"),
        ("Fen Warden [60 pts]\nWeapons: Mud axe\nFen Seer [50 pts]\nWeapons: Mud axe", "Ironbuilt"),
        ("Fen Warden [3 PL, 60pts]\nFen Seer [3 PL, 50pts]", "9th edition"),
        (APP + APP, "line 41 starts another list"),
        ('{"units": []}', "holds no roster"),
        (FILES["json"][:200], "damaged or cut short"),
        (FILES["json"].replace('"number": 3', '"number": "many"'), "damaged at roster/forces/0/selections/4"),
        (FILES["json"].replace("11th", "9th"), "a list for Warhammer 40,000 9th Edition"),
        (ROS[:300], "damaged or cut short"),
        (b"<!DOCTYPE roster [<!ENTITY a 'b'>]><roster/>", "not a roster"),
        (FILES["rosz"][:100], "zip is damaged"),
        (zipped(one=ROS, two=ROS), "holds 2 files"),
        (zipped(list=bytes(4 * limits.MEGABYTE)), "expands"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\x01\x02\x81", "binary"),
        (APP + "\n" * 5000, "more than 5,000 lines"),
        (army_list(*[hero("Fen Seer")] * 201), "more than 200 units"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 45 else "",
)
def test_what_is_no_list_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_FILE", 100)
    with pytest.raises(InputError, match="larger than"):
        read(army_list(sentries()))


LINES = sorted({line for text in TEXTS.values() for line in text.split("\n")})


@tries(60)
@given(st.lists(st.sampled_from(LINES) | st.text("0123x •◦:,()[]+ptswith", max_size=12), max_size=30))
def test_any_mix_of_lines_is_an_army_or_is_refused(fen_corpus, lines):
    try:
        written = read_list(io.BytesIO("\n".join(lines).encode()), "list")
    except InputError:
        return
    assert len(check_list(written, fen_corpus.snapshot()).to_dict()["units"]) == len(written.units)
