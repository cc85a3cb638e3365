"""The SQLite corpus, and the typed API that reads it. `warlex.store.writer` writes it."""

from warlex.store.corpus import Corpus, load_corpus
from warlex.store.eligibility.attachments import LeaderPair
from warlex.store.errors import (
    AmbiguousNameError,
    CorpusError,
    NameLookupError,
    NoCorpusError,
    UnknownNameError,
)
from warlex.store.objects import (
    Datasheet,
    Detachment,
    Entry,
    Faction,
    Hit,
    Link,
    Parameter,
    Rule,
    Snapshot,
    Term,
    TermUse,
    Weapon,
)
from warlex.store.origin import CREDIT, credit_for
from warlex.store.tables import DATABASE, MANIFEST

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
    "LeaderPair",
    "Link",
    "NameLookupError",
    "NoCorpusError",
    "Parameter",
    "Rule",
    "Snapshot",
    "Term",
    "TermUse",
    "UnknownNameError",
    "Weapon",
    "credit_for",
    "load_corpus",
]
