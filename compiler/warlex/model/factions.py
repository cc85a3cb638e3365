"""One name for each faction: Wahapedia's."""

from collections.abc import Iterable

from warlex.text.normalise import fold

# By the ids of Wahapedia's export.
FACTION_CODES = {
    "AS": "Adepta Sororitas",
    "AC": "Adeptus Custodes",
    "AdM": "Adeptus Mechanicus",
    "TL": "Adeptus Titanicus",
    "AE": "Aeldari",
    "AM": "Astra Militarum",
    "CD": "Chaos Daemons",
    "QT": "Chaos Knights",
    "CSM": "Chaos Space Marines",
    "DG": "Death Guard",
    "DRU": "Drukhari",
    "EC": "Emperor’s Children",
    "GC": "Genestealer Cults",
    "GK": "Grey Knights",
    "AoI": "Imperial Agents",
    "QI": "Imperial Knights",
    "LoV": "Leagues of Votann",
    "NEC": "Necrons",
    "ORK": "Orks",
    "SM": "Space Marines",
    "TS": "Thousand Sons",
    "TYR": "Tyranids",
    "TAU": "T’au Empire",
    "UN": "Unaligned Forces",
    "UA": "Unbound Adversaries",
    "WE": "World Eaters",
}
FACTIONS = tuple(FACTION_CODES.values())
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
    "Chaos Titan Legions": "Adeptus Titanicus",
    "Heretic Astartes": "Chaos Space Marines",
    "Legiones Daemonica": "Chaos Daemons",
    "Titan Legions": "Adeptus Titanicus",
    **dict.fromkeys(CHAPTERS, "Space Marines"),
}
_BY_SPELLING = {fold(name): name for name in FACTIONS} | {fold(a): name for a, name in _ALIASES.items()}


def faction_name(spelling: str) -> str:
    """Wahapedia's name for a faction. One that is not in the table keeps its spelling."""
    return _BY_SPELLING.get(fold(spelling), spelling)


def chapter_name(keywords: Iterable[str]) -> str | None:
    """The Space Marine chapter that some faction keywords name, if they name exactly one."""
    spellings = {fold(keyword) for keyword in keywords}
    chapters = [chapter for chapter in CHAPTERS if fold(chapter) in spellings]
    return chapters[0] if len(chapters) == 1 else None
