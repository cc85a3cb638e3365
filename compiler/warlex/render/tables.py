"""English for what a table becomes."""

from warlex.model.ir import BattleSize, Lookup, LookupRow
from warlex.render.english import english
from warlex.render.things import spelt, titled


@english.register
def _battle_size(node: BattleSize) -> str:
    return f"the battle size is {titled(spelt(node.size))}"


@english.register
def _lookup_row(node: LookupRow) -> str:
    return f"{node.amount} if {{{english(node.condition)}}}"


@english.register
def _lookup(node: Lookup) -> str:
    return f"the value among {{{'; '.join(map(english, node.rows))}}}"
