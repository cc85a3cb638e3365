"""New sentences that stand apart from the steps before them: definitions and general limits."""

from warlex.lower import syntax
from warlex.model import ir
from warlex.model.ir.descriptions import Thing
from warlex.model.ir.scopes import Effect
from warlex.rules.bind.mentions import YOU
from warlex.rules.bind.placement.shared import is_timed, mentions
from warlex.rules.bind.site import Site, forbids, is_one_off

_ARMY_FACTION = ir.Named(name="army faction")


def beside_the_army_faction(site: Site) -> int | None:
    """That the army is of the rule's faction is asked of its first sentence alone."""
    scope = site.open[-1].scope
    test = scope.condition if isinstance(scope, ir.If) and site.top == site.base + 1 else None
    return site.base if isinstance(test, ir.Holds) and test.subject == _ARMY_FACTION else None


def paragraph_leaves_the_last_step(site: Site) -> int | None:
    """One that says when it happens is a rule of its own. No other is done once for each of some things."""
    if not site.starts_paragraph or site.in_stratagem or site.refers_back or site.base:
        return None
    if isinstance(site.opener, ir.When) and is_timed(site.opener) and not is_one_off(site.opener):
        return site.base
    match site.opener:
        case ir.If(
            condition=ir.Holds(subject=ir.Selector(), predicate=ir.Does(action=ir.Action(verb="end")))
        ):
            # "If an enemy model ends a move there" names its own moment.
            return site.base
    repeated = site.deepest(ir.ForEach)
    return repeated - 1 if repeated and not site.stands else None


def limit_on_the_whole_rule(site: Site) -> int | None:
    limits = [effect for effect in site.effects if isinstance(effect, ir.LimitAct)]
    only_chosen = all(isinstance(frame.scope, ir.May) for frame in site.open[site.base + 1 :])
    on_the_choice = only_chosen and limits and len(limits) == len(site.effects)
    of_anyone = not site.refers_back and all(map(_bars_any_unit, site.effects)) and site.effects
    after_a_case = of_anyone and site.base < site.top and isinstance(site.open[site.base + 1].scope, ir.If)
    on_any_use = (
        len(site.open[site.base].body) > 1 and not site.scopes and all(map(_allows_a_use, site.effects))
    )
    after_a_case = after_a_case or (on_any_use and site.effects)
    return site.base if on_the_choice or after_a_case or mentions(limits, "this_ability") else None


def limit_guards_every_use(site: Site) -> int | None:
    """ "It cannot make a Surge move while engaged" must hold before that move, and not only after it."""
    tests = all(isinstance(scope, ir.While) or _is_the_same_period(scope) for scope in site.scopes)
    guards = bool(site.effects) and all(_guards_a_step(effect, site) for effect in site.effects)
    if not (guards and tests) or site.refers_back or site.clause.openers:
        return None
    if site.clause.subject == YOU and site.deepest(ir.RollDice):
        # A limit on how you use the dice is one of the steps of rolling them.
        return None
    return site.base if site.deepest(ir.When) and not site.deepest(ir.Until) else None


def _is_the_same_period(scope: ir.Scope) -> bool:
    return isinstance(scope, ir.When) and is_timed(scope) and is_one_off(scope)


def _guards_a_step(effect: Effect, site: Site) -> bool:
    match effect:
        case ir.LimitAct(lifted=False, limit=ir.Limit(instead_of=None, period=period)):
            return period != "use"
        case ir.Act(modality="cannot", subject=ir.Role(role="this_ability")):
            return True
        case ir.Act(
            modality="cannot", action=ir.Action(verb="make", object=ir.Selector(noun="move") as move)
        ):
            steps = site.open[site.base].leaves()
            return bool(move.filters) and any(_offers(step, move) for step in steps)
    return False


def _offers(step: Effect, move: ir.Selector) -> bool:
    match step:
        case ir.Act(
            modality="can", action=ir.Action(verb="make", object=ir.Selector(noun="move") as offered)
        ):
            return offered.filters == move.filters
    return False


def _allows_a_use(effect: Effect) -> bool:
    return isinstance(effect, ir.Act) and (effect.subject, effect.modality) == (
        ir.Role(role="this_ability"),
        "can",
    )


def _bars_any_unit(effect: Effect) -> bool:
    subject = effect.subject if isinstance(effect, ir.Act) and forbids(effect) else None
    return isinstance(subject, ir.Selector) and subject.quantifier == "a" and not subject.filters


def definition_at_the_top(site: Site) -> int | None:
    """ "While a unit is suppressed", "…targets your quarry" and "for the purposes of" hold at all times."""
    opener = site.opener
    test = opener.condition if isinstance(opener, ir.While) else None
    in_a_state = (
        test.subject if isinstance(test, ir.Holds) and isinstance(test.predicate, ir.Called) else None
    )
    named = in_a_state or any(map(_aims_at_a_mark, site.scopes[:1]))
    general = isinstance(in_a_state, ir.Selector) or isinstance(opener, ir.ForPurposes)
    defines = not site.refers_back and (general or (named and not site.in_stratagem))
    defines = (
        defines or _says_who_is_eligible(site) or any(_is_said_of_any_unit(effect) for effect in site.effects)
    )
    return site.base if defines or "gloss" in site.clause.marks else None


def _aims_at_a_mark(scope: ir.Scope) -> bool:
    """Whether it is about attacks on a named target, or on any unit in a named state."""
    match scope:
        case ir.OnAttack(against=ir.Selector(filters=filters)):
            return any(isinstance(part, ir.Called) for part in filters)
        case (
            ir.OnAttack(against=target)
            | ir.When(
                triggers=[
                    ir.Trigger(
                        events=[ir.Event(moment="during", action=ir.Action(verb="target", object=target))]
                    )
                ]
            )
        ):
            return isinstance(target, ir.Named)
    return False


def doers_with_their_action(site: Site) -> int | None:
    """ "Units that do so" are those that have just taken the last step."""
    subjects = [effect.subject for effect in site.effects if isinstance(effect, ir.Act | ir.SetState)]
    does_so = ir.Does(action=ir.Action(verb="do_so"))
    return site.top if not site.clause.openers and does_so in ir.walk(tuple(subjects)) else None


def _is_said_of_any_unit(effect: Effect) -> bool:
    return isinstance(effect, ir.LimitAtOnce) and isinstance(effect.subject, ir.Selector)


def _says_who_is_eligible(site: Site) -> bool:
    """ "A unit is eligible to do it if…" """
    match site.effects:
        case [ir.Act(modality="eligible", subject=ir.Selector(quantifier="a", filters=()))]:
            return not site.refers_back
    return False


def whole_class_at_the_top(site: Site) -> int | None:
    """What all the units with a keyword have does not wait on something that one unit does."""
    subject = site.clause.subject
    classes = (n for n in ir.walk(subject) if isinstance(n, syntax.Phrase) and n.bare and n.plural)
    by_keyword = any(isinstance(part, ir.Keyword) for phrase in classes for part in phrase.filters)
    above = [frame.scope for frame in site.open[site.base + 1 :]]
    on_events = all(isinstance(s, ir.OnAttack) or (isinstance(s, ir.When) and not is_timed(s)) for s in above)
    plain = not (site.in_stratagem or site.refers_back or site.clause.openers or site.has_duration)
    return site.base if by_keyword and on_events and plain and site.stands else None


def bonus_for_what_is_held_at_the_top(site: Site) -> int | None:
    """After "each time…, it gains 1 Ember token", "for each Ember token it has" is counted at all times."""
    counts = site.scopes[0] if site.scopes else None
    trigger = site.deepest(ir.When)
    if not (isinstance(counts, ir.ForEach) and trigger) or site.in_stratagem or site.has_duration:
        return None
    if not site.effects or not all(map(_is_a_bonus, site.effects)):
        return None
    steps = (leaf.action for leaf in site.open[trigger].leaves() if isinstance(leaf, ir.Act))
    given = [
        step.object for step in steps if isinstance(step, ir.Action) and step.verb in ("gain", "place", "add")
    ]
    held = bool(_sorts_in(given) & _sorts_in([counts.things]))
    if held == site.refers_back:
        raise site.may_be_covered_by("trigger")
    return site.base if held else None


def _is_a_bonus(effect: Effect) -> bool:
    if isinstance(effect, ir.ModifyRoll):
        return effect.roll.subject is not None
    return isinstance(effect, ir.ModifyCharacteristic | ir.Grant)


def _sorts_in(things: list[Thing | None]) -> set[str]:
    """The names of the tokens and resources."""
    parts = list(ir.walk(tuple(things)))
    resources = {part.resource for part in parts if isinstance(part, ir.Resource)}
    return resources | {part.name for part in parts if isinstance(part, ir.Called)}


def use_of_a_name_at_the_top(site: Site) -> int | None:
    """What is said of "your Ember marker" needs no duration, since the name itself lasts only so long."""
    until = site.deepest(ir.Until)
    if not until or not site.stands or site.in_stratagem or site.refers_back or site.clause.marks:
        return None
    given = [leaf.state for leaf in site.open[until].leaves() if isinstance(leaf, ir.SetState)]
    needed = [_names_in(scope) for scope in site.scopes]
    return site.base if any(_names_in(*given) & names for names in needed) else None


def _names_in(*nodes: ir.Node) -> set[str]:
    """Those that are asked for, and not those that are ruled out."""
    if any(isinstance(node, ir.Not) for node in ir.walk(nodes)):
        return set()
    return {node.name for node in ir.walk(nodes) if isinstance(node, ir.Called | ir.Named)}
