"""Stat lines."""

from collections.abc import Callable
from dataclasses import dataclass

from rapidfuzz import fuzz

from warlex.link.cells import Cells
from warlex.link.findings import Findings, listed
from warlex.link.saves import read_saves
from warlex.link.source_records import SourceRecord, cluster, first, grouped, places
from warlex.link.spelling import name_key
from warlex.model.base import Place
from warlex.model.raw import RawModel
from warlex.model.records import InvulnerableSave, ModelRecord

_STATS = ("move", "toughness", "save", "wounds", "leadership", "oc")

KeepFootnote = Callable[[str, SourceRecord[RawModel]], str]


@dataclass(frozen=True)
class _Line:
    """One source's stat line, typed."""

    name: str | None
    stats: tuple[int | None, ...]
    saves: tuple[InvulnerableSave, ...] | None
    base_size: str | None
    printed: dict[str, str]
    place: Place


def merge_models(
    source_records: list[SourceRecord[RawModel]], unit: str, findings: Findings, keep_footnote: KeepFootnote
) -> tuple[ModelRecord, ...]:
    """The stat lines of the datasheet named `unit`, which also names a line that has no name."""
    lines = []
    for origin, shown in grouped(source_records, lambda source_record: source_record.origin).items():
        # A footnote speaks of the stat lines of its own source.
        names = [source_record.raw.name or unit for source_record in shown]
        lines += [
            SourceRecord(_read(source_record, name, names, findings.part(name), keep_footnote), origin)
            for source_record, name in zip(shown, names, strict=True)
        ]
    models = cluster(lines, lambda line: (name_key(line.name or unit), line.stats), _similarity)
    return tuple(_merge(model, unit, findings) for model in models)


def _read(
    source_record: SourceRecord[RawModel],
    name: str,
    names: list[str],
    findings: Findings,
    keep_footnote: KeepFootnote,
) -> _Line:
    raw = source_record.raw
    cells = Cells(findings, raw.place)
    stats = tuple(cells.number(stat, getattr(raw, stat)) for stat in _STATS)
    boxes = [
        read_saves(box, name, names, cells, lambda note: keep_footnote(note, source_record))
        for box in raw.invulnerable or ()
    ]
    saves = tuple(dict.fromkeys(save for box in boxes for save in box or ()))
    known = None if raw.invulnerable is None or None in boxes else saves
    return _Line(raw.name, stats, known, raw.base_size, cells.printed, raw.place)


def _similarity(one: _Line, other: _Line) -> float:
    names = fuzz.ratio(name_key(one.name or ""), name_key(other.name or "")) / 100
    return names + sum(a == b for a, b in zip(one.stats, other.stats, strict=True)) / len(_STATS)


def _merge(model: list[SourceRecord[_Line]], unit: str, findings: Findings) -> ModelRecord:
    lines = [source_record.raw for source_record in model]
    name = first(line.name for line in lines) or unit
    findings = findings.part(name)
    stats = {
        stat: findings.pick(stat, [(line.stats[column], line.place) for line in lines])
        for column, stat in enumerate(_STATS)
    }
    saves = findings.pick(
        "invulnerable saves", [(line.saves, line.place) for line in lines], key=_show_saves, show=_show_saves
    )
    return ModelRecord(
        name=name,
        **stats,
        invulnerable_saves=saves,
        base_size=first(line.base_size for line in lines),
        printed=lines[0].printed,
        provenance=places(model),
    )


def _show_saves(saves: tuple[InvulnerableSave, ...]) -> str:
    return listed(
        f"{save.value}+{'*' * save.conditional}" + (f" against {save.against}" if save.against else "")
        for save in saves
    )
