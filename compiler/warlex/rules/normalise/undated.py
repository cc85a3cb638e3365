"""Whether a `did` with no time belongs to the occasion that its rule is about. Verifying asks this too."""

from warlex.model.ir import (
    Act,
    Action,
    Did,
    Event,
    Holds,
    Manner,
    MortalWounds,
    Node,
    OnAttack,
    Ref,
    Role,
    Roll,
    RuleIR,
    Select,
    Selector,
    SetState,
    When,
    walk,
)
from warlex.model.ir.vocabulary import Verb
from warlex.rules.normalise.nodes import PASSING_ROLES, Around, alternatives, stated_noun

# Each of these can be part of one unit's attacks, or of one charge.
_IN_ATTACKS: frozenset[Verb] = frozenset({
    "shoot", "fight", "attack", "select_targets", "target", "be_targeted", "hit", "be_hit", "wound", "score",
    "destroy", "be_destroyed", "lose", "suffer", "inflict", "be_allocated", "be_scored", "declare",
    "be_charged",
})  # fmt: skip


def is_undated(node: object) -> bool:
    return isinstance(node, Did) and not (node.during or node.just)


def _is_dated(node: object) -> bool:
    return isinstance(node, Did) and not is_undated(node)


def needs_no_time(did: Did, around: Around) -> bool:
    """True if it is part of a trigger's event or a step of the rule, or only tells of a state."""
    parent = around[-1]
    if isinstance(parent, SetState) or _is_being_wounded(did, around):
        return True
    if isinstance(did.action, Action) and did.action == Action(verb="lose", object=Role(role="the_same")):
        # "The wounds that it has lost" are those that it now lacks.
        return any(isinstance(node, Selector) and node.noun == "wound" for node in around[-3:])
    if any(isinstance(node, SetState) and node.treated for node in around):
        # What counts as something else does so whenever it comes about.
        return True
    subject = parent.subject if isinstance(parent, Holds) else parent
    if isinstance(subject, Selector) and subject.noun == "attack" and any(map(_is_dated, walk(subject))):
        return True
    if any(map(_is_of_the_occasion, walk((did, subject)))):
        return True
    verbs = {action.verb for action in alternatives(did.action)}
    triggering = verbs_of_the_triggers(around)
    by_attacks = verbs == {"be"} and any(isinstance(n, Selector) and n.noun == "attack" for n in walk(did))
    if (verbs <= _IN_ATTACKS or by_attacks) and not triggering.isdisjoint(_IN_ATTACKS):
        return True
    ends_a_move = verbs == {"start"} and "end" in triggering
    return ends_a_move or verbs <= triggering | _verbs_of_the_steps(around[0])


def verbs_of_the_triggers(around: Around) -> set[Verb]:
    """What sets off the scopes around a node, with what a stratagem's target has just done."""
    verbs: set[Verb] = set()
    for node in around:
        if isinstance(node, OnAttack):
            verbs.add("attack")
        elif isinstance(node, RuleIR | When):
            for part in walk((node.when, node.targets) if isinstance(node, RuleIR) else node.triggers):
                if isinstance(part, Event) or (isinstance(part, Did) and part.just):
                    verbs.update(each.verb for each in walk(part.action) if isinstance(each, Action))
                    if any(isinstance(each, Selector) and each.noun == "attack" for each in walk(part)):
                        verbs.add("attack")
    return verbs


def _verbs_of_the_steps(rule: Node) -> set[Verb]:
    verbs: set[Verb] = set()
    for part in walk(rule):
        if isinstance(part, Select):
            verbs.add("select")
        elif isinstance(part, MortalWounds):
            verbs.add("suffer")
        elif isinstance(part, Act) and part.modality in ("must", "can"):
            for action in alternatives(part.action):
                verbs.update(("pass", "fail") if _is_a_test(action) else (action.verb,))
    return verbs


def _is_a_test(action: Action) -> bool:
    return action.verb == "make" and isinstance(action.object, Roll)


def _is_being_wounded(did: Did, around: Around) -> bool:
    match did.action:
        case Action(verb="lose", details=[], object=Role(role="the_same")):
            return [node.noun for node in around if isinstance(node, Selector)][-1:] == ["wound"]
        case Action(verb="lose", details=[], object=lost):
            return stated_noun(lost) == "wound"
    return False


def _is_of_the_occasion(node: object) -> bool:
    match node:
        case Role():
            return node.role in PASSING_ROLES or node.role == "this_ability"
        case Manner():
            return node.manner == "in_this_way"
        case Ref():
            return node.noun in ("attack", "charge", "move")
    return False
