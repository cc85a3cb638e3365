"""An invented game for lists to be checked against, and a short way to write a list."""

from tests.link.invented import keywords, model, price, reading, reference, rule, sheet, weapon
from warlex.link.snapshot import link_snapshot
from warlex.model.raw import RawDetachment

FEN, EELS, CROWS = "Fen Host", "Eel Lords", "Crow Court"
GIFT = "This model has the Stealth ability."
WILD = "This detachment has the WILD tag and cannot be taken with another WILD detachment."
PURIST = (
    "Each time this model makes an attack, if your army does not include one or more EEL LORDS units, "
    "add 1 to the Hit roll."
)
CORE = {
    "Select Battle Size": """| Size | Points limit | DP | Enhancements | Unit limit |
| Incursion | 500 | 2 | 2 | 2 |
| Strike Force | 1500 | 3 | 3 | 3 |
The unit limit for BATTLELINE units is twice the usual number, and each EPIC HERO has a unit limit of 1.""",
    "Fill Your Army Roster": """A unit can have at most one enhancement.
Every enhancement must be different.
You can take up to two of the same Upgrade, and further copies do not count towards the enhancement limit.
In an Incursion battle, you can select a 3DP detachment on its own.""",
    "Forming Attached Units": "A leader joins a unit that it can lead.",
}


def unit(
    name, points, own="", *, faction=FEN, rows=None, loadout=None, options=(), arms=(), rules=(), **fields
):
    arms = ["Mud axe", *arms]
    texts = [
        ("composition", rows or f"- 1 {name}"),
        ("loadout", loadout or "Every model is equipped with: mud axe."),
        *(("wargear_option", option) for option in options),
    ]
    return sheet(
        name,
        faction,
        models=(model(),),
        weapons=tuple(weapon(each, kind="melee" if "axe" in each else "ranged") for each in arms),
        prices=(price("1 model", str(points)),) if isinstance(points, int) else points,
        keywords=keywords(name.upper(), *filter(None, own.split(", ")))
        + keywords(faction.upper(), is_faction=True),
        rules=(
            *(rule(text, None, kind) for kind, text in texts),
            *(rule(text, title) for title, text in rules),
        ),
        **{"leads": (), "core_abilities": ()} | fields,
    )


def of(detachment, kind, name, text, faction=FEN, **fields):
    return rule(text, name, kind, faction=faction, detachment=detachment, **fields)


SENTRIES = (reference("Fen Sentries"),)
RECORDS = [
    unit(
        "Eel Catchers",
        (price("4 models", "60"),),
        rows="- 4 MODELS MAXIMUM\n- 2-4 Catchers\n- 0-2 Catchers with harpoons",
        loadout="Every Catcher is equipped with: mud axe.\n"
        "Every Catcher with harpoon is equipped with: harpoon.",
        arms=["Harpoon", "Eel trap"],
        options=["1 Catcher can be equipped with 1 fog lamp."],
        rules=[("Trappers", "While it waits, this unit has the eel trap that lies beside it.")],
    ),
    unit(
        "Fen Warden",
        60,
        "CHARACTER, WARDEN",
        leads=SENTRIES,
        core_abilities=(reference("Leader"),),
        rules=[
            ("Rally", "While this model is leading a unit, models in that unit have the Stealth ability."),
            ("Tough", "This model has the Feel No Pain 5+ ability."),
        ],
    ),
    unit(
        "Fen Seer",
        50,
        "CHARACTER",
        rules=[("Purist", PURIST)],
        leads=SENTRIES,
        core_abilities=(reference("Leader"),),
    ),
    unit(
        "Bog Witch",
        45,
        "CHARACTER",
        rules=[("Solitary", "You cannot include more than one of this model in your army.")],
    ),
    unit("Lantern Bearer", 30, "CHARACTER", supports=SENTRIES, core_abilities=(reference("Support"),)),
    unit(
        "Morwen",
        100,
        "CHARACTER, EPIC HERO",
        rules=[("Queen", "If this model is in your army, it must be your WARLORD.")],
    ),
    unit(
        "Old Mossback",
        (price("1 model", "90"), price("1 model (Fang and Claw Detachment)", "120")),
        "CHARACTER, EPIC HERO",
        rules=[("Feral", "This model cannot be your WARLORD.")],
    ),
    unit(
        "Fen Sentries",
        (price("5 models", "50"), price("10 models", "100"), price("per Bog cannon", "5")),
        "BATTLELINE",
        rows="- 1 Reed Captain\n- 4-9 Fen Sentries",
        loadout="Every model is equipped with: reed gun; mud axe.",
        arms=["Reed gun", "Bog cannon", "Harpoon", "Great axe", "Hook, line and sinker"],
        options=[
            "For every 5 models in this unit, 1 Fen Sentry can have its reed gun replaced with one of the "
            "following:\n- 1 bog cannon\n- 1 harpoon",
            "The Reed Captain’s mud axe can be replaced with one of the following:\n- 1 great axe\n"
            "- 1 hook, line and sinker",
            "1 Fen Sentry equipped with a reed gun can be equipped with 1 war horn (that model’s reed gun "
            "cannot be replaced).",
        ],
        rules=[("War Horn", "The bearer’s unit has the Stealth ability.")],
    ),
    unit(
        "Bog Hounds",
        (price("3 models", "40"), price("6 models", "70")),
        "BEAST",
        rows="- 3-6 Bog Hounds",
        arms=["Spit"],
        options=["All models in this unit can each have their mud axe replaced with 1 spit."],
    ),
    unit(
        "Mire Strider",
        (price("1 model", "100"), price("1 model", "120", "Your 2nd+ unit costs")),
        "WALKER",
        loadout="This model is equipped with: 2 reed guns; mud axe.",
        arms=["Reed gun", "Harpoon", "Bog cannon", "Gas mortar"],
        options=[
            "This model’s reed guns can each be replaced with 1 harpoon or 1 mud axe.",
            "This model’s mud axes can each be replaced with 1 harpoon or 1 reed gun.",
            "This model can be equipped with up to two of the following, but cannot take duplicates:\n"
            "- 1 bog cannon*\n- 1 gas mortar*\n- 1 fog lamp\n"
            "* No model can be equipped with both a bog cannon and gas mortar at the same time.",
        ],
    ),
    unit(
        "Punt",
        (price("1 model", "40"), price("1 model", "45")),
        "VEHICLE",
        arms=["Harpoon"],
        options=["This model may do whatever its pilot fancies."],
    ),
    unit(
        "Eel Knight", (price("1 model", "80"), price("1 model (Hired Eel)", "110")), "CHARACTER", faction=EELS
    ),
    unit("Crow Herald", 40, "CHARACTER", faction=CROWS, arms=["Beak rifle"]),
    rule(
        "If every model in your army has the FEN HOST keyword, you can include EEL LORDS units in your army, "
        "even if they do not have the FEN HOST Faction keyword. The combined points cost of such units "
        "cannot exceed 150 points. None of these models can be your WARLORD.",
        "Hired Eels",
        "army_rule",
        faction=EELS,
    ),
    of(
        "Reed Watch",
        "detachment_rule",
        "Watchful",
        "FEN SENTRIES units from your army have the Stealth ability.",
    ),
    of("Reed Watch", "enhancement", "Reed Crown", f"WARDEN model only. {GIFT}", points="10"),
    of("Reed Watch", "enhancement", "Peat Cloak", f"FEN HOST model only. {GIFT}", points="15"),
    of("Reed Watch", "enhancement", "Will-o’-Wisp", f"FEN HOST model only. {GIFT}", points="20"),
    of("Reed Watch", "enhancement", "Stilts", f"WALKER model only. {GIFT}", points="5", label="Upgrade"),
    of(
        "Fang and Claw",
        "detachment_rule",
        "Pack",
        "BEAST units from your army have the BATTLELINE keyword. Your army cannot include any WALKER units.\n"
        + WILD,
    ),
    of("Fang and Claw", "enhancement", "Iron Collar", f"OLD MOSSBACK model only. {GIFT}", points="30"),
    of("Fang and Claw", "enhancement", "Bone Whistle", f"FEN HOST model only. {GIFT}", points="10"),
    of(
        "Striding Host",
        "detachment_rule",
        "Tall",
        "In the Muster Armies step, you can select up to one WALKER unit from your army to gain the "
        "CHARACTER keyword.\n" + WILD,
    ),
    of(
        "Deep Mire",
        "detachment_rule",
        "Murk",
        "Whoever is muddiest gains the BATTLELINE keyword, as a BEAST does.",
    ),
    of("Black Flock", "detachment_rule", "Wings", "CROW COURT units from your army have Stealth.", CROWS),
    *(rule(text, name, "core_rule") for name, text in CORE.items()),
]
COSTS = {"Reed Watch": 2, "Fang and Claw": 1, "Striding Host": 1, "Deep Mire": 3, "Black Flock": 1}


def snapshot():
    whole = reading("fen.json", *RECORDS)
    detachments = tuple(
        RawDetachment(
            name=name,
            faction=CROWS if name == "Black Flock" else FEN,
            detachment_points=str(cost),
            force_dispositions=("Hold the Ford",),
            place=whole.datasheets[0].place,
        )
        for name, cost in COSTS.items()
    )
    sources = (whole.sources[0].model_copy(update={"data_version": 100}),)
    changed = {"edition": "11e", "detachments": detachments, "sources": sources}
    return link_snapshot("11e", None, [whole.model_copy(update=changed)])


def one(name, points, *lines):
    """A unit in the app's format. A line that starts with a space is a model's wargear."""
    rows = (f"     ◦{line}" if line.startswith(" ") else f"  • {line}" for line in lines)
    return "\n".join([f"{name} ({points} Points)", *rows, ""])


def hero(name, *lines, points=0):
    return one(name, points, "1x Mud axe", *lines)


def sentries(*lines, count=4, captain=(" 1x Reed gun", " 1x Mud axe"), marks=(), points=50):
    lines = lines or (f" {count}x Reed gun",)
    models = "1x Reed Captain", *captain, f"{count}x Fen Sentry", f" {count}x Mud axe"
    return one("Fen Sentries", points, *marks, *models, *lines)


def army_list(*units, detachments="Reed Watch", size="Strike Force (1,500 Points)", version=100):
    header = (
        f"Night Patrol (100 Points)\n\n{FEN}\n{detachments} (3 Detachment Points)\nHold the Ford\n{size}\n"
    )
    return "\n".join([header, *units, f"Exported with App Version: v2.0.0 (1), Data Version: v{version}\n"])
