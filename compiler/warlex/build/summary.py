"""What a compile did, and the few lines that say so."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from warlex.build.inputs import printable
from warlex.link.source_records import grouped
from warlex.model.base import Format
from warlex.model.records import SnapshotRecord
from warlex.report.wording import counted
from warlex.store.origin import credit_for, data_version_of
from warlex.text.diagnostics import Diagnostic, WarlexError
from warlex.text.normalise import one_line

_FORMATS: dict[Format, str] = {
    "export": "export table",
    "json": "JSON file",
    "html": "HTML page",
    "text": "text page",
}
_ENCODING_NOTES = ("not_utf8", "garbled_text")
# As many as an export has tables.
_MOST_PATHS = 22
_OUTPUTS = "corpus.sqlite, json/, schema/, manifest.json and reports/index.html"
_SAMPLE = (
    "This is warlex's invented sample, since there were no other inputs.\n"
    "For the real game, run `warlex fetch` (or `make fetch` in a checkout), or put saved pages, an export\n"
    "or game-datacards JSON in raw/, and compile again."
)


class NothingToCompile(WarlexError):
    """No input was usable, so the output was left as it was. `refused` says why, file by file."""

    def __init__(self, refused: list[Diagnostic], otherwise: str) -> None:
        super().__init__("; ".join(map(refusal, refused)) or otherwise)
        self.refused = refused

    def __reduce__(self) -> tuple[type[Self], tuple[list[Diagnostic], str]]:
        return type(self), (self.refused, str(self))


@dataclass(frozen=True)
class SnapshotCounts:
    id: str
    files: Counter[Format]
    datasheets: int
    # The rules, by the status of their best source's wording.
    rules: Counter[str]
    data_version: int | None = None


@dataclass
class Summary:
    """The outcome of a compile that wrote a corpus."""

    out: Path
    only_sample: bool = False
    snapshots: list[SnapshotCounts] = field(default_factory=list)
    # One `error` diagnostic for each input that was rejected.
    refused: list[Diagnostic] = field(default_factory=list)
    # How many warnings there were of each code.
    warnings: Counter[str] = field(default_factory=Counter)
    # What holds for a whole snapshot, such as what its sources do not show.
    notes: list[str] = field(default_factory=list)
    # The output was already that of these inputs, and was left alone.
    unchanged: bool = False

    def add(self, snapshot: SnapshotRecord) -> None:
        files = Counter(source.format for source in snapshot.sources)
        rules: Counter[str] = Counter(rule.source_wording.status for rule in snapshot.rules)
        self.snapshots.append(
            SnapshotCounts(
                snapshot.id, files, len(snapshot.datasheets), rules, data_version_of(snapshot.sources)
            )
        )
        self.snapshots.sort(key=lambda counts: counts.id)
        self.refused += [found for found in snapshot.diagnostics if found.severity == "error"]
        self.add_warnings(snapshot.diagnostics)
        if amended := sum(rule.wordings[0].amendment is not None for rule in snapshot.rules):
            self.notes.append(f"{snapshot.id}: {counted(amended, 'rule')} amended")
        self.notes += [
            f"{snapshot.id}: {d.message}" for d in snapshot.diagnostics if d.code == "unknown_fields"
        ]
        encodings = grouped(
            (d for d in snapshot.diagnostics if d.code in _ENCODING_NOTES), lambda d: d.message
        )
        self.notes += [f"{_some_paths(found)}: {message}" for message, found in encodings.items()]

    def include(self, other: "Summary") -> None:
        self.snapshots = sorted(self.snapshots + other.snapshots, key=lambda counts: counts.id)
        self.refused += other.refused
        self.warnings += other.warnings
        self.notes = list(dict.fromkeys(self.notes + other.notes))

    def add_warnings(self, diagnostics: Iterable[Diagnostic]) -> None:
        """Those about amendments are printed whole, since the user can mend them."""
        for found in diagnostics:
            if found.severity == "warning":
                self.warnings[found.code] += 1
                note = one_line(
                    f"{':'.join(map(str, filter(None, (found.path, found.line))))}: {found.message}"
                )
                if found.code.startswith("amendment_") and note not in self.notes:
                    self.notes.append(note)

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        width = max((len(counts.id) for counts in self.snapshots), default=0)
        for counts in self.snapshots:
            files = ", ".join(
                counted(counts.files[key], name) for key, name in _FORMATS.items() if counts.files[key]
            )
            app = "" if counts.data_version is None else f" (the app's data version {counts.data_version})"
            yield f"{counts.id:{width}}  read {files}: {counted(counts.datasheets, 'datasheet')}{app}"
            yield f"{'':{width}}  {_coverage(counts.rules)}"
        yield from ("", *self.notes) if self.notes else ()
        if self.warnings:
            yield f"\n{counted(self.warnings.total(), 'warning')} (the whole list is the view v_diagnostics):"
            for code, count in sorted(self.warnings.items(), key=lambda pair: (-pair[1], pair[0])):
                yield f"{count:7,}  {code}"
        if self.refused:
            yield f"\nRefused {counted(len(self.refused), 'input')}; the rest is compiled."
        out = printable(str(self.out))
        yield (
            f"\nNothing has changed, so {out} is left as it is."
            if self.unchanged
            else f"\nWrote {out}: {_OUTPUTS}."
        )
        yield from (_SAMPLE,) if self.only_sample else ()
        yield credit_for(format for counts in self.snapshots for format in counts.files)


def refusal(error: Diagnostic) -> str:
    """The one line that names a refused file and the cause."""
    named = error.path is None or error.message.startswith(error.path)
    return error.message if named else f"{error.path}: {error.message}"


def _some_paths(diagnostics: list[Diagnostic]) -> str:
    paths = ", ".join(found.path or "" for found in diagnostics[:_MOST_PATHS])
    return f"{paths} and {len(diagnostics) - _MOST_PATHS} more" if len(diagnostics) > _MOST_PATHS else paths


def _coverage(rules: Counter[str]) -> str:
    total = rules.total() - rules["reference"]
    parts = [f"{rules['compiled']:,} of {counted(total, 'rule')} compiled"]
    if total:
        # Rounded down, so that only all of them is 100%.
        parts[0] += f" ({1000 * rules['compiled'] // total / 10}%)"
    labels = {"partial": "partial", "unparsed": "unparsed", "reference": "kept for reference"}
    return ", ".join(
        parts + [f"{rules[status]:,} {label}" for status, label in labels.items() if rules[status]]
    )
