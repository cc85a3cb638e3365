"""English for tables and tallies."""

from warlex.model.ir import BattleSize, ChangeTally, Lookup, LookupRow, Tally
from warlex.render.english import english
from warlex.render.things import amount_text, spelt, titled


@english.register
def _battle_size(node: BattleSize) -> str:
    return f"the battle size is {titled(spelt(node.size))}"


@english.register
def _lookup_row(node: LookupRow) -> str:
    return f"{node.amount} if {{{english(node.condition)}}}"


@english.register
def _lookup(node: Lookup) -> str:
    return f"the value among {{{'; '.join(map(english, node.rows))}}}"


@english.register
def _tally(node: Tally) -> str:
    return f"your {titled(node.name)} {'target' if node.goal else 'tally'}"


@english.register
def _change_tally(node: ChangeTally) -> str:
    tally, amount = english(node.tally), amount_text(node.amount)
    return f"{tally} is {amount}" if node.operation == "set" else f"add {amount} to {tally}"
