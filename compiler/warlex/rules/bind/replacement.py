"""Finds the effects that an "instead" replaces."""

from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import NamedTuple

from warlex.lower import syntax
from warlex.model import ir
from warlex.model.ir.base import Tree
from warlex.model.ir.edits import introduced_in, referred_to_in, replaced
from warlex.model.ir.scopes import is_standing
from warlex.model.refusal import RefusalError
from warlex.rules.bind.frames import Frame, Item, effects_of, leaves_of
from warlex.rules.bind.mentions import Mention, referent_of
from warlex.rules.bind.placement import place
from warlex.rules.bind.site import Site, forbids


class Placed(NamedTuple):
    """Where a clause goes, the scopes that it opens there, and the rule that says so."""

    depth: int
    frames: list[Frame]
    rule: str


def with_whole_replacements(clauses: syntax.Sentence) -> list[syntax.Clause]:
    """In "if C, A and B instead", the replacement starts at A."""
    found = list(clauses)
    for last, clause in enumerate(clauses):
        if "instead" not in clause.marks:
            continue
        first = last
        while first and found[first].link in ("and", "comma") and not found[first].openers:
            if found[first].closers or found[first - 1].closers:
                break
            first -= 1
        if first < last and (found[first].openers or found[first].link == "aside"):
            later = tuple(effect for other in found[first + 1 : last + 1] for effect in other.effects)
            span = (found[first].span or (0, 0))[0], (clause.span or (0, 0))[1]
            found[first] = found[first].but(marks=("instead",), replacing_too=later, span=span)
            found[last] = clause.but(marks=())
    return found


def place_replacement(site: Site, frames: list[Frame], mentions: list[Mention]) -> Placed:
    """Takes the effects that the clause replaces out of the tree, and into an `instead` that it opens."""
    # A condition between a trigger and a duration is tested once, when that trigger comes.
    tested_once = [type(scope) for scope in site.scopes[:3]] == [ir.When, ir.If, ir.Until]
    tests = [frame for frame in frames if isinstance(frame.scope, ir.If | ir.While) and not tested_once]
    rest = [frame for frame in frames if frame not in tests]
    tested_again = any(
        isinstance(earlier.scope, ir.Until) and later in tests for earlier, later in pairwise(frames)
    )
    if tested_again and tests[0] is frames[0]:
        raise site.ambiguous("‘instead’ has conditions both before its duration and during it")
    scopes = [frame.scope for frame in rest if frame.scope]
    instead = ir.Instead(span=site.clause.span)
    marker = Frame(scope=instead, sentence=site.sentence)
    found = _replaced(site, scopes)
    if found is None:
        if site.clause.replacing_too and _may_replace_its_neighbour(site, scopes):
            raise site.ambiguous("‘instead’ may cover both effects, or put one in place of the other")
        # What is done in place of a forbidden step is done wherever that step would be.
        in_its_place = forbids(site.open[-1].last) and site.clause.link != "stop"
        return Placed(
            site.top if in_its_place else place(site)[0], [*frames, marker], "instead_of_the_core_rules"
        )
    depth, usual = found
    if depth == 0 and "roll_dice" not in _concerns([*site.effects, *scopes]) and site.deepest(ir.RollDice):
        if tests or not site.has_duration:
            raise site.ambiguous("‘instead’ reaches out of the roll that it depends on")
        return _around_its_step(site, depth, usual, frames)
    _check_replacement(site, usual, scopes, is_tested=bool(tests))
    if tests and _narrows(usual, scopes):
        # The other attacks keep the usual effects, even where the condition holds.
        tests, rest = [], frames
    if not tests and _leaves_its_choice(site, depth, usual):
        return _around_its_step(site, depth, usual, frames)
    body = site.open[depth].body
    body[:] = [item for item in body if not any(item is gone for gone in usual)]
    marker.usual = marked.body if (marked := _marked_as_usual(usual[0])) else usual
    if all(any(isinstance(item, ir.Select) for item in side) for side in (usual, site.effects)):
        marker.usual = _as_the_same_selection(site, usual, mentions, site.open[depth])
    if conditions := tuple(f.scope.condition for f in tests if isinstance(f.scope, ir.If | ir.While)):
        condition = conditions[0] if len(conditions) == 1 else ir.AllOf(conditions=conditions)
        marker.scope = instead.but(condition=condition)
        _of_the_same_ones(site, marker.usual, condition, rest)
        if not marked and not body:
            marker.duration = duration_after_the_test(site, depth, usual, condition)
    for mention in mentions:
        if mention.home in tests or mention.home in site.open[depth + 1 :]:
            mention.home = marker
    return Placed(depth, [marker, *rest], "instead_of_the_like_effects")


def duration_after_the_test(site: Site, depth: int, earlier: list[Item], test: ir.Node) -> ir.Until | None:
    """In "Until X, A. If it is engaged, B", with "instead" or not, that is asked once, before B starts."""
    until = site.open[depth].scope
    asked_now = site.clause.link == "stop" and isinstance(site.opener, ir.If) and not site.has_duration
    if not (asked_now and isinstance(until, ir.Until)) or site.min_depth >= depth:
        return None
    of_each = introduced_in(effects_of(earlier)).keys() & {ref.label for ref in referred_to_in(test)}
    can_change = any(isinstance(part, ir.Within | ir.State | ir.Compare) for part in ir.walk(test))
    return until if can_change and not of_each else None


def _may_replace_its_neighbour(site: Site, scopes: list[ir.Scope]) -> bool:
    """In "A and B instead", with nothing before them to replace, B may be in place of A."""
    alike = _concerns(site.effects) & _concerns(site.clause.replacing_too)
    on_an_event = site.deepest(ir.When, ir.OnAttack) or any(
        isinstance(s, ir.When | ir.OnAttack) for s in scopes
    )
    after_a_ban = any(map(forbids, (site.open[-1].last, *site.effects)))
    return bool(alike) or not (on_an_event or after_a_ban or site.in_stratagem)


def _of_the_same_ones(site: Site, usual: list[Item], condition: ir.Node | None, frames: list[Frame]) -> None:
    """In "BEAST units have X, or Y while they are engaged", Y is for those that pass the test."""
    asked = {ref.label for ref in referred_to_in(condition)}
    for label, things in introduced_in(effects_of(usual)).items():
        if label in asked and things.quantifier == "all":
            again, same = things.but(label=None), referent_of(things)
            site.effects[:] = [replaced(effect, again, same) for effect in site.effects]
            for frame in frames:
                frame.scope = frame.scope and replaced(frame.scope, again, same)


def _around_its_step(site: Site, depth: int, usual: list[Item], frames: list[Frame]) -> Placed:
    """The choice or roll that the replacement depends on goes inside the `instead` with it."""
    body, step = site.open[depth].body, site.open[depth + 1]
    if any(item is step for item in usual) or body[-1] is not step:
        raise site.ambiguous("‘instead’ reaches out of the step that it depends on")
    marker = Frame(scope=ir.Instead(span=site.clause.span), sentence=site.sentence)
    marker.usual, marker.body = usual, [step]
    body[:] = [*(item for item in body[:-1] if not any(item is gone for gone in usual)), marker]
    site.open.insert(depth + 1, marker)
    return Placed(len(site.open) - 1, frames, "instead_with_its_step")


def _as_the_same_selection(site: Site, usual: list[Item], mentions: list[Mention], home: Frame) -> list[Item]:
    """What follows speaks of whichever was selected, so both selections get one label."""
    match usual, site.effects:
        case [ir.Select(selected=ir.Selector() as old) as first], [ir.Select(selected=ir.Selector() as new)]:
            if (old.noun, old.count) == (new.noun, new.count) and referent_of(old) not in ir.walk(new):
                for mention in mentions:
                    mention.home = home if mention.referent == referent_of(new) else mention.home
                return [first.but(selected=old.but(label=new.label))]
    raise site.ambiguous("what follows may speak of either selection")


def _leaves_its_choice(site: Site, depth: int, usual: list[Item]) -> bool:
    """Whether an "if you do" would be lost, since what is replaced comes before that choice."""
    left = site.open[depth + 1 :]
    replaced_too = bool(left) and any(item is left[0] for item in usual)
    return not replaced_too and any(isinstance(frame.scope, ir.May) and frame.taken for frame in left)


def _marked_as_usual(item: Item | None) -> Frame | None:
    return item if isinstance(item, Frame) and isinstance(item.written, syntax.Usually) else None


def _check_replacement(site: Site, usual: list[Item], scopes: list[ir.Scope], *, is_tested: bool) -> None:
    if not (is_tested or scopes or site.clause.items or all(map(_is_optional, site.effects))):
        raise site.ambiguous("nothing says when ‘instead’ applies")
    only_selects = all(isinstance(leaf, ir.Select) for leaf in leaves_of(usual))
    selects = only_selects or any(isinstance(item, ir.Select) for item in usual)
    plain = all(isinstance(item, ir.Select) for item in usual)
    if selects and not plain and any(isinstance(effect, ir.Select) for effect in site.effects):
        raise site.ambiguous("what follows may speak of either selection")


def _is_optional(effect: ir.Node) -> bool:
    if isinstance(effect, ir.Reroll | ir.IgnoreModifiers):
        return effect.optional
    return isinstance(effect, ir.Act) and effect.modality == "can"


def _narrows(usual: list[Item], scopes: list[ir.Scope]) -> bool:
    """Whether the replacement limits the attacks in a way that the usual effects do not."""
    items = marked.body if (marked := _marked_as_usual(usual[0])) else usual
    earlier = [node for node in ir.walk(effects_of(items)) if isinstance(node, ir.OnAttack)]
    return any(
        (new.against is not None and old.against is None) or len(new.filters) > len(old.filters)
        for new in scopes
        if isinstance(new, ir.OnAttack)
        for old in earlier
    )


def _replaced(site: Site, scopes: list[ir.Scope]) -> tuple[int, list[Item]] | None:
    """The depth of the effects that are replaced, and those effects; None if it is the core rules' outcome.

    `scopes` are the clause's own, less its conditions.
    """
    if any(isinstance(scope, ir.OnResult) for scope in scopes):
        if isinstance(site.open[-1].scope, ir.RollDice) and not site.open[-1].body:
            return None
        raise site.ambiguous("a result that replaces another")
    if site.clause.items:
        marked = _marked_as_usual(site.open[site.base].last)
        return (site.base, [marked]) if marked else None
    if site.effects and all(map(_offers_another_unit, site.effects)):
        return None
    if later := _for_other_rounds(site):
        return later - 1, [site.open[later]]
    wanted = _concerns([*site.effects, *site.clause.replacing_too, *scopes])
    top = (site.deepest(ir.Instead) or len(site.open)) - 1
    for depth in range(top, site.base - 1, -1):
        if found := [item for item in site.open[depth].body if _concerns([item]) & wanted]:
            return _widened(site, depth, found, scopes, wanted)
    return _unmatched(site, top)


def _for_other_rounds(site: Site) -> int | None:
    """The depth of "in the first battle round", where the replacement opens with a later one."""
    depth = site.deepest(ir.When)
    if not depth or not _names_rounds(site.opener) or not _names_rounds(site.open[depth].scope):
        return None
    if any(isinstance(node, ir.Ref) for node in ir.walk(tuple(site.effects))) and site.min_depth >= depth:
        raise site.ambiguous("it speaks of something that belongs to other battle rounds")
    return depth


def _names_rounds(scope: ir.Scope | None) -> bool:
    triggers = scope.triggers if isinstance(scope, ir.When) else ()
    timings = [timing for trigger in triggers if not trigger.events for timing in trigger.timings]
    return bool(timings) and all(t.period == "battle_round" and t.ordinal and not t.moment for t in timings)


def _offers_another_unit(effect: ir.Node) -> bool:
    """ "It can be attached to this unit instead" takes back no permission."""
    return (
        isinstance(effect, ir.Act)
        and isinstance(effect.action, ir.Action)
        and effect.action.verb == "be_attached"
    )


def _widened(
    site: Site, depth: int, found: list[Item], scopes: list[ir.Scope], wanted: set[Hashable]
) -> tuple[int, list[Item]]:
    """A clause that repeats the duration or trigger replaces the whole of that scope."""
    same = site.deepest(type(scopes[0]), above=depth + 1) if scopes else None
    if same and site.min_depth < same:
        depth, found = same - 1, [site.open[same]]
    if depth > max(site.base, site.min_depth) and _is_rival(site, site.open[depth], found):
        depth, found = depth - 1, [site.open[depth]]
    if not _concerns(found) <= wanted and any(isinstance(item, Frame) for item in found):
        raise site.ambiguous("‘instead’ may replace some of the effects before it, or all")
    return depth, found


def _is_rival(site: Site, frame: Frame, found: list[Item]) -> bool:
    """ "If it is A, X. If it is B, Y instead" does not ask for both A and B."""
    if not (isinstance(frame.scope, ir.If) and isinstance(site.opener, ir.If)) or "also" in site.clause.marks:
        return False
    if site.clause.link == "or" and found == site.effects:
        # "If A, X or, if B, X instead" would say nothing if B needed A.
        return True
    earlier, later = (
        {_question(test) for test in ir.walk(scope.condition) if isinstance(test, ir.Holds)}
        for scope in (frame.scope, site.opener)
    )
    return frame.sentence != site.sentence and len(found) == len(frame.body) and bool(earlier & later)


def _question(test: ir.Holds) -> Hashable:
    """Where a unit is and what it is are two questions, so an answer to one is no rival of the other's."""
    asked = test.predicate.condition if isinstance(test.predicate, ir.Not) else test.predicate
    return test.subject, isinstance(asked, ir.Within)


def _unmatched(site: Site, top: int) -> tuple[int, list[Item]] | None:
    body, stands = site.open[top].body, all(map(is_standing, site.effects))
    if not body and top == 0 and stands and not site.scopes and not site.in_stratagem:
        raise RefusalError("unknown_reference", "‘instead’ has nothing to replace", site.clause.span)
    if body and _is_a_test(body[-1]) and any(isinstance(effect, ir.ModifyRoll) for effect in site.effects):
        raise site.ambiguous("‘instead’ may replace the test, or only change it")
    if not body or forbids(body[-1]) or _is_a_test(body[-1]) or any(map(_comes_before, site.scopes)):
        return None
    if _is_another_way_to_use_it(site):
        return 0, list(site.open[0].body)
    if site.clause.link == "or" and site.previous and len(site.previous.effects) == 1:
        return top, body[-1:]
    if len(body) == 1 and site.in_stratagem and top == 0:
        return top, list(body)
    if len(body) == 1 and site.effects and stands and all(map(is_standing, leaves_of(body))):
        return top, list(body)
    if site.clause.link == "aside" and len(body) == 1 and not isinstance(body[0], Frame):
        # Brackets are about the words just before them.
        return top, list(body)
    raise site.ambiguous("nothing shows what ‘instead’ replaces")


def _comes_before(scope: ir.Scope) -> bool:
    """What is done "instead" when something would happen takes the place of that."""
    events = (
        [event for trigger in scope.triggers for event in trigger.events]
        if isinstance(scope, ir.When)
        else []
    )
    return bool(events) and all(event.moment == "before" for event in events)


def _is_another_way_to_use_it(site: Site) -> bool:
    """A stratagem's "you can instead…", as a new sentence, offers something in place of all before it."""
    clause = site.clause
    offered = any(isinstance(scope, syntax.May) for scope in clause.inner)
    return site.in_stratagem and offered and clause.link == "stop" and not (clause.openers or site.base)


def _is_a_test(item: Item) -> bool:
    return (
        isinstance(item, ir.Act)
        and isinstance(item.action, ir.Action)
        and isinstance(item.action.object, ir.Roll)
    )


def _concerns(items: Iterable[Frame | Tree | None]) -> set[Hashable]:
    """What the effects, bound or not, bear on: a roll, a characteristic, an ability or an action."""
    found: set[Hashable] = set()
    for item in items:
        match item:
            case Frame():
                found |= _concerns([item.scope, *item.usual, *item.body])
            case ir.ModifyRoll() | ir.Reroll() | ir.SetRoll() | ir.RollCounts():
                found.update(item.roll.types)
            case syntax.ModifyRoll() | syntax.Reroll() | syntax.SetRoll() | syntax.RollCounts():
                found.update(item.roll.types)
            case ir.ModifyCharacteristic() | syntax.ModifyCharacteristic():
                found.add(item.characteristic)
            case ir.Grant() | syntax.Grant():
                found.add(_name_of(item.granted))
            case ir.Act() | syntax.Act():
                found.add((item.modality == "cannot", _what_is_done(item.action)))
            case Tree() if isinstance(item, ir.RollDice) or not isinstance(item, ir.Scope):
                found.add(item.kind)
    return found


def _name_of(granted: Tree) -> str:
    for node in ir.walk(granted):
        if isinstance(node, ir.Named | syntax.Named | ir.Called):
            return node.name
        if isinstance(node, ir.Ability | syntax.Ability):
            return node.ability.name
    return granted.kind


def _what_is_done(action: Tree) -> Hashable:
    if not isinstance(action, ir.Action | syntax.Action):
        return None
    match action.object:
        case ir.Roll() | syntax.Roll():
            return action.verb, action.object.types
        case ir.Selector() | ir.Ref() | ir.Named() | syntax.Phrase() | syntax.Anaphor() | syntax.Named():
            return action.verb, action.object.noun
    return action.verb, None
