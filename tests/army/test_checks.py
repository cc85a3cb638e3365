import pytest

from tests.army.invented import army_list, hero, one, sentries

WARLORD = hero("Fen Warden", "Warlord", points=60)
HOUNDS = one("Bog Hounds", 40, "3x Bog Hound", " 3x Mud axe")
STRIDER = one("Mire Strider", 100, "2x Reed gun", "1x Mud axe")
SMALL = {"size": "Incursion (500 Points)"}
PACK = {"detachments": "Fang and Claw"}
TALL = {"detachments": "Striding Host and Reed Watch"}


def strider(*lines):
    return one("Mire Strider", 100, "2x Reed gun", "1x Mud axe", *lines)


def attached(*leaders, guard=None):
    guard = guard or sentries(marks=["Attached as: Bodyguard ()"])
    return "\n".join(["Attached unit 1\n", *leaders, guard, "OTHER DATASHEETS\n"])


def leading(name, *lines, role="Leader"):
    return hero(name, f"Attached as: {role} (Character)", *lines)


LEGAL = {
    "one special weapon in five": [sentries(" 3x Reed gun", " 1x Harpoon")],
    "two in ten, and a horn": [
        sentries(" 7x Reed gun", " 1x Harpoon", " 1x Bog cannon", " 1x War horn", count=9)
    ],
    "a name with commas": [sentries(captain=[" 1x Reed gun", " 1x Hook, line and sinker"])],
    "all models swap": [one("Bog Hounds", 40, "3x Bog Hound", " 3x Spit")],
    "models named by their weapons": [one("Eel Catchers", 60, "4x Catcher", " 2x Mud axe", " 2x Harpoon")],
    "a weapon that an ability brings": [one("Eel Catchers", 60, "4x Catcher", " 4x Mud axe", " 1x Eel trap")],
    "size told by wargear": [one("Bog Hounds", 70, "5x Mud axe")],
    "each weapon swapped": [one("Mire Strider", 100, "3x Harpoon", "1x Gas mortar", "1x Fog lamp")],
    "twice the battleline": [sentries()] * 6,
    "granted battleline": ([HOUNDS] * 4, PACK),
    "an upgrade twice counts once": (
        [strider("Enhancements: Stilts (Upgrade)")] * 2 + [hero("Fen Seer", "Enhancement: Peat Cloak")],
        SMALL,
    ),
    "a chosen character": ([strider("Enhancements: Peat Cloak", "Striding Host Keyword: Character")], TALL),
    "a leader and a support": [attached(leading("Fen Seer"), leading("Lantern Bearer", role="Support"))],
    "an ally within its cap": [hero("Eel Knight")],
    "a lone large detachment": ([], SMALL | {"detachments": "Deep Mire"}),
    "a name with and": ([], {"detachments": "Reed Watch and Fang and Claw"}),
}
ILLEGAL = {
    "points_limit": [
        ([STRIDER, STRIDER, *[sentries(count=9)] * 3], SMALL, "costs 580 points, and Incursion allows 500")
    ],
    "unit_limit": [
        ([HOUNDS] * 4, {}, "has 4 of it, and the limit is 3"),
        ([HOUNDS] * 3, SMALL, "the limit is 2"),
        ([sentries()] * 7, {}, "the limit is 6"),
        ([hero("Bog Witch")] * 2, {}, "Solitary allows 1"),
        ([hero("Old Mossback")] * 2, {}, "the limit is 1"),
    ],
    "unit_size": [
        ([sentries(count=3)], {}, "it has 4 models, and its composition allows 5 to 10"),
        ([one("Bog Hounds", 70, "7x Bog Hound", " 7x Mud axe")], {}, "7 models"),
    ],
    "wargear": [
        ([sentries(" 2x Reed gun", " 2x Harpoon")], {}, "it has 2x Harpoon, and can have 1"),
        (
            [sentries(" 2x Reed gun", " 1x Harpoon", " 1x Bog cannon")],
            {},
            "both 1x Harpoon and 1x Bog cannon",
        ),
        ([sentries(" 4x Reed gun", " 1x Harpoon")], {}, "both 1x Harpoon and 4x Reed gun"),
        ([sentries(" 4x Reed gun", " 1x Great axe")], {}, "Great axe cannot be on its Fen Sentry models"),
        ([sentries(" 4x Reed gun", " 1x Beak rifle")], {}, "it cannot take Beak rifle"),
        ([sentries(" 4x Reed gun", " 1x War horn", " 1x War horn")], {}, "2x War Horn"),
        ([one("Bog Hounds", 40, "3x Bog Hound", " 2x Spit", " 1x Mud axe")], {}, "all must take or none"),
        ([strider("1x Bog cannon", "1x Gas mortar")], {}, "cannot have both"),
        ([strider("2x Fog lamp")], {}, "2x Fog lamp"),
        ([one("Mire Strider", 100, "4x Harpoon")], {}, "and can have 3"),
    ],
    "enhancement": [
        ([hero("Fen Seer", "Enhancements: Reed Crown")], {}, "not for such a unit"),
        ([hero("Old Mossback", "Enhancements: Peat Cloak")], {}, "EPIC HERO"),
        ([strider("Enhancements: Peat Cloak")], {}, "only a CHARACTER"),
        ([hero("Fen Seer", "Enhancements: Peat Cloak")] * 2, {}, "only once"),
        ([strider("Enhancements: Stilts")] * 3, {}, "only 2 times"),
        ([hero("Fen Seer", "Enhancements: Bone Whistle")], {}, "which the army does not have"),
        ([hero("Fen Seer", "Enhancement: Peat Cloak", "Enhancement: Will-o'-Wisp")], {}, "2 enhancements"),
        (
            [
                *(hero("Fen Seer", f"Enhancement: {name}") for name in ("Peat Cloak", "Will-o’-Wisp")),
                strider("Stilts"),
            ],
            SMALL,
            "3 enhancements, and Incursion allows 2",
        ),
        (
            [
                attached(
                    leading("Fen Seer", "Peat Cloak"),
                    leading("Lantern Bearer", "Will-o’-Wisp", role="Support"),
                )
            ],
            {},
            "with those attached to it",
        ),
    ],
    "leader": [
        (
            [attached(leading("Fen Seer"), guard=HOUNDS + "  • Attached as: Bodyguard\n")],
            {},
            "cannot be attached to Bog Hounds",
        ),
        ([attached(leading("Fen Seer"), leading("Fen Warden"))], {}, "2 leader units"),
        ([hero("Lantern Bearer")], {}, "must be attached"),
    ],
    "warlord": [
        ([hero("Morwen")], {}, "Morwen must be"),
        ([hero("Fen Seer", "Warlord")], {}, "more than one Warlord"),
    ],
    "detachment": [
        ([], SMALL | TALL, "cost 3 detachment points, and Incursion allows 2"),
        ([], {"detachments": "Striding Host, Striding Host"}, "taken 2 times"),
        ([], {"detachments": "Striding Host and Fang and Claw"}, "both have the WILD tag"),
        ([], {"detachments": "Black Flock"}, "a detachment of Crow Court"),
        ([strider("Striding Host Character")] * 2, TALL, "gives it to 1"),
    ],
    "faction": [
        ([hero("Crow Herald")], {}, "no compiled rule lets it in"),
        ([hero("Eel Knight")] * 2, {}, "220 points of Eel Knight, and Hired Eels allows 150"),
        ([STRIDER], PACK, "Pack bans it"),
    ],
}
UNCHECKED = {
    "an unknown unit": ([hero("Newt Rider")], {}, "no datasheet"),
    "an unknown weapon": (
        [sentries(" 4x Reed gun", " 1x Moon flute")],
        {},
        "‘Moon flute’ is no model or wargear",
    ),
    "an unknown enhancement": (
        [hero("Fen Seer", "Enhancement: Glass Hat")],
        {},
        "no enhancement ‘Glass Hat’",
    ),
    "an unknown detachment": ([], {"detachments": "Reed Watch and Far Shore"}, "no detachment ‘Far Shore’"),
    "an uncompiled option": ([one("Punt", 40, "1x Mud axe", "1x Harpoon")], {}, "who can have Harpoon"),
    "an uncompiled grant": ([HOUNDS] * 4, {"detachments": "Deep Mire"}, "unless a rule gives it a keyword"),
    "filed as battleline": (["BATTLELINE\n", *[HOUNDS] * 4], {}, "unless a rule gives it a keyword"),
    "a battle size with no limits": ([], {"size": "Onslaught (3000 Points)"}, "no limits for Onslaught"),
    "a missing weapon": ([one("Mire Strider", 100, "2x Reed gun")], {}, "leaves out its Mud axe"),
    "no size, and too many for the smaller": ([HOUNDS] * 3, {"size": ""}, "may be for a larger battle"),
    "dearer before an update": (
        [one("Mire Strider", 1)] * 2 + [sentries(count=9, points=1)] * 3,
        SMALL | {"version": 101},
        "newer rules",
    ),
}


@pytest.mark.parametrize("case", LEGAL)
def test_legal(read, case):
    units, header = LEGAL[case] if isinstance(LEGAL[case], tuple) else (LEGAL[case], {})
    army = read(army_list(WARLORD, *units, **header))
    uncompiled = ["fen-host/detachment/deep-mire/rule/murk"] * (header.get("detachments") == "Deep Mire")
    assert (army.problems, [each.rule_id for each in army.unchecked]) == ((), uncompiled)
    assert army.legal is (None if uncompiled else True)


@pytest.mark.parametrize(
    ("kind", "units", "header", "words"),
    [pytest.param(kind, *case, id=case[2]) for kind, cases in ILLEGAL.items() for case in cases],
)
def test_illegal(read, kind, units, header, words):
    army = read(army_list(WARLORD, *units, **header))
    (problem,) = army.problems
    assert (problem.kind, army.legal) == (kind, False)
    assert words in problem.message
    assert army.snapshot.get(problem.rule_id)


@pytest.mark.parametrize(
    ("warlord", "words", "rule"),
    [
        (hero("Fen Warden"), "has no Warlord", "fill-your-army-roster"),
        (strider("Warlord"), "not a CHARACTER", "fill-your-army-roster"),
        (hero("Old Mossback", "Warlord"), "cannot be the Warlord", "feral"),
        (hero("Eel Knight", "Warlord"), "cannot be the Warlord", "hired-eels"),
    ],
)
def test_who_cannot_be_the_warlord(read, warlord, words, rule):
    (problem,) = read(army_list(warlord)).problems
    assert (problem.kind, words in problem.message, problem.rule_id.endswith(rule)) == ("warlord", True, True)


@pytest.mark.parametrize("case", UNCHECKED)
def test_what_cannot_be_judged_is_no_problem(read, case):
    units, header, words = UNCHECKED[case]
    army = read(army_list(WARLORD, *units, **header))
    assert (army.problems, army.legal) == ((), None)
    assert [each for each in army.unchecked if words in each.message], army.unchecked


@pytest.mark.parametrize(
    ("units", "points"),
    [
        ([sentries(count=5)], [100]),
        ([sentries(" 7x Reed gun", " 2x Bog cannon", count=9)], [110]),
        ([STRIDER, STRIDER], [100, 120]),
        ([one("Mire Strider", 120), STRIDER], [120, 100]),
        ([strider("Enhancements: Stilts (Upgrade)")], [105]),
        ([hero("Eel Knight")], [110]),
        ([hero("Punt", points=45), hero("Punt", points=7)], [45, 40]),
        ([hero("Newt Rider"), hero("Fen Seer", "Enhancement: Glass Hat")], [None, None]),
    ],
)
def test_prices(read, units, points):
    army = read(army_list(*units))
    assert [unit.points for unit in army.units] == points
    assert army.points == (None if None in points else sum(points))


@pytest.mark.parametrize("lines", [[], ["Enhancement: Iron Collar"]])
def test_a_price_for_a_detachment_includes_the_enhancement_that_it_demands(read, lines):
    army = read(army_list(WARLORD, hero("Old Mossback", *lines), **PACK))
    assert (army.units[1].points, army.legal) == (120, True)


def test_what_is_assumed_is_said(read):
    army = read(army_list(hero("Fen Wardn", "Warlord"), hero("Punt", points=45), version=101))
    assert army.legal
    assert [note.message for note in army.notes] == [
        "‘Fen Wardn’ is taken to mean Fen Warden",
        "the list’s data version, 101, is newer than the corpus’s, 100; prices and rules may have changed",
        "the source gives 40 and 45 points with no condition; the list’s own is taken",
    ]


def test_the_rules_that_reach_a_unit(read):
    guard = sentries(" 4x Reed gun", " 1x War horn", marks=["Attached as: Bodyguard"])
    army = read(
        army_list(attached(leading("Fen Warden", "Warlord", "Reed Crown"), guard=guard), sentries(), HOUNDS)
    )
    assert [sorted(rule.name for rule in unit.rules) for unit in army.units] == [
        ["Rally", "Reed Crown", "Tough", "War Horn", "Watchful"],
        ["Rally", "War Horn", "Watchful"],
        ["Watchful"],
        [],
    ]


def test_a_search_that_runs_out_of_steps_is_unchecked(read, monkeypatch):
    monkeypatch.setattr("warlex.army.checks.wargear.STEPS", 20)
    army = read(army_list(hero("Morwen", "Warlord"), sentries(" 2x Reed gun", " 2x Harpoon")))
    assert (army.problems, "too many ways" in army.unchecked[-1].message) == ((), True)
