"""The syntax of tables. Joining a rule's sentences puts each in the place of the words that point to it."""

from warlex.lower.syntax.clauses import Passage
from warlex.lower.syntax.descriptions import Amount, Condition, Phrase, Syntax
from warlex.model.ir.vocabulary import Phase


class TableRow(Syntax):
    """Its key is a condition, or the numbers from `lowest` to `highest`. It holds an amount or effects."""

    condition: Condition | None = None
    lowest: int | None = None
    highest: int | None = None
    # The key is written as a number of models.
    of_models: bool = False
    amount: Amount | None = None
    up_to: bool = False
    # The noun after the amount.
    counted: Phrase | None = None
    passage: Passage | None = None


class Table(Syntax):
    """With `owners`, it is one of several, each for the units with the keywords above it."""

    rows: tuple[TableRow, ...]
    owners: Condition | None = None


class PhaseList(Syntax):
    """What a unit in the `state` has in these phases. With no state, it is only the title of such a list."""

    phases: tuple[Phase, ...]
    state: str | None = None
    passages: tuple[Passage, ...] = ()
