"""The state that binding keeps: what has been spoken of, in which scope, and by whom."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from warlex.model.ir import (
    Ability,
    Grant,
    Holds,
    Named,
    Node,
    Ref,
    Role,
    Selector,
)
from warlex.model.ir.base import map_children
from warlex.model.refusal import RefusalError
from warlex.rules.bind.frames import Frame
from warlex.rules.bind.mentions import Mention

# Labels that the renderer writes stay clear of the ones made here.
_FIRST_LABEL = 1000
ATTACK_ROLLS = ("hit", "wound", "damage", "save", "armour_save", "invulnerable_save", "attacks", "hazard")
ROLE_NOUNS = {
    **dict.fromkeys(("this_model", "your_warlord", "the_attacking_model", "the_wounded_model"), "model"),
    **dict.fromkeys(("this_unit", "the_attacking_unit", "the_target"), "unit"),
    "this_ability": "ability",
    "your_army": "army",
    "this_weapon": "weapon",
}


class Position(NamedTuple):
    """Where in its clause a thing stands."""

    topic: bool = False
    nested: bool = False
    # Inside a condition, where a bare plural means "any".
    tested: bool = False
    selected: bool = False
    # It only places or qualifies something else: "within 3\" of a TRANSPORT".
    aside: bool = False


class Discourse:
    """Walks nodes in the order in which they are written. A method `_bind_<kind>` handles that kind."""

    def __init__(self) -> None:
        self.mentions: list[Mention] = []
        # The scopes now open, and those of them that the clause being bound depends on.
        self.visible: list[Frame] = []
        self.used: list[Frame] = []
        self.home: Frame | None = None
        self.subject: Any = None
        # The rule is a unit's own.
        self.owned = False
        # The sentence being bound is the first of a unit's ability.
        self.opens_an_ability = False
        self._label = _FIRST_LABEL
        self._shared: dict[tuple[Any, ...], int] | None = None
        self._actor: Any = None
        self._acted = False
        self._owners: dict[str, Role] = {}
        self._in_event = False
        self._gap: Mention | None = None
        self._list_subject: list[Any] | None = None

    def bind(self, node: Any, at: Position = Position()) -> Any:  # noqa: B008
        if not isinstance(node, Node):
            return node
        handler = getattr(self, f"_bind_{node.kind}", None)
        return handler(node, at) if handler else self._parts(node, at)

    def bind_subject(self, subject: Any) -> None:
        """Makes `subject` the one that gaps stand for. It is bound where the first gap is."""
        self.subject, self._gap = subject, None

    def shared_subject(self) -> list[Any]:
        """The subject of a list, for `share_subject` to hand to each of its items."""
        return [self.subject, self._gap]

    def share_subject(self, shared: list[Any] | None) -> None:
        self.subject, self._gap = shared or (None, None)
        self._list_subject = shared

    def checkpoint(self) -> tuple[Any, ...]:
        return list(self.mentions), self.subject, self._gap

    def rewind(self, checkpoint: tuple[Any, ...]) -> None:
        mentions, self.subject, self._gap = checkpoint
        self.mentions, self.used, self._actor = list(mentions), [], None

    def restate(self, count: int) -> None:
        """After "it can fight once the attacker has fought", "it" is still the one that can fight."""
        topics = [mention for mention in self.mentions[:count] if mention.topic]
        self.mentions += [replace(topic, weak=True) for topic in topics[-1:]]

    def settle(self, here: Frame, home: Frame) -> None:
        """Moves what a clause spoke of to the scope where that clause ended up."""
        for mention in (*self.mentions, self._gap):
            if mention is not None and mention.home is here:
                mention.home = home

    @contextmanager
    def alternatives(self, several: bool = True) -> Iterator[None]:
        """In "a unit is set up or a unit ends a move", "that unit" is either, so both get one label."""
        outer, self._shared = self._shared, {} if self._shared is None and several else self._shared
        yield
        self._shared = outer

    def bind_target(self, thing: Any) -> Any:
        before = len(self.mentions)
        bound = self.bind(thing, Position(topic=True))
        for mention in self.mentions[before:]:
            mention.target = mention.topic
        return bound

    def _parts(self, node: Any, at: Position) -> Any:
        subject = getattr(node, "subject", None)
        inner = at._replace(topic=False, selected=False)
        if not isinstance(subject, Node):
            return map_children(node, lambda child: self.bind(child, inner))
        some = (
            isinstance(node, Holds)
            and getattr(subject, "bare", False)
            and getattr(subject, "noun", 0) == "unit"
        )
        bound = self.bind(
            # "If units from your army have…" does not ask it of every one.
            subject.but(quantifier="some") if some else subject,
            inner._replace(topic=not at.nested, tested=isinstance(node, Holds), aside=False),
        )
        outer, self._actor = self._actor, referent_of(bound)
        inner = inner._replace(tested=at.tested or isinstance(node, Holds | Grant))
        result = map_children(node, lambda child: bound if child is subject else self.bind(child, inner))
        self._actor = outer
        return result

    def _add(self, referent: Any, noun: str | None, at: Position, **facts: Any) -> None:
        facts = {"home": self.home, "weak": at.nested, "aside": at.aside, "selected": at.selected} | facts
        self.mentions.append(Mention(referent, noun, topic=at.topic, tested=at.tested, **facts))

    def _reachable(self) -> list[Mention]:
        return [m for m in self.mentions if m.home is None or m.selected or m.home in self.visible]

    def _use(self, mention: Mention) -> Mention:
        if mention.home is not None:
            self.used.append(mention.home)
        return mention

    def _new_label(self, written: int | None, key: tuple[Any, ...], at: Position) -> int:
        self._label += 1
        label = written or self._label
        return label if self._shared is None or at.nested or written else self._shared.setdefault(key, label)

    def _latest(self, fits: Any, words: str) -> Mention:
        found = next((m for m in reversed(self._reachable()) if fits(m)), None)
        if found is None:
            raise RefusalError(
                "unknown_reference", f"‘{words.replace('_', ' ')}’ refers to nothing before it"
            )
        return self._use(found)


def referent_of(bound: Any) -> Any:
    label = getattr(bound, "label", None)
    if label is None or isinstance(bound, Ref):
        return bound
    noun = bound.noun if isinstance(bound, Selector) else agreed([_noun(member) for member in bound.members])
    return Ref(label=label, noun=noun)


def _noun(thing: Any) -> Any:
    if isinstance(thing, Named) and thing.noun in (None, "target"):
        return "unit" if thing.noun else "instance"
    if isinstance(thing, Role):
        return ROLE_NOUNS.get(thing.role)
    return (
        "ability"
        if isinstance(thing, Ability)
        else "unit"
        if thing.kind == "unit_of"
        else getattr(thing, "noun", None)
    )


def agreed(values: list[Any]) -> Any:
    return values[0] if len(set(values)) == 1 else None
