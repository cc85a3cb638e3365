"""A compiled corpus: its snapshots, and ways to ask all of them at once."""

import hashlib
import os
import secrets
from collections import deque
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self
from weakref import WeakValueDictionary

from warlex.model.base import RuleKind
from warlex.model.factions import faction_name
from warlex.model.records import SnapshotRecord
from warlex.store.database import Database
from warlex.store.errors import CorpusError, UnknownNameError
from warlex.store.lookup import find
from warlex.store.objects import Datasheet, Entry, Hit, Reduced, Snapshot
from warlex.store.origin import credit_for
from warlex.store.tables import DIAGNOSTICS, SNAPSHOT_PARTS
from warlex.text.diagnostics import Diagnostic
from warlex.text.memory import collector_paused

# The open corpora of this process by token, so that an unpickled object joins the corpus that it came from.
_OPEN: WeakValueDictionary[str, "Corpus"] = WeakValueDictionary()
# A worker keeps the last few open from one task to the next.
_UNPICKLED: deque["Corpus"] = deque(maxlen=4)


class Corpus:
    """An open corpus. It can be used in a `with` statement, or left to close when it is collected.

    Threads can share it and all that it gives, and these can be pickled to other processes.
    """

    def __init__(self, location: Path) -> None:
        self._database = Database(location)
        self.database = self._database.path
        self.path = self.database.parent
        # Whole snapshots are large. Two are enough for a diff, however many there are.
        self._cached_record = lru_cache(maxsize=2)(self._read_record)
        rows = self._database.query("SELECT id, edition, date FROM snapshots ORDER BY edition, date, id")
        # Oldest first, by edition and then by date. An undated snapshot is its edition's oldest.
        self.snapshots = tuple(
            Snapshot(self._database, id, edition, date, self) for id, edition, date in rows
        )
        self._token = secrets.token_hex()

    def snapshot(self, name: str | None = None) -> Snapshot:
        """A snapshot by its id, an edition's newest by `10e` or `11e`, or with no name the newest of all."""
        for snapshot in reversed(self.snapshots):
            if name is None or name.strip().lower() in (snapshot.id, snapshot.edition):
                return snapshot
        ids = [snapshot.id for snapshot in self.snapshots]
        wanted = "snapshot" if name is None else f"snapshot {name!r}"
        raise UnknownNameError(f"no {wanted} in {self.path}; it has {', '.join(ids) or 'none'}", ids)

    def datasheet(self, name: str, *, snapshot: str | None = None) -> Datasheet:
        """A datasheet from the given snapshot, or else from the newest that has one of that name."""
        pools = (each.datasheets for each in self._newest_first(snapshot))
        return find(name, pools, "datasheet", self._title(snapshot))

    def find(self, name: str, *, kind: str | None = None, snapshot: str | None = None) -> Entry:
        """A datasheet, else a detachment, a parameter or a rule, from the newest snapshot that has one.

        Failing those it is a term. `kind` is one of these five words or a kind of rule, and `snapshot` limits
        the search to one.
        """
        kinds, snapshots = [kind] if kind else [None, "term"], self._newest_first(snapshot)
        pools = (pool for wanted in kinds for each in snapshots for pool in each.pools(wanted))
        what = kind.replace("_", " ") if kind else "datasheet, detachment, parameter or rule"
        return find(name, pools, what, self._title(snapshot))

    def search(
        self,
        query: str,
        *,
        snapshot: str | None = None,
        faction: str | None = None,
        kind: RuleKind | None = None,
        limit: int | None = 20,
    ) -> tuple[Hit, ...]:
        """What `Snapshot.search` finds in the newest snapshot where it finds anything."""
        snapshots = self._newest_first(snapshot)
        if faction is not None:
            pools = (each.factions for each in snapshots)
            faction = find(faction_name(faction), pools, "faction", self._title(snapshot)).name
            snapshots = [each for each in snapshots if faction in map(str, each.factions)]
        found = (each.search(query, faction=faction, kind=kind, limit=limit) for each in snapshots)
        return next(filter(None, found), ())

    @cached_property
    def has_text(self) -> bool:
        """False if the corpus was compiled without the rules' text."""
        return bool(self._database.query("SELECT has_text FROM corpus")[0][0])

    @property
    def credit(self) -> str:
        """The line that names whose data this is."""
        return credit_for(source.format for snapshot in self.snapshots for source in snapshot.sources)

    @property
    def warlex_version(self) -> str | None:
        """The version of warlex that compiled it. The first release did not record it."""
        if not self._database.has_column("corpus", "warlex_version"):
            return None
        return str(self._database.query("SELECT warlex_version FROM corpus")[0][0])

    @property
    def meaning_version(self) -> int:
        """Meaning hashes can be compared only between corpora that have the same one."""
        if not self._database.has_column("corpus", "meaning_version"):
            return 1
        return int(self._database.query("SELECT meaning_version FROM corpus")[0][0])

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """Those that belong to no snapshot, such as the refusal of a file."""
        return self._database.records(DIAGNOSTICS, "snapshot IS NULL")

    def query(self, sql: str, *values: object) -> list[Any]:
        """The rows of a read-only SQL query, as tuples. A faulty query raises sqlite3.Error."""
        return self._database.execute(sql, *values)

    def checked_query(self, sql: str, *values: object) -> list[Any]:
        """The same for a query that is known to be right, so that a failure is a CorpusError."""
        return self._database.query(sql, *values)

    def read_record(self, snapshot: Snapshot, without: frozenset[str] = frozenset()) -> SnapshotRecord:
        """What `Snapshot.record` and `Snapshot.record_without` give."""
        return self._cached_record(snapshot, without)

    def close(self) -> None:
        if _OPEN.get(self._token) is self:
            del _OPEN[self._token]
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Corpus {self.path}>"

    def __reduce__(self) -> Reduced:
        reference = self._token, self._database.absolute_path, self._fingerprint
        if self._database.is_open:
            _OPEN.setdefault(self._token, self)
        return _unpickle, reference

    @cached_property
    def _fingerprint(self) -> str:
        """The same for two compiles of the same inputs."""
        sources = self._database.query("SELECT snapshot, sha256 FROM sources ORDER BY snapshot, sha256")
        # Amendments are no sources, but they are among the files.
        sources += self._database.query("SELECT sha256 FROM files ORDER BY sha256")
        return hashlib.sha256(
            repr((self._database.query("SELECT * FROM corpus"), sources)).encode()
        ).hexdigest()

    def _newest_first(self, only: str | None) -> list[Snapshot]:
        return list(reversed(self.snapshots)) if only is None else [self.snapshot(only)]

    def _title(self, only: str | None) -> str:
        return "the corpus" if only is None else self.snapshot(only).id

    @collector_paused()
    def _read_record(self, snapshot: Snapshot, without: frozenset[str]) -> SnapshotRecord:
        parts: dict[str, Any] = {
            part: self._database.records(table, "snapshot = ?", snapshot.id, without=without)
            for part, table in SNAPSHOT_PARTS.items()
        }
        # The parts are valid already, and a validator for the whole is slow to build.
        return SnapshotRecord.model_construct(
            id=snapshot.id, edition=snapshot.edition, date=snapshot.date, **parts
        )


def _unpickle(token: str, path: Path, fingerprint: str) -> Corpus:
    if (corpus := _OPEN.get(token)) is not None:
        return corpus
    corpus = Corpus(path)
    if corpus._fingerprint != fingerprint:
        raise CorpusError(f"{path}: the corpus was compiled anew after this object was taken from it")
    corpus._token = token
    _UNPICKLED.append(corpus)
    return _OPEN.setdefault(token, corpus)


def load_corpus(path: str | os.PathLike[str] = "output") -> Corpus:
    """Opens what `warlex compile` wrote, given its folder or its corpus.sqlite.

    Raises CorpusError if there is none, or it is damaged, or its format is newer than this release's.
    """
    return Corpus(Path(path))
