"""The SQLite corpus, and the typed API that reads it. `warlex.store.writer` writes it."""

from warlex.store.corpus import Corpus, load_corpus
from warlex.store.entries import Datasheet, Detachment, Parameter, Rule, Weapon
from warlex.store.entry import Entry, Link
from warlex.store.errors import (
    AmbiguousNameError,
    CorpusError,
    NameLookupError,
    NoCorpusError,
    UnknownNameError,
)
from warlex.store.search import Hit
from warlex.store.snapshot import Faction, Snapshot
from warlex.store.tables import CREDIT, DATABASE, MANIFEST

__all__ = [
    "CREDIT",
    "DATABASE",
    "MANIFEST",
    "AmbiguousNameError",
    "Corpus",
    "CorpusError",
    "Datasheet",
    "Detachment",
    "Entry",
    "Faction",
    "Hit",
    "Link",
    "NameLookupError",
    "NoCorpusError",
    "Parameter",
    "Rule",
    "Snapshot",
    "UnknownNameError",
    "Weapon",
    "load_corpus",
]
