"""What a rule has spoken of so far, and which of those things "that unit" or "it" means."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from warlex.lower.syntax import Anaphor
from warlex.model.ir import Called, Group, Keyword, Not, Selector, State, UnitOf, walk
from warlex.model.refusal import RefusalError
from warlex.rules.bind.frames import Frame

_BODIES = ("unit", "model", None)
# These say which thing is meant without adding to what was said of it.
_POINTING = frozenset({"friendly", "enemy", "destroyed", "same", "other", "attached", "bodyguard", "leader"})
DESTROYED = State(state="destroyed")
SIDES = frozenset({State(state="friendly"), State(state="enemy")})


@dataclass
class Mention:
    """One thing spoken of. `referent` is what a reference to it becomes."""

    referent: Any
    noun: str | None
    # The scope in which it exists; None for the whole rule.
    home: Frame | None = None
    plural: bool = False
    side: str | None = None
    traits: frozenset[Any] = frozenset()
    # "It" means a topic: a subject, or something selected.
    topic: bool = False
    # "That unit" means the rule's own unit, or one inside another's description, only for want of another.
    weak: bool = False
    aside: bool = False
    # It was spoken of in a condition.
    tested: bool = False
    selected: bool = False
    rolled: bool = False
    target: bool = False
    # The label of the "one X and one Y" that it was introduced in.
    pair: int | None = None
    # For rolls and attacks: the rolls that it offers, and who makes them.
    rolls: tuple[str, ...] = ()
    maker: Any = None

    @property
    def is_this(self) -> bool:
        """Whether it is the model or unit that has the rule."""
        return getattr(self.referent, "role", "") in ("this_model", "this_unit")


def side_of(filters: Sequence[Any]) -> str | None:
    return next((f.state for f in filters if isinstance(f, State) and f.state in ("friendly", "enemy")), None)


def traits_of(thing: Any) -> frozenset[Any]:
    """The keywords, states and names by which a thing is described."""
    if isinstance(thing, Group):
        return frozenset(trait for member in thing.members for trait in traits_of(member))
    own = [f for f in getattr(thing, "filters", ()) if not any(isinstance(n, Selector) for n in walk(f))]
    return frozenset(n for n in walk(tuple(own)) if isinstance(n, Keyword | State | Called | Not))


def antecedent(anaphor: Anaphor, mentions: Sequence[Mention], unlike: Any) -> Mention | None:
    """The latest fitting mention of the first tier that has one. `unlike` is the clause's subject."""
    fitting = [m for m in reversed(mentions) if _fits(anaphor, m)]
    tiers: list[Callable[[Mention], object]]
    if anaphor.pointer == "your":
        targets = [m for m in fitting if m.target and m.side != "enemy"]
        targets = [m for m in targets if m.noun == anaphor.noun] or targets
        targets = [m for m in targets if traits_of(anaphor) <= m.traits] or targets
        if len({m.referent for m in targets}) > 1:
            raise RefusalError(
                "ambiguous_reference", f"ambiguous: ‘your {anaphor.noun}’ could be either target"
            )
        fitting = targets or fitting
        tiers = [lambda m: m.target and m.side != "enemy", lambda m: m.side == "friendly" and _is_labelled(m)]
    elif anaphor.pointer == "it":
        body = anaphor.noun in _BODIES and not anaphor.plural
        tiers = [lambda m: m.topic and m.referent != unlike, lambda m: m.topic or not body]
        if len({m.referent for m in fitting}) == 1:
            tiers.append(lambda m: True)
    elif anaphor.pointer == "rolled":
        tiers = [lambda m: m.rolled]
    elif anaphor.selected:
        tiers = [lambda m: m.selected or m.target]
    else:
        return _that(anaphor, [m for m in fitting if m.referent != unlike] or fitting)
    return next((m for tier in tiers for m in fitting if tier(m)), None)


def _that(anaphor: Anaphor, fitting: list[Mention]) -> Mention | None:
    """What the clause is about goes before what only places it, unless the words single that out."""
    side = side_of(anaphor.filters)
    if anaphor.noun == "instance":
        fitting = [m for m in fitting if m.selected] or fitting
    fitting = [m for m in fitting if traits_of(anaphor) - SIDES <= m.traits] or fitting
    sided = [m for m in fitting if side and m.side == side and (not m.weak or _is_labelled(m))]
    any_noun = anaphor.filters or (anaphor.noun is None and anaphor.plural)
    named = [m for m in sided or fitting if m.noun == anaphor.noun or any_noun] or fitting
    strong = [m for m in named if not m.weak]
    if len(strong) > 1 and strong[0].pair is not None and strong[0].pair == strong[1].pair:
        raise RefusalError("ambiguous_reference", f"ambiguous: ‘that {anaphor.noun}’ could be either of two")
    if anaphor.noun in _BODIES and strong and strong[0].aside and not anaphor.filters:
        rivals = [m for m in strong if not m.aside and m.referent != strong[0].referent]
        rivals = [m for m in rivals if not (any_noun and m.topic)]
        if rivals and not any(m.referent == strong[0].referent and not m.aside for m in strong):
            raise RefusalError(
                "ambiguous_reference", f"ambiguous: ‘that {anaphor.noun or 'one'}’ could be either of two"
            )
    return next(iter(strong or [m for m in named if _is_labelled(m)] or named), None)


def _is_labelled(mention: Mention) -> bool:
    return bool(mention.referent.kind == "ref" or isinstance(mention.referent, UnitOf))


def _fits(anaphor: Anaphor, mention: Mention) -> bool:
    if anaphor.noun in _BODIES and mention.noun in _BODIES:
        same_noun = anaphor.noun == mention.noun or None in (anaphor.noun, mention.noun)
    elif anaphor.pointer == "it" and anaphor.noun is None:
        same_noun = mention.noun == "army" and mention.topic
    else:
        same_noun = anaphor.noun == mention.noun
    if not same_noun or anaphor.plural != mention.plural:
        return False
    side = side_of(anaphor.filters)
    if side and mention.side and side != mention.side:
        return False
    said = {t for t in traits_of(anaphor) if not (isinstance(t, State) and t.state in _POINTING)}
    if anaphor.noun == "instance" and mention.selected:
        # "That Combat Doctrine" is the one just selected, whatever its own name.
        return True
    implicit = mention.referent.kind == "role" and mention.noun not in _BODIES
    return said <= mention.traits or (implicit and all(isinstance(trait, State) for trait in said))
