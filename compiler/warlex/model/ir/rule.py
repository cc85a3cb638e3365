"""A whole rule."""

from typing import Annotated, Literal

from warlex.model.ir.base import Node, Span
from warlex.model.ir.descriptions import TAGGED, Thing, Trigger
from warlex.model.ir.equipment import EquipmentRule
from warlex.model.ir.holes import Hole
from warlex.model.ir.scopes import Effect, in_any_order

RefusalCode = Literal[
    # The source lacks text, or the rule's layout cannot be settled.
    "missing_text", "unclear_layout",
    # The sentence is past a limit, the grammar does not read it, or it reads it in several ways.
    "too_long", "no_parse", "parts_do_not_fit", "ambiguous_parse",
    # A reference or a scope has no one meaning.
    "unknown_reference", "ambiguous_reference", "ambiguous_scope",
    # The IR fails a check.
    "word_lost", "invalid_value", "invalid_ir", "no_effect",
    # It leans on another sentence that did not compile.
    "follows_failure",
]  # fmt: skip


class Unparsed(Node):
    """A sentence that did not compile. The other fields of its rule then tell only part of what it does."""

    reason: str
    # The kind of reason. A corpus from before there were codes has none.
    code: RefusalCode | None = None
    # The words at fault, where they are fewer than the sentence.
    at: Span | None = None


RemarkSort = Literal["example", "reminder", "signpost"]


class Remark(Node):
    """Words that make no rule, such as an example or advice on tokens. They are no part of the meaning."""

    sort: RemarkSort


class RuleIR(Node):
    """A whole rule."""

    __slots__ = ("_kept",)

    # A stratagem's WHEN: any one of these.
    when: tuple[Trigger, ...] = ()
    # A stratagem's TARGET: all of these, and what else the block says about choosing them. A unit or model
    # that is not `enemy` is yours.
    targets: tuple[Thing, ...] = ()
    targeting: tuple[Effect, ...] = ()
    # Who can have an enhancement.
    bearer: Thing | None = None
    effects: tuple[Effect, ...] = ()
    restrictions: tuple[Effect, ...] = ()
    equipment: tuple[Annotated[EquipmentRule, TAGGED], ...] = ()
    remarks: tuple[Remark, ...] = ()
    # Those that stand in no effect in the place of a number.
    holes: tuple[Hole, ...] = ()
    unparsed: tuple[Unparsed, ...] = ()

    def unordered(self) -> tuple[str, ...]:
        return (
            "when",
            "equipment",
            *(name for name in ("effects", "restrictions") if in_any_order(getattr(self, name))),
        )
