"""Three-valued logic: a condition is True, False, or Unknown for reasons that can be shown."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from warlex.model.ir import Node


class Doubt(NamedTuple):
    """Why something is not known to hold.

    `unknown` is a fact of the table, `use` waits for the player to use the rule, and `unsupported` is
    something that the evaluator cannot work out whatever it is told.
    """

    sort: Literal["unknown", "use", "unsupported"]
    # The condition or effect in doubt, and what can be said of it in plain words.
    node: Node | None = None
    words: str | None = None
    # The field of the situation that would settle it, and the value to give there.
    field: str | None = None
    value: str | None = None


@dataclass(frozen=True)
class Unknown:
    doubts: tuple[Doubt, ...]

    def __bool__(self) -> bool:
        """What is unknown is never true."""
        return False


Truth = bool | Unknown


def unknown(field: str | None = None, value: str | None = None, *, node: Node | None = None) -> Unknown:
    return Unknown((Doubt("unknown", node, None, field, value),))


def needs_use(words: str, option: str | None = None) -> Unknown:
    return Unknown((Doubt("use", words=words, value=option),))


def every(truths: Iterable[Truth]) -> Truth:
    return _decided(truths, by=False)


def some(truths: Iterable[Truth]) -> Truth:
    return _decided(truths, by=True)


def negated(truth: Truth) -> Truth:
    return Unknown(tuple(map(_denied, truth.doubts))) if isinstance(truth, Unknown) else not truth


def _denied(doubt: Doubt) -> Doubt:
    """A state that would have settled the condition has to be denied instead."""
    if not (doubt.value and doubt.field in ("states", "target_states")):
        return doubt
    return doubt._replace(value=doubt.value[4:] if doubt.value.startswith("not ") else f"not {doubt.value}")


def granted(truth: Truth, *sorts: str) -> Truth:
    """The truth once the player has vouched for doubts of these sorts. What is false stays false."""
    if not isinstance(truth, Unknown):
        return truth
    left = tuple(doubt for doubt in truth.doubts if doubt.sort not in sorts)
    return Unknown(left) if left else True


def _decided(truths: Iterable[Truth], *, by: bool) -> Truth:
    doubts: list[Doubt] = []
    for truth in truths:
        if truth is by:
            return by
        if isinstance(truth, Unknown):
            doubts += truth.doubts
    return Unknown(tuple(dict.fromkeys(doubts))) if doubts else not by
