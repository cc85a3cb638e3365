"""An invented faction and core rules, as game-datacards JSON."""

import json

from warlex.readers import datacards
from warlex.readers.files import InputFile


def en(text):
    return {"de": "Nicht dieser Text", "en": text}


def named(name, description=None, **fields):
    return {"name": en(name), **({"description": en(description)} if description else {}), **fields}


def profile(name, **fields):
    return named(name, range='18"', attacks="2", skill="3+", strength="4", ap="0", **fields)


HEAD = {"source": "40k-11e", "updated": "2031-03-04T10:20:30.000Z"}
WARDEN = named(
    "Reef Warden",
    factions=["Tidewatch"],
    keywords=[en("Character")],
    stats=[named("Reef Warden", m='6"', t="4", sv="3+", w="5", ld="6+", oc="1")],
    baseSize=en("Lamp Boy: 25mm\nReef Wardens: 40mm"),
    rangedWeapons=[
        {
            "profiles": [profile("Arc gun – Low", keywords=["Assault"])],
            "abilities": [named("Arcing", "It arcs.")],
        },
        {"profiles": [profile("Boathook – Ranged")], "abilities": [named("Arcing", "It arcs.")]},
    ],
    abilities={
        "core": [named("Deadly Demise D3", restriction=en("(Lamp Boy only)"))],
        "faction": [named("Turning Tide")],
        "other": [
            named(
                "Lamplight",
                'While a friendly <k>Tidewatch</k> unit is within 6" of this model, add 1 to its '
                "**Leadership** characteristic.",
                isAura=True,
            )
        ],
        "invul": {"value": "5+", "info": en("*Against ranged attacks only*")},
    },
    composition=[en("**1 Reef Warden**")],
    loadout=en("**This model is equipped with:** arc gun; boathook."),
    wargear=[en("None")],
    leader=en(
        "This model can be attached to the following units:  ■ **NETCASTERS**  *This model must lead a unit.*"
    ),
    points=[{"cost": "70", "models": "1"}, {"cost": "85", "models": "1", "keyword": en("Imperium")}],
)
NETCASTERS = named(
    "Netcasters",
    abilities={
        "special": [named("Support", "This unit can be attached to the following units:\n\n■ **DIVERS**")]
    },
    composition=[en("**1 Netmaster and 4 Netcasters**"), en("OR"), en("▪ 2 Netmasters and 8 Netcasters")],
    loadout=en("**Every model is equipped with:** net; knife."),
    wargear=[
        en(
            "1 Netcaster’s net can be replaced with one of the following: ◦ 1 gaff* ◦ 1 flare  "
            "* That model’s knife cannot be replaced."
        ),
        en("The Netmaster can be equipped with 1 whistle."),
        en("1 Netcaster can be equipped with 1 lantern.*"),
    ],
    points=[{"cost": "90", "models": "10"}, {"cost": "45", "models": "5"}],
    additionalCost={"cost": "10", "afterSelections": 2},
    wargearOptions=[
        {"options": [named("Gaff", cost="5"), named("Flare", cost="0"), named("Gaff", cost="5")]}
    ],
)
FACTION = {
    **HEAD,
    "name": "Tidewatch",
    "datasheets": [WARDEN, NETCASTERS],
    "detachments": [named("Harbour Guard", detachmentPoints=3, forceDisposition=named("Disruption"))],
    "stratagems": [
        named(
            "Undertow",
            cost=1,
            type="",
            turn="either",
            phase=["fight", "shooting"],
            detachment="Harbour Guard",
            effect=en('Move your unit up to 2".'),
            when=en("Fight phase."),
        )
    ],
    "enhancements": [named("Brass Sextant (Upgrade)", "It gleams.", cost="15", detachment="Harbour Guard")],
    "rules": {
        "army": [
            named(
                "Turning Tide",
                rules=[
                    {"order": 10, "type": "image", "text": en("-")},
                    {"order": 2, "type": "accordion", "title": en("Ebb"), "text": en("Units fall back.")},
                    {"order": 3, "type": "quote", "text": en("***Example:** A skiff drifts.*")},
                    {"order": 1, "type": "text", "text": en("Select a tide.")},
                ],
            )
        ],
        "detachment": [
            {"detachment": "Harbour Guard", "rules": [named("Sea Wall", rules=[{"text": en("It stands.")}])]}
        ],
    },
}
SWIMMING = [
    {"type": "text", "text": en("A <b>swimmer</b>can cross water.")},
    {"type": "accordion", "title": en("31.01.01 - Deep Water"), "text": en("It is deep.")},
    {"type": "header", "text": en("Crossing")},
    {"type": "image", "imageUrl": "crossing.png"},
    {"type": "text", "text": en("Unit A crosses.")},
]
WADING = {
    "id": "x",
    "effect": en("It wades."),
    "eligibleIf": en("It is wet."),
    "whileSinking": en("It bails."),
}
CORE = {
    **HEAD,
    "sections": [
        {
            "containers": [
                {"title": en("[SWIMMING]"), "subTitle": en("31.01"), "components": SWIMMING},
                {"title": en("Wading Move"), "subTitle": en("31.02"), "behaviour": WADING},
                {"title": en("Second Wind"), "type": "stratagem", "components": []},
            ]
        }
    ],
}
GLOSSARY = {
    **HEAD,
    "keywords": [
        {"name": "Swimming", "description": "A swimmer can cross water.", "matchType": "exact"},
        {"name": "Buoyant", "description": "It floats.", "matchType": "exact"},
    ],
}
FAQ = {
    **HEAD,
    "updated": "2031-03-05T00:00:00Z",
    "faqs": [
        {"publication": named("Core Rules"), "question": en("Can barges swim?"), "answer": en("No.")},
        {
            "publication": named("Codex Supplement: Space Wolves"),
            "errataHeader": en("Skiff, Keywords"),
            "errataText": en("Add **DAMP**."),
            "targets": [named("Skiff")],
        },
    ],
}


def file(name, value):
    return InputFile(f"cards/{name}.json", json.dumps(value, indent=2, ensure_ascii=False).encode())


def read(**documents):
    return datacards.read([file(name, value) for name, value in (documents or {"faction": FACTION}).items()])
