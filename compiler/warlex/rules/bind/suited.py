"""Where "it", as a subject, is not the last topic, since what is said of it suits something else."""

from collections.abc import Sequence

from warlex.lower import syntax
from warlex.model import ir
from warlex.model.ir.base import Tree
from warlex.model.refusal import RefusalError
from warlex.rules.bind.frames import Frame
from warlex.rules.bind.mentions import DESTROYED, ENEMY, THIS_UNIT, Mention

_STRENGTHS = ("below_half_strength", "at_half_strength", "below_starting_strength", "at_starting_strength")
_OF_A_UNIT = ("battle_shocked", *_STRENGTHS)


def better_suited(said: Tree, mentions: Sequence[Mention], scopes: Sequence[Frame]) -> Mention | None:
    bodies = [m for m in mentions if m.noun in ("unit", "model") and not m.plural]
    last = next((m for m in reversed(bodies) if m.topic), None)
    if last is None or not isinstance(last.referent, ir.Ref):
        return None
    units = [m for m in bodies if m.noun == "unit"]
    if _is_named_apart(last, units, said):
        # In "select an enemy unit. Its attacks that target that unit…", "it" is the one before.
        return next((m for m in reversed(bodies) if m.topic and m.referent != last.referent), None)
    if last.rolled and (isinstance(said, syntax.MortalWounds) or _needs_a_unit(said)):
        return _unit_at_stake(last, units, scopes, said)
    if last.noun != "model" or DESTROYED not in last.traits or not _needs_a_unit(said):
        return None
    was_a_subject = next(m for m in bodies if m.referent == last.referent).topic
    if was_a_subject and isinstance(said, syntax.Act):
        return None
    # After "return one destroyed model to this unit", only the unit can be Below Half-strength.
    return next((m for m in reversed(units) if m.side != "enemy" and last.side != "enemy"), None)


def owner_behind_the_roll(bodies: Sequence[Mention], scopes: Sequence[Frame]) -> Mention | None:
    """In "before rolling for a model in this unit, it can use this ability", the unit is what has that."""
    triggers = tuple(frame.written for frame in scopes if isinstance(frame.written, syntax.When))
    rolled_for = (part.subject for part in ir.walk(triggers) if isinstance(part, syntax.Roll))
    inside = (syntax.Relation(relation="in", object=THIS_UNIT),)
    if not any(isinstance(model, syntax.Phrase) and model.filters == inside for model in rolled_for):
        return None
    alone = len({mention.referent for mention in bodies if mention.is_labelled}) == 1
    return next((mention for mention in bodies if alone and mention.referent == THIS_UNIT), None)


def asks_of_the_attack(said: Tree, scopes: Sequence[Frame]) -> bool:
    """In "each time it makes an attack, if it targets a VEHICLE", the second "it" is the attack."""
    occasions = [
        frame.written for frame in scopes if isinstance(frame.written, syntax.OnAttack | syntax.When)
    ]
    return bool(occasions) and isinstance(occasions[-1], syntax.OnAttack) and _is_done_by_an_attack(said)


def _is_done_by_an_attack(said: Tree) -> bool:
    match said:
        case syntax.Relation(relation="targeting" | "made_with"):
            return True
        case syntax.Not(condition=inner) | syntax.Does(action=inner):
            return _is_done_by_an_attack(inner)
        case syntax.AnyOf(conditions=parts) | syntax.AllOf(conditions=parts) | syntax.Either(actions=parts):
            found = set(map(_is_done_by_an_attack, parts))
            if len(found) > 1:
                reason = "ambiguous: ‘it’ may be the attack or the one that makes it"
                raise RefusalError("ambiguous_reference", reason, said.span)
            return found == {True}
        case syntax.Action(verb=verb):
            return verb in ("target", "hit", "wound", "score", "destroy")
    return False


def _is_named_apart(last: Mention, units: list[Mention], said: Tree) -> bool:
    """Whether the words go on to say "that unit", which can only be the last topic."""
    that = syntax.pointer_to("unit")
    named = any(part in (that, that.but(filters=(ENEMY,))) for part in ir.walk(said))
    others = [m for m in units if m.is_labelled and not m.is_your_target and m.referent != last.referent]
    return named and last.noun == "unit" and last.side == "enemy" and not others


def _unit_at_stake(
    rolled: Mention, units: list[Mention], scopes: Sequence[Frame], said: Tree
) -> Mention | None:
    """In "select an enemy unit and roll for each model in your unit", those models only number the dice."""
    counts_dice = any(isinstance(frame.written, syntax.OnResult) and frame.written.each for frame in scopes)
    enemies = {m.referent: m for m in units if m.selected and m.side == "enemy"}
    only_counted = counts_dice and rolled.noun == "model"
    if len(enemies) == 1 and (rolled.side == "friendly" or only_counted):
        return next(iter(enemies.values()))
    if only_counted:
        reason = "ambiguous: ‘it’ may be the model that is rolled for or a unit"
        raise RefusalError("ambiguous_reference", reason, said.span)
    return None


def _needs_a_unit(said: Tree) -> bool:
    match said:
        case ir.State(state=state):
            return state in _OF_A_UNIT
        case syntax.Relation(relation="containing" | "led_by"):
            return True
        case syntax.Not(condition=inner) | syntax.SetState(state=inner) | syntax.Act(action=inner):
            return _needs_a_unit(inner)
        case syntax.AnyOf(conditions=parts) | syntax.AllOf(conditions=parts) | syntax.Either(actions=parts):
            return any(map(_needs_a_unit, parts))
        case syntax.Action(verb="make", object=syntax.Roll(types=types)):
            return "battle_shock" in types
        case syntax.Action(verb=verb, object=done):
            return verb == "declare" or (verb == "make" and syntax.noun_in(done) == "move")
    return False
