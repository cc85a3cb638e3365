"""Small questions and edits that passes of several topics share."""

from collections.abc import Callable, Iterable
from itertools import count
from typing import TypeVar, cast

from warlex.model.ir import (
    Act,
    Action,
    AsAResult,
    Called,
    Does,
    DoingSo,
    Done,
    Either,
    Group,
    If,
    Instead,
    Involving,
    Keyword,
    Manner,
    Named,
    Node,
    Otherwise,
    Ref,
    Relation,
    Require,
    Role,
    RuleIR,
    Scope,
    Selector,
    State,
    Timing,
    Trigger,
    UnitOf,
    Until,
    walk,
)
from warlex.model.ir.base import Span, map_children
from warlex.model.ir.descriptions import Doing, Thing
from warlex.model.ir.scopes import Effect
from warlex.model.ir.vocabulary import Noun, Period, RoleName, Verb

Effects = tuple[Effect, ...]
# The nodes around one, the outermost first.
Around = tuple[Node, ...]
_Parent = TypeVar("_Parent", bound=Node)
_Described = TypeVar("_Described", bound=Selector | Group)

# Above any label that a text or the binder gives. The last pass numbers all labels afresh.
_NEW_LABELS = count(10**6)

# Many nodes are of these classes. They hold no others, so a traversal need not look inside them.
CHILDLESS = frozenset({Role, State, Keyword, Called, Timing, Manner})

YOU = Role(role="you")
# The model or unit whose rule this is.
OWNERS = (Role(role="this_model"), Role(role="this_unit"), Role(role="your_model"), Role(role="your_unit"))
IN_THIS_MOVE = (Trigger(timings=(Timing(period="move", which="current"),)),)
HAS_THIS_ABILITY = Relation(relation="having", object=Role(role="this_ability"))
THAT_ATTACK = Role(role="that_attack")
THOSE_ATTACKS = Role(role="those_attacks")
THIS_TURN = Timing(period="turn", which="current")
THIS_RULE = Role(role="this_ability")
THAT_MOVE = Role(role="that_move")
FRIENDLY = State(state="friendly")
VISIBLE = State(state="visible")
DESTROYED = State(state="destroyed")
A_UNIT = Selector(noun="unit", quantifier="a")
THIS_MODEL, THIS_UNIT = Role(role="this_model"), Role(role="this_unit")
THE_TARGET = Role(role="the_target")
THE_ONE_ATTACKING = Selector(noun="unit", quantifier="the", filters=(Does(action=Action(verb="attack")),))
THE_WEAPON = Role(role="the_attacking_weapon")
# The roles that stand for a part of one attack, move or use, and mean nothing once that is over.
PASSING_ROLES: frozenset[RoleName] = frozenset({
    "that_attack", "those_attacks", "the_attacking_weapon", "the_attacking_model", "the_attacking_unit",
    "the_target", "the_wounded_model", "that_move", "that_charge", "that_use", "those_mortal_wounds",
})  # fmt: skip
ARRIVING: frozenset[Verb] = frozenset({"be_set_up", "arrive", "disembark"})
ATTACKING: frozenset[Verb] = frozenset({"shoot", "fight", "attack"})
_ROLE_NOUNS: dict[RoleName, Noun] = {
    "this_unit": "unit",
    "your_unit": "unit",
    "the_attacking_unit": "unit",
    "the_target": "unit",
    "this_model": "model",
    "your_model": "model",
    "the_attacking_model": "model",
    "the_wounded_model": "model",
    "this_weapon": "weapon",
    "the_attacking_weapon": "weapon",
    "that_attack": "attack",
    "this_ability": "ability",
    "that_move": "move",
    "that_charge": "charge",
    "your_army": "army",
    "your_opponents_army": "army",
}


def stated_noun(thing: Thing | None) -> str | None:
    """The noun that a description, a reference or a name comes with."""
    return thing.noun if isinstance(thing, Selector | Ref | Named) else None


def noun_of(thing: Thing | None) -> str | None:
    """The stated noun, or the noun of a role."""
    return _ROLE_NOUNS.get(thing.role) if isinstance(thing, Role) else stated_noun(thing)


def span_over(*nodes: Node) -> Span | None:
    """The stretch of text that covers all the nodes. A node that takes the place of several needs it."""
    spans = [node.span for node in nodes if node.span]
    return (min(start for start, _ in spans), max(end for _, end in spans)) if spans else None


def with_children(node: _Parent, change: Callable[[Node], Node]) -> _Parent:
    """`map_children`, for a change that keeps each child's sort."""
    changed: _Parent = map_children(node, change)
    return changed


def rewritten(node: _Parent, change: Callable[[Node, Around], Node], around: Around = ()) -> _Parent:
    """The node with `change` applied to each node under it, from the leaves up."""
    inside: Around = (*around, node)
    return with_children(node, lambda child: change(rewritten(child, change, inside), inside))


def map_bodies(node: Scope | RuleIR, change: Callable[[Effects], Iterable[Effect]]) -> Node:
    """The node with `change` applied to each list of effects directly under it."""
    bodies = [("effects", node.effects)]
    if isinstance(node, RuleIR):
        bodies += (("targeting", node.targeting), ("restrictions", node.restrictions))
    elif isinstance(node, Instead):
        bodies.append(("usual", node.usual))
    for name, body in bodies:
        if body and (new := tuple(change(body))) != body:
            node = node.but(**{name: new})
    return node


def replace_effects(node: Scope | RuleIR, change: Callable[[Effect], Iterable[Effect]]) -> Node:
    """The node with each effect directly under it replaced by none, one or several."""
    return map_bodies(node, lambda body: [part for effect in body for part in change(effect)])


def change_after_each_step(node: Scope | RuleIR, change: Callable[[Effect, Effect], Effect]) -> Node:
    """The node with each effect but the first replaced by `change(the one before it, itself)`."""
    return map_bodies(node, lambda body: (body[0], *map(change, body, body[1:])))


def merge_neighbours(node: Scope | RuleIR, merge: Callable[[Effect, Effect], Effect | None]) -> Node:
    """The node with each two neighbouring effects replaced by what `merge` makes of them, if anything."""

    def merged(body: Effects) -> list[Effect]:
        found = [body[0]]
        for effect in body[1:]:
            if both := merge(found[-1], effect):
                found[-1] = both
            else:
                found.append(effect)
        return found

    return map_bodies(node, merged)


def is_same(first: Thing | None, second: Thing | None) -> bool:
    """Whether two mentions are of one thing: the same role, the same label, or all the same members."""
    if isinstance(first, Group) and isinstance(second, Group):
        alike = first.conjunction == second.conjunction == "and" and len(first.members) == len(second.members)
        return alike and all(map(is_same, first.members, second.members))
    if isinstance(first, (Ref, Selector, Group)) and isinstance(second, Ref):
        return first.label == second.label
    return isinstance(first, (Role, UnitOf)) and first == second


def labelled(thing: _Described) -> tuple[_Described, Ref]:
    """The description with a label, and a reference to it."""
    label = thing.label or next(_NEW_LABELS)
    noun = thing.noun if isinstance(thing, Selector) else None
    return cast(_Described, thing.but(label=label)), Ref(label=label, noun=noun, span=thing.span)


def refers_to(node: Node, label: int | None) -> bool:
    return any(isinstance(part, Ref) and part.label == label for part in walk(node))


def leans_on_the_step_before(effect: Effect) -> bool:
    """True for "if you do", "otherwise" and the like, which need the effect before them to stay whole."""
    if isinstance(effect, If):
        return any(isinstance(part, Done) for part in walk(effect.condition))
    return isinstance(effect, (Otherwise, DoingSo, AsAResult, Require))


def until_end_of(period: Period, effects: Effects) -> Until:
    """The effects, until the end of this phase or turn."""
    end = Trigger(timings=(Timing(period=period, moment="end", which="current"),))
    return Until(ends=(end,), effects=effects, span=span_over(*effects))


def makes_a_move(action: object) -> bool:
    return isinstance(action, Action) and action.verb == "make" and stated_noun(action.object) == "move"


def crossed_by(effect: Effect) -> Thing | None:
    """What an effect gives leave to move through."""
    match effect:
        case Act(modality="can", action=Action(verb="move", details=details)):
            for way in details:
                if isinstance(way, Involving) and way.preposition == "through":
                    return way.thing
    return None


def alternatives(doing: Doing) -> tuple[Action, ...]:
    return doing.actions if isinstance(doing, Either) else (doing,)
