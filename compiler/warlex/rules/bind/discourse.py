"""The state that binding keeps: what has been spoken of, in which scope, and by whom.

Things, actions and conditions hold one another, so the classes that bind them extend this one in turn.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from warlex.lower import syntax
from warlex.model import ir
from warlex.model.ir.base import Span
from warlex.model.ir.descriptions import Amount, Condition, Thing
from warlex.model.refusal import RefusalError
from warlex.rules.bind.frames import Frame, Note
from warlex.rules.bind.mentions import Mention, Sort, referent_of

# Labels that the renderer writes stay clear of the ones made here.
_FIRST_LABEL = 1000


class Position(NamedTuple):
    """Where in its clause a thing stands."""

    topic: bool = False
    # Inside another thing's description.
    nested: bool = False
    # Inside a condition, where a bare plural means "any".
    tested: bool = False
    selected: bool = False
    # It only places or qualifies something else: "within 3\" of a TRANSPORT".
    aside: bool = False

    @property
    def inner(self) -> "Position":
        """The position of a part of what stands here."""
        return self._replace(topic=False, selected=False) if self.topic or self.selected else self


PLAIN, TOPIC, NESTED = Position(), Position(topic=True), Position(nested=True)
TESTED = Position(tested=True)


@dataclass
class Subject:
    """What the gaps of a clause or a list stand for. It is bound where the first gap is."""

    words: syntax.Thing | None = None
    bound: Mention | None = None


class Checkpoint(NamedTuple):
    mentions: list[Mention]
    subject: Subject
    notes: int


class Discourse(ABC):
    """Nodes are bound in the order in which they are written."""

    def __init__(self, *, owned: bool) -> None:
        # The rule is a unit's own, as an army's or a stratagem's is not.
        self.owned = owned
        # The sentence being bound is the first of a unit's ability.
        self.opens_an_ability = False
        # The rule is on no datasheet, so it has no `this_unit`.
        self.ownerless = False
        self.in_stratagem = False
        self.mentions: list[Mention] = []
        self.notes: list[Note] = []
        # The scopes now open, those of them that the clause depends on, and the one being bound.
        self.visible: list[Frame] = []
        self.used: list[Frame] = []
        self.home: Frame | None = None
        self.subject = Subject()
        # The subject that the items of the open list share.
        self._list_subject: Subject | None = None
        # Who does what is being bound.
        self._actor: Thing | None = None
        self._in_event = False
        self._in_target = False
        self._label = _FIRST_LABEL
        self._shared_labels: dict[tuple[Sort, str | None], int] | None = None

    @abstractmethod
    def thing(self, thing: syntax.Thing, at: Position = PLAIN) -> Thing: ...

    @abstractmethod
    def condition(self, condition: syntax.Condition, at: Position = PLAIN) -> Condition: ...

    @abstractmethod
    def amount(self, amount: syntax.Amount, at: Position = PLAIN) -> Amount: ...

    def optional_thing(self, thing: syntax.Thing | None, at: Position = PLAIN) -> Thing | None:
        return None if thing is None else self.thing(thing, at)

    def optional_condition(self, test: syntax.Condition | None, at: Position = PLAIN) -> Condition | None:
        return None if test is None else self.condition(test, at)

    def optional_amount(self, amount: syntax.Amount | None, at: Position = PLAIN) -> Amount | None:
        return None if amount is None else self.amount(amount, at)

    def share_subject(self, shared: Subject | None) -> None:
        """Starts a sentence, with the subject of the list that it is in."""
        self.subject = replace(shared) if shared else Subject()
        self._list_subject = shared

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(list(self.mentions), replace(self.subject), len(self.notes))

    def rewind(self, checkpoint: Checkpoint) -> None:
        self.mentions, self.subject = checkpoint.mentions, checkpoint.subject
        self.used, self._actor = [], None
        del self.notes[checkpoint.notes :]

    def restate(self, count: int) -> None:
        """After "it can fight once the attacker has fought", "it" is still the one that can fight."""
        topics = [mention for mention in self.mentions[:count] if mention.topic]
        self.mentions += [replace(topic, weak=True) for topic in topics[-1:]]

    def settle(self, here: Frame, home: Frame) -> None:
        """Moves what a clause spoke of to the scope where that clause ended up."""
        for mention in (*self.mentions, self.subject.bound):
            if mention is not None and mention.home is here:
                mention.home = home

    @contextmanager
    def alternatives(self, several: bool = True) -> Iterator[None]:
        """In "a unit is set up or a unit ends a move", "that unit" is either, so both get one label."""
        outer = self._shared_labels
        self._shared_labels = {} if outer is None and several else outer
        yield
        self._shared_labels = outer

    @contextmanager
    def _done_by(self, actor: Thing | None) -> Iterator[None]:
        outer, self._actor = self._actor, actor and referent_of(actor)
        yield
        self._actor = outer

    def _subject(self, subject: syntax.Thing, at: Position, *, tested: bool = False) -> Thing:
        return self.thing(subject, Position(topic=not at.nested, nested=at.nested, tested=tested))

    def _add(self, referent: Thing, noun: Sort, at: Position) -> Mention:
        """Notes a thing as spoken of. The caller adds what else is known of it."""
        mention = Mention(
            referent,
            noun,
            self.home,
            topic=at.topic,
            weak=at.nested,
            aside=at.aside,
            tested=at.tested,
            selected=at.selected,
        )
        self.mentions.append(mention)
        return mention

    def _note(self, rule: str, span: Span | None, outcome: ir.Node | None = None) -> None:
        self.notes.append(Note(rule, span, outcome))

    def _reachable(self) -> list[Mention]:
        return [m for m in self.mentions if m.home is None or m.selected or m.home in self.visible]

    def _last_mention_of(self, thing: Thing) -> Mention | None:
        referent = referent_of(thing)
        return next((mention for mention in reversed(self.mentions) if mention.referent == referent), None)

    def _use(self, mention: Mention) -> Mention:
        if mention.whole_unit and any(f.midway and isinstance(f.written, syntax.Until) for f in self.visible):
            # A second duration can speak of a unit's models without falling under the first.
            self._use(mention.whole_unit)
        elif mention.home is not None:
            self.used.append(mention.home)
        return mention

    def _new_label(self, written: int | None, key: tuple[Sort, str | None], at: Position) -> int:
        self._label += 1
        if written or self._shared_labels is None or at.nested:
            return written or self._label
        return self._shared_labels.setdefault(key, self._label)

    def _latest(self, fits: Callable[[Mention], bool], words: str, span: Span | None) -> Mention:
        found = next((mention for mention in reversed(self._reachable()) if fits(mention)), None)
        if found is None:
            raise nothing_before(words, span)
        return self._use(found)


def nothing_before(words: str, span: Span | None) -> RefusalError:
    return RefusalError("unknown_reference", f"‘{words.replace('_', ' ')}’ refers to nothing before it", span)
