"""Joins a step to the words beside it that say how it is taken."""

from warlex.model import ir
from warlex.model.ir.base import span_over
from warlex.model.ir.edits import introduced_in
from warlex.model.ir.scopes import Effect
from warlex.rules.bind.mentions import ATTACK_ROLLS, referent_of
from warlex.rules.bind.regroup.shared import Effects, is_during, verb_of

# For a verb, those that tell of a part of what it does.
_PARTS = {
    "shoot": ("target",),
    "fight": ("target",),
    "disembark": ("be_set_up",),
    "activate": ("reanimate",),
}
_INGRESS = ir.State(state="ingress")


def how_the_step_is_taken(first: Effect, second: Effect) -> Effects | None:
    """In "it can shoot, but it must target that unit", the second is no further step."""
    if not (isinstance(first, ir.Act) and first.modality in ("can", "must")):
        return None
    how = second.usual[0] if isinstance(second, ir.Instead) and second.usual else second
    if not (isinstance(how, ir.Act) and how.modality in ("must", "only")):
        return None
    parts = ("be_set_up",) if _INGRESS in ir.walk(first.action) else _PARTS.get(verb_of(first) or "", ())
    if verb_of(how) in parts and how.subject == referent_of(first.subject):
        return first, ir.DoingSo(effects=(second,), span=second.span)
    return None


def proviso_on_the_target(first: Effect, second: Effect) -> Effects | None:
    """After "it must target that unit", "and can only do so if…" limits that, and so comes in time."""
    match second:
        case ir.Act(
            modality="cannot",
            action=ir.Action(verb="do_so", details=[ir.Proviso(proviso="unless") as unless]),
        ) if isinstance(first, ir.DoingSo | ir.When) and first.effects:
            *before, aim = first.effects
            if isinstance(aim, ir.Act) and isinstance(aim.action, ir.Action) and aim.action.verb == "target":
                details = (*aim.action.details, unless.but(proviso="provided"))
                span = span_over(aim, second)
                aim = aim.but(modality="only", action=aim.action.but(details=details), span=span)
                return (first.but(effects=(*before, aim)),)
    return None


def step_stays_with_its_subject(first: Effect, second: Effect) -> Effects | None:
    """In "units in it must disembark after it arrives, and they must be set up…", both happen then."""
    match first, second:
        case ir.When(effects=[*before, ir.Act() as last]), ir.Act(
            modality="must", subject=ir.Ref(label=label)
        ):
            if label in introduced_in(last.subject):
                both = how_the_step_is_taken(last, second) or (last, second)
                return (first.but(effects=(*before, *both)),)
    return None


def attacks_cover_each_reroll(first: Effect, second: Effect) -> Effects | None:
    """In "re-roll one Hit roll and one Wound roll when resolving its attacks", the last words cover both."""
    match first, second:
        case ir.Reroll(roll=ir.Roll(subject=None) as roll), ir.When(effects=[ir.Reroll(), *_]):
            if is_during(second, "attack", "resolve") and set(roll.types) <= set(ATTACK_ROLLS):
                return (second.but(effects=(first, *second.effects)),)
    return None


def results_of_either_roll(scope: Effect) -> Effects | None:
    """In "roll one D6, or roll six instead if it is a BEAST: for each 4+…", either roll has those results."""
    match scope:
        case ir.Instead(
            usual=[ir.RollDice(effects=[]) as usual], effects=[ir.RollDice(effects=[_, *_]) as other]
        ):
            return (scope.but(usual=(usual.but(effects=other.effects),)),)
    return None
