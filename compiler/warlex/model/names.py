"""The names that a rule's text can use."""

from dataclasses import dataclass

CORE_KEYWORDS = frozenset(
    {
        "AIRCRAFT", "BATTLELINE", "BEAST", "CHAOS", "CHARACTER", "DAEMON", "DEDICATED TRANSPORT", "EPIC HERO",
        "EXPLOSIVES", "FLY", "FORTIFICATION", "FRAME", "GRENADES", "IMPERIUM", "INFANTRY", "JUMP PACK",
        "MOBILE", "MONSTER", "MOUNTED", "PSYKER", "SMOKE", "SWARM", "TERMINATOR", "TITANIC", "TOWERING",
        "TRANSPORT", "VEHICLE", "WALKER",
    }
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Names:
    """The names of one datasheet, faction or snapshot. What is not found here is sought in `parent`.

    The tokeniser indexes each instance once, so share one among the rules that it serves.
    """

    keywords: frozenset[str] = frozenset()
    weapons: frozenset[str] = frozenset()
    # Datasheets and their models.
    units: frozenset[str] = frozenset()
    # Abilities, army rules, detachment rules and enhancements.
    abilities: frozenset[str] = frozenset()
    stratagems: frozenset[str] = frozenset()
    # The texts of army and detachment rules, which introduce states and resources such as Pain tokens.
    definitions: frozenset[str] = frozenset()
    # The keywords of each datasheet, with a tab between each two.
    keyword_sets: frozenset[str] = frozenset()
    parent: "Names | None" = None
