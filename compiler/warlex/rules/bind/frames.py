"""The tree of scopes while a rule is being bound."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from warlex.lower import syntax
from warlex.model import ir
from warlex.model.ir.base import Span
from warlex.model.ir.scopes import AnyScope, Effect
from warlex.model.refusal import RefusalError


class Note(NamedTuple):
    """A named rule that settled what the words at `span` mean. `outcome` is what it chose."""

    rule: str
    span: Span | None
    outcome: ir.Node | None = None


@dataclass(eq=False)
class Frame:
    """A scope that later clauses may still join. The root has no scope."""

    written: syntax.Scope | None = None
    # The same scope once its own words are bound.
    scope: ir.Scope | None = None
    body: "list[Item]" = field(default_factory=list)
    sentence: int = 0
    # Written after its effect, so it reaches no further.
    closed: bool = False
    # Opened by a later clause of its sentence, after "and" or "but".
    midway: bool = False
    # A choice that "if you do" has taken up.
    taken: bool = False
    # What an "instead" replaces.
    usual: "list[Item]" = field(default_factory=list)
    # The duration that a later sentence takes over, so that its own condition is tested only once.
    duration: ir.Until | None = None

    @property
    def last(self) -> "Item | None":
        return self.body[-1] if self.body else None

    def leaves(self) -> Iterator[Effect]:
        return leaves_of((*self.usual, *self.body))


Item: TypeAlias = Frame | Effect


def leaves_of(items: Iterable[Item]) -> Iterator[Effect]:
    for item in items:
        yield from item.leaves() if isinstance(item, Frame) else (item,)


def scope_of(item: Item | None) -> ir.Scope | None:
    return item.scope if isinstance(item, Frame) else None


def effects_of(items: Iterable[Item]) -> tuple[Effect, ...]:
    """The items as finished IR."""
    return tuple(_finished(item) if isinstance(item, Frame) else item for item in items)


def _finished(frame: Frame) -> Effect:
    if not isinstance(frame.scope, AnyScope):
        span = frame.written.span if frame.written else None
        raise RefusalError("unknown_reference", "‘normally’ is followed by no ‘instead’", span)
    effects = effects_of(frame.body)
    scope = frame.scope.but(effects=(frame.duration.but(effects=effects),) if frame.duration else effects)
    return scope.but(usual=effects_of(frame.usual)) if isinstance(scope, ir.Instead) else scope
