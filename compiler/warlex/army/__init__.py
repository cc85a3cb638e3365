"""Army lists: reads one, prices it and checks it against a snapshot."""

import os

from warlex.army.attacks import army_setups, army_situation, unit_setup
from warlex.army.changes import diff_army
from warlex.army.findings import Finding
from warlex.army.formats import open_list
from warlex.army.result import Army, ArmyUnit, Carried, ModelGroup
from warlex.army.stages import check_list, likely_snapshot
from warlex.army.versions import allowing_for_updates
from warlex.store import Corpus, Snapshot, load_corpus

__all__ = [
    "Army",
    "ArmyUnit",
    "Carried",
    "Finding",
    "ModelGroup",
    "army_setups",
    "army_situation",
    "diff_army",
    "load_army",
    "unit_setup",
]


def load_army(
    path: str | os.PathLike[str],
    corpus: Corpus | Snapshot | str | os.PathLike[str] = "output",
    *,
    snapshot: str | None = None,
) -> Army:
    """Reads the list in a file, or with `-` on standard input, and prices and checks it.

    `corpus` is a snapshot, a corpus or its folder. Unless `snapshot` names one, the newest of the list's
    edition is used. Raises InputError if the file is no army list that can be read.
    """
    written = open_list(path)
    if not isinstance(corpus, Corpus | Snapshot):
        corpus = load_corpus(corpus)
    if isinstance(corpus, Corpus):
        corpus = corpus.snapshot(snapshot) if snapshot else likely_snapshot(written, corpus)
    return allowing_for_updates(check_list(written, corpus), written)
