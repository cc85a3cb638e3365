"""The names that need no corpus: those of the core rules, and the factions' own keywords."""

from warlex.model.factions import CHAPTERS, FACTIONS
from warlex.model.names import CORE_KEYWORDS as CORE_KEYWORDS
from warlex.model.names import Names

FACTION_KEYWORDS = frozenset(
    {"ADEPTUS ASTARTES", "AGENTS OF THE IMPERIUM", "ASURYANI", "HERETIC ASTARTES", "LEGIONES DAEMONICA"}
    | {name.upper() for name in (*FACTIONS, *CHAPTERS)}
)
_CORE_STRATAGEMS = frozenset(
    {
        "Command Re-roll", "Counter-offensive", "Counteroffensive", "Crushing Impact", "Epic Challenge",
        "Explosives", "Fire Overwatch", "Go to Ground", "Grenade", "Heroic Intervention", "Insane Bravery",
        "Rapid Ingress", "Smokescreen", "Tank Shock",
    }
)  # fmt: skip

KNOWN = Names(keywords=CORE_KEYWORDS | FACTION_KEYWORDS, stratagems=_CORE_STRATAGEMS)


GAME_WORDS = frozenset(
    {
        "stealth",
        "bodyguard",
        "leader",
        "scout",
        "scouts",
        "support",
        "infiltrator",
        "infiltrators",
        "assault",
        "heavy",
        "command",
    }
)
