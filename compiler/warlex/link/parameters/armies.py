"""Reads the limits on an army from the core rules on mustering one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from warlex.link.parameters.statements import reading
from warlex.lower.parameters.armies import ArmyLimit
from warlex.model.parameters import PARAMETER_NAMES
from warlex.model.records import RuleRecord
from warlex.text.sentences import split_sentences

Span = tuple[int, int]


@dataclass(frozen=True)
class _Found:
    limit: ArmyLimit
    rule: RuleRecord
    span: Span


def army_parameters(rules: Sequence[RuleRecord]) -> Iterator[tuple[str, Any, RuleRecord, Span]]:
    """Each name and value, with its rule and sentence. A limit for all battle sizes is given for each."""
    found = [
        _Found(limit, rule, span)
        for rule in rules
        if rule.kind == "core_rule"
        for limit, span in read_army_limits(rule.name, rule.wordings[0].text)
    ]
    sizes = list(dict.fromkeys(each.limit.size for each in found if each.limit.name == "points"))
    for each in found:
        limit = each.limit
        if f"army.{limit.name}" in PARAMETER_NAMES:
            yield f"army.{limit.name}", limit.most, each.rule, each.span
            continue
        for size in [limit.size] if limit.size else sizes:
            value = _value(replace(limit, size=size), [other.limit for other in found])
            if value is not None and f"{size}.{limit.name}" in PARAMETER_NAMES:
                yield f"{size}.{limit.name}", value, each.rule, each.span


def _value(limit: ArmyLimit, limits: list[ArmyLimit]) -> Any:
    if not limit.keywords:
        return limit.most
    usual = [
        other.most for other in limits if other.name == "unit_copies" and other.size in (limit.size, None)
    ]
    if limit.is_multiple and not usual:
        return None
    return {"keywords": list(limit.keywords), "most": limit.most * (usual[0] if limit.is_multiple else 1)}


def read_army_limits(heading: str | None, text: str) -> Iterator[tuple[ArmyLimit, Span]]:
    if not reading("start_mustering_heading", heading or ""):
        return
    start, size = 0, None
    columns: list[str | None] = []
    for line in text.split("\n"):
        if not line.startswith("|"):
            size, columns = reading("start_battle_size", line), []
            yield from _sentences(line, start)
        elif cells := [cell.strip() for cell in line.strip("| ").split("|")]:
            yield from ((limit, (start, start + len(line))) for limit in _row(cells, size, columns))
            columns = columns or [reading("start_column", cell) for cell in cells[1:]]
        start += len(line) + 1


def _row(cells: list[str], size: str | None, columns: list[str | None]) -> Iterator[ArmyLimit]:
    """A row is one battle size under the table's columns, or one figure of the size above the table."""
    if own_size := reading("start_battle_size", cells[0]):
        size = own_size
    else:
        columns = [reading("start_column", cells[0])]
    if size and len(columns) == len(cells) - 1:
        for name, cell in zip(columns, cells[1:], strict=True):
            if name and (figure := reading("start_figure", cell)) is not None:
                yield ArmyLimit(name, figure, size)


def _sentences(line: str, start: int) -> Iterator[tuple[ArmyLimit, Span]]:
    text = line.lstrip("-* ")
    start += len(line) - len(text)
    for sentence in split_sentences(text):
        span = start + sentence.start, start + sentence.start + len(sentence.text)
        yield from ((limit, span) for limit in reading("start_army_limits", sentence.text) or ())
