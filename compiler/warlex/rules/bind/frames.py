"""The tree of scopes while a rule is being bound."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from warlex.model.ir import Instead


@dataclass(eq=False)
class Frame:
    """A scope that later clauses may still join. The root has no scope."""

    scope: Any = None
    body: list[Any] = field(default_factory=list)
    sentence: int = 0
    # Written after its effect, so it reaches no further.
    closed: bool = False
    # Opened by a later clause of its sentence, after "and" or "but".
    midway: bool = False
    # A choice that "if you do" has taken up.
    taken: bool = False
    usual: list[Any] = field(default_factory=list)

    def leaves(self) -> Iterator[Any]:
        for item in (*self.usual, *self.body):
            yield from item.leaves() if isinstance(item, Frame) else (item,)

    def effects(self) -> tuple[Any, ...]:
        return _frozen(self.body)


def _frozen(items: list[Any]) -> tuple[Any, ...]:
    return tuple(_freeze(item) if isinstance(item, Frame) else item for item in items)


def _freeze(frame: Frame) -> Any:
    scope = frame.scope.but(effects=frame.effects())
    return scope.but(usual=_frozen(frame.usual)) if isinstance(scope, Instead) else scope
