"""The objects of the API: a snapshot, its factions, and their datasheets, weapons, rules and detachments.

None means unknown, and an empty tuple that there are none. Each is pickled as a reference to its corpus.
An object leads back to what holds it, so a module imports those above it for their types alone.
"""

from warlex.store.objects.entry import Entry, Link, Reduced
from warlex.store.objects.owners import Datasheet, Detachment
from warlex.store.objects.rule import Parameter, Rule
from warlex.store.objects.snapshot import Faction, Hit, Snapshot
from warlex.store.objects.term import Term, TermUse
from warlex.store.objects.weapon import Weapon

__all__ = [
    "Datasheet",
    "Detachment",
    "Entry",
    "Faction",
    "Hit",
    "Link",
    "Parameter",
    "Reduced",
    "Rule",
    "Snapshot",
    "Term",
    "TermUse",
    "Weapon",
]
