"""Lowers tables.lark."""

from typing import Literal, NamedTuple

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import Effects, Passages, Per, Results
from warlex.lower.prose.orders import roll_dice
from warlex.lower.syntax import (
    Amount,
    BattleSize,
    ByPhase,
    Clause,
    Condition,
    Count,
    During,
    FromTable,
    Group,
    Lookup,
    LookupRow,
    Passage,
    PhaseList,
    Phrase,
    RollDice,
    RowsBelow,
    Sentence,
    Table,
    TableRow,
    Thing,
    Timing,
)
from warlex.model.ir.vocabulary import BattleSizeName, Phase
from warlex.model.values import Dice

_ROUNDS = 5


class Cell(NamedTuple):
    """A number in a table: "up to 3 units"."""

    up_to: bool
    amount: Amount
    counted: Phrase | None


def with_table(sentence: Sentence, table: Table) -> tuple[Clause | Table, ...]:
    last = sentence[-1]
    require(not last.items, "a list ends its sentence")
    if last.inner and isinstance(last.inner[-1], RollDice) and not last.effects and table.rows[0].passage:
        # The rows straight after a roll are its results.
        sentence = (*sentence[:-1], last.but(effects=(RowsBelow(),)))
    return (*sentence, table)


def table_for(owners: Condition, table: Table) -> tuple[Table]:
    return (amend(table, owners=owners),)


def header_cell(*parts: str | Dice) -> str:
    label = " ".join(map(str, parts))
    require(label.isupper() or label.istitle(), "the header of a table is in capitals")
    return label


def table_header(*labels: str) -> int:
    """How many columns there are."""
    require(labels[0].lower() not in ("incursion", "strike force", "onslaught"), "that is a row")
    return len(labels)


def table_of(columns: int | None, *rows: TableRow) -> Table:
    require(columns in (None, 2), "the table has more than two columns")
    sorts = {(type(row.condition), row.passage is None, row.up_to, row.of_models) for row in rows}
    require(len(sorts) == 1, "the rows of the table are not of one sort")
    keys = {(row.condition, row.lowest, row.highest) for row in rows}
    require(len(keys) == len(rows), "two rows of the table have the same key")
    require(not isinstance(rows[0].condition, BattleSize) or len(rows) == 3, "a battle size is missing")
    return Table(rows=rows)


def row_of(key: Condition | Results | TableRow, value: Cell | Passage) -> TableRow:
    if isinstance(key, Results):
        row = TableRow(lowest=key.lowest, highest=key.highest)
    else:
        row = key if isinstance(key, TableRow) else TableRow(condition=key)
    if isinstance(value, Passage):
        return amend(row, passage=value)
    return amend(row, amount=value.amount, up_to=value.up_to, counted=value.counted)


def battle_of_size(size: BattleSizeName) -> BattleSize:
    return BattleSize(size=size)


def in_round(number: int, onwards: bool | None) -> During:
    require(0 < number <= _ROUNDS, "a battle has no such round")
    return During(timing=Timing(period="battle_round", ordinal=number, onwards=bool(onwards)))


def so_many_models(number: int) -> TableRow:
    return TableRow(lowest=number, highest=number, of_models=True)


def cell_of(up_to: bool | None, amount: Amount, counted: Phrase | None) -> Cell:
    return Cell(bool(up_to), amount, counted)


def keyed_by(name: Literal["battle_size", "battle_round"]) -> FromTable:
    return FromTable(by=name)


def keyed_by_amount(key: Amount) -> FromTable:
    return FromTable(key=key)


def keyed_by_count(things: Thing) -> FromTable:
    return FromTable(key=Count(things=things))


def as_many_as_listed(things: Phrase | Group, amount: FromTable) -> Phrase:
    if not isinstance(things, Phrase) or not things.plural:
        raise MisfitError("‘a number of’ needs a plural")
    return amend(things, quantifier="exactly", count=amount, bare=False)


def listed_amount(amount: FromTable | None) -> FromTable:
    return amend(amount or FromTable())


def roll_on_table(rolled: RollDice, per: Per | None) -> Clause:
    (roll,) = roll_dice(rolled, per, None)
    return Clause(inner=(roll,), effects=(RowsBelow(),))


def gains_by_table(beneficiary: Thing, keyed: FromTable, cumulative: bool | None) -> Clause:
    return Clause(effects=(RowsBelow(keyed=keyed, beneficiary=beneficiary, cumulative=bool(cumulative)),))


def lookup_row(amount: Amount, condition: Condition) -> LookupRow:
    return LookupRow(condition=condition, amount=amount)


def lookup_of(*rows: LookupRow) -> Lookup:
    return Lookup(rows=rows)


def by_phase() -> Effects:
    return (ByPhase(),)


def phase_list(state: str, phases: tuple[Phase, ...], passages: Passages) -> PhaseList:
    return PhaseList(phases=phases, state=state, passages=passages)


def phase_title(*phases: Phase) -> PhaseList:
    return PhaseList(phases=phases)
