"""Puts each table in the place of the words that point to it."""

from itertools import pairwise

from warlex.lower.syntax import (
    AllOf,
    BattleSize,
    Characteristic,
    Choose,
    Clause,
    Compare,
    Condition,
    During,
    FromTable,
    GrantRule,
    Heading,
    Holds,
    Lookup,
    LookupRow,
    Offer,
    OnResult,
    Passage,
    Phrase,
    RollDice,
    RowsBelow,
    Table,
    TableRow,
    While,
    walk,
)
from warlex.model.ir.base import Tree, map_children, span_over
from warlex.model.ir.holes import Hole
from warlex.model.refusal import Refusal, RefusalError
from warlex.rules.bind.entries import Entry, refuse
from warlex.rules.bind.options import speaks_of_its_owner

_KEYS = {"battle_size": BattleSize, "battle_round": During}
_OTHER_KEY = "the table is keyed by something else"


def join_tables(entries: list[Entry]) -> None:
    """A table serves the one sentence since the last table that points to one."""
    waiting: list[Entry] = []
    for at, entry in enumerate(entries):
        if any(isinstance(node, FromTable | RowsBelow) for node in walk(entry.nodes)):
            waiting.append(entry)
        if table := _table_in(entry):
            holders = [entry]
            for later in entries[at + 1 :] if table.owners else ():
                if not ((more := _table_in(later)) and more.owners):
                    break
                holders.append(later)
            _join(waiting, holders)
            waiting = []
    for entry in waiting:
        _offer_numbered_options(entry, entries[entries.index(entry) + 1 :])
        if any(isinstance(node, RowsBelow) for node in walk(entry.nodes)):
            refuse([entry], Refusal("missing_text", "the table that it points to is missing"))
        entry.nodes = tuple(map(_left_unknown, entry.nodes))


def _offer_numbered_options(entry: Entry, rest: list[Entry]) -> None:
    """In place of a table, each result of one dice can have a heading of its own."""
    match entry.nodes, rest[:1]:
        case [
            *earlier,
            Clause(inner=[RollDice(number=1, per=None) as roll], effects=[RowsBelow()]) as last,
        ], [Entry(heading=Heading(lowest=int()))]:
            offer = Offer(choice=Choose(count=0, dice=roll.dice), span=last.span)
            entry.nodes = (*earlier, last.but(inner=(offer,), effects=()))


def _left_unknown(node: Tree) -> Tree:
    if isinstance(node, FromTable):
        return Hole(missing="table", depends_on=node.by, span=node.span)
    return map_children(node, _left_unknown)


def _table_in(entry: Entry) -> Table | None:
    last = entry.nodes[-1] if entry.nodes else None
    return last if isinstance(last, Table) else None


def _join(waiting: list[Entry], holders: list[Entry]) -> None:
    tables = [table for table in map(_table_in, holders) if table]
    for holder in holders:
        holder.nodes = holder.nodes[:-1]
    try:
        if len(waiting) != 1:
            raise RefusalError("unclear_layout", "no one sentence points to this table")
        if any(entry.refused for entry in (*waiting, *holders)):
            raise RefusalError("follows_failure", "the table, or what points to it, did not compile")
        waiting[0].nodes = tuple(_filled(node, tables) for node in waiting[0].nodes)
    except RefusalError as error:
        refuse([*waiting, *holders], error.refusal)


def _filled(node: Tree, tables: list[Table]) -> Tree:
    match node:
        case Phrase(count=FromTable() as amount):
            cells = [row for table in tables for row in table.rows]
            if not all(row.counted is None or _counts(row.counted, node) for row in cells):
                raise RefusalError("unclear_layout", "the table counts something else")
            quantifier = "up_to" if cells[0].up_to else "exactly"
            return node.but(count=_lookup(amount, tables), quantifier=quantifier)
        case FromTable():
            if any(row.up_to or row.counted for table in tables for row in table.rows):
                raise RefusalError("unclear_layout", "the table holds more than numbers")
            return _lookup(node, tables)
        case Clause(effects=[RowsBelow() as below]):
            return _with_rows(node, below, tables[0])
    return map_children(node, lambda child: _filled(child, tables))


def _counts(cell: Phrase, things: Phrase) -> bool:
    return cell.noun == things.noun and set(cell.filters) <= set(things.filters)


def _lookup(amount: FromTable, tables: list[Table]) -> Lookup:
    rows = []
    for table in tables:
        _require_apart(table)
        for row in table.rows:
            if row.amount is None:
                raise RefusalError("unclear_layout", "the table holds no numbers")
            condition = _condition(row, amount)
            if table.owners:
                condition = _for_owners(condition, table.owners, amount)
            rows.append(LookupRow(condition=condition, amount=row.amount, span=row.span))
    return Lookup(rows=tuple(rows), span=span_over(amount, *tables))


def _require_apart(table: Table) -> None:
    """Where two rows could hold at once, nothing says whether both apply."""
    ranges = sorted(filter(None, map(_range, table.rows)), key=lambda pair: pair[0])
    if any(highest is None or highest >= lowest for (_, highest), (lowest, _) in pairwise(ranges)):
        raise RefusalError("unclear_layout", "ambiguous: the rows of the table may or may not be cumulative")


def _range(row: TableRow) -> tuple[int, int | None] | None:
    if isinstance(row.condition, During) and (first := row.condition.timing.ordinal):
        return first, None if row.condition.timing.onwards else first
    return None if row.lowest is None else (row.lowest, row.highest)


def _condition(row: TableRow, keyed: FromTable) -> Condition:
    key = keyed.key
    if row.condition:
        if key is not None or (keyed.by and not isinstance(row.condition, _KEYS[keyed.by])):
            raise RefusalError("unclear_layout", _OTHER_KEY)
        return row.condition
    of_models = isinstance(key, Characteristic) and key.characteristic == "starting_strength"
    if key is None or row.lowest is None or (row.of_models and not of_models):
        raise RefusalError("unclear_layout", _OTHER_KEY)
    least = Compare(left=key, comparison="at_least", right=row.lowest, span=row.span)
    if row.highest in (None, row.lowest):
        return least.but(comparison="equal_to") if row.highest else least
    return AllOf(conditions=(least, least.but(comparison="at_most", right=row.highest)), span=row.span)


def _for_owners(condition: Condition, owners: Condition, keyed: FromTable) -> Condition:
    """The keywords above a table are those of the unit whose characteristic is the key."""
    if not isinstance(keyed.key, Characteristic) or keyed.key.subject is None:
        raise RefusalError("unclear_layout", _OTHER_KEY)
    owned = Holds(subject=keyed.key.subject, predicate=owners, span=owners.span)
    return AllOf(conditions=(owned, condition), span=span_over(owned, condition))


def _with_rows(clause: Clause, below: RowsBelow, table: Table) -> Clause:
    """Rows of effects are the results of a roll, or else each holds while its key does."""
    if not below.cumulative:
        _require_apart(table)
    items = tuple(Passage(clauses=(_row(row, below),)) for row in table.rows)
    # The table's header names the dice again.
    inner = tuple(s.but(span=span_over(s, table)) if isinstance(s, RollDice) else s for s in clause.inner)
    return clause.but(inner=inner, effects=(), items=items)


def _row(row: TableRow, below: RowsBelow) -> Clause:
    if row.passage is None:
        raise RefusalError("unclear_layout", "the table holds no effects")
    if below.keyed is None or below.beneficiary is None:
        if row.lowest is None or row.of_models:
            raise RefusalError("unclear_layout", _OTHER_KEY)
        result = OnResult(lowest=row.lowest, highest=row.highest, span=row.span)
        return Clause(openers=(result,), items=(row.passage,), span=row.span)
    if not speaks_of_its_owner(row.passage):
        raise RefusalError("unclear_layout", "a row of the table does not say what its owner gains")
    holding = While(condition=_condition(row, below.keyed), span=row.span)
    rule = GrantRule(subject=below.beneficiary, span=row.span)
    return Clause(openers=(holding,), inner=(rule,), items=(row.passage,), span=row.span)
