"""Makes units out of datasheets."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from warlex.model.ir import Node, walk
from warlex.model.ir.equipment.composition import Lineup, ModelCount
from warlex.model.records import ModelRecord
from warlex.play.table.units import Part, Rank, Side, Unit, name_key, with_implied
from warlex.store import Datasheet
from warlex.text.diagnostics import UsageError

MOST_MODELS = 100

N = TypeVar("N", bound=Node)


def muster(
    side: Side,
    sheets: Sequence[Datasheet],
    *,
    models: int | None = None,
    states: Iterable[str] = (),
    wounds_left: int | None = None,
) -> Unit:
    """The unit of the first datasheet, with the others as its leaders."""
    if models is not None and not 1 <= models <= MOST_MODELS:
        raise UsageError(f"a unit has from 1 to {MOST_MODELS} models, not {models}")
    parts = (_part(sheets[0], models, leader=False), *(_part(each, None, leader=True) for each in sheets[1:]))
    return Unit(side, parts, set(with_implied(states)), wounds_left)


def nodes_of(sheet: Datasheet, kind: type[N]) -> Iterator[N]:
    """The nodes of one kind in a datasheet's composition and loadout."""
    for rule in sheet.rules:
        if rule.kind in ("composition", "loadout") and rule.status == "compiled":
            yield from (node for node in walk(rule.ir) if isinstance(node, kind))


def _part(sheet: Datasheet, models: int | None, *, leader: bool) -> Part:
    names = [*(rule.name for rule in sheet.abilities), *(link.name for link in sheet.army_rules or ())]
    return Part(
        sheet.id,
        sheet.name,
        sheet.keywords,
        _ranks(sheet, models) if sheet.models else (),
        sheet.core_abilities or (),
        frozenset(name_key(name) for name in names if name),
        leader,
    )


def _ranks(sheet: Datasheet, models: int | None) -> tuple[Rank, ...]:
    """The commonest models come first, and make up any size that is asked for."""
    lines = sheet.models or ()
    lineup = min(nodes_of(sheet, Lineup), key=lambda each: sum(m.least for m in each.models), default=None)
    least, most = [0] * len(lines), [0] * len(lines)
    entries = lineup.models if lineup else ()
    for entry, index in zip(entries, _lines_of(entries, lines), strict=True):
        least[index] += entry.least
        most[index] += entry.most
    order = sorted(range(len(lines)), key=lambda index: (-most[index], lines[index].wounds or 0))
    sizes = [price.models for price in sheet.prices or () if price.models]
    missing = (models or sum(least) or min(sizes, default=1)) - sum(least)
    for index in order:
        change = max(missing, -least[index])
        least[index] += change
        missing -= change
    return tuple(Rank(lines[index], least[index]) for index in order if least[index])


def _lines_of(entries: Sequence[ModelCount], lines: Sequence[ModelRecord]) -> list[int]:
    """For each entry, the stat line whose name is most like its own.

    An entry that is like none takes a line that no entry is like, such as "other models".
    """
    names = [_words(line.name) for line in lines]

    def likest(words: set[str]) -> int | None:
        like = (index for index, name in enumerate(names) if name & words)
        return max(like, key=lambda index: (len(names[index] & words), -len(names[index])), default=None)

    found = [likest(_words(entry.name)) for entry in entries]
    other = next((index for index in range(len(lines)) if index not in found), 0)
    return [other if index is None else index for index in found]


def _words(name: str) -> set[str]:
    return {name_key(word) for word in name.split()}
