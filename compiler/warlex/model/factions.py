"""One name for each faction: Wahapedia's."""

from warlex.text.normalise import fold

FACTIONS = (
    "Adepta Sororitas",
    "Adeptus Custodes",
    "Adeptus Mechanicus",
    "Adeptus Titanicus",
    "Aeldari",
    "Astra Militarum",
    "Chaos Daemons",
    "Chaos Knights",
    "Chaos Space Marines",
    "Death Guard",
    "Drukhari",
    "Emperor’s Children",
    "Genestealer Cults",
    "Grey Knights",
    "Imperial Agents",
    "Imperial Knights",
    "Leagues of Votann",
    "Necrons",
    "Orks",
    "Space Marines",
    "Thousand Sons",
    "Tyranids",
    "T’au Empire",
    "Unaligned Forces",
    "Unbound Adversaries",
    "World Eaters",
)
# The chapters with datasheets of their own. They are subfactions of Space Marines.
CHAPTERS = (
    "Black Templars",
    "Blood Angels",
    "Blood Ravens",
    "Dark Angels",
    "Deathwatch",
    "Imperial Fists",
    "Iron Hands",
    "Raven Guard",
    "Salamanders",
    "Space Wolves",
    "Ultramarines",
    "White Scars",
)
_ALIASES = {
    "Adeptus Astartes": "Space Marines",
    "Agents of the Imperium": "Imperial Agents",
    "Asuryani": "Aeldari",
    "Heretic Astartes": "Chaos Space Marines",
    "Legiones Daemonica": "Chaos Daemons",
    "Titan Legions": "Adeptus Titanicus",
    **dict.fromkeys(CHAPTERS, "Space Marines"),
}
_BY_SPELLING = {fold(name): name for name in FACTIONS} | {fold(a): name for a, name in _ALIASES.items()}


def faction_name(spelling: str) -> str:
    """Wahapedia's name for a faction. One that is not in the table keeps its spelling."""
    return _BY_SPELLING.get(fold(spelling), spelling)
