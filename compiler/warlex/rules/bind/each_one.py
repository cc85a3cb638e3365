"""Settles "that unit" and "it" from a clause's own words, in a rule that belongs to no unit.

After a plural, "that unit" is each one of them in turn.
"""

from warlex.lower.syntax import (
    Act,
    Action,
    Anaphor,
    Clause,
    Event,
    ForEach,
    Grant,
    Holds,
    If,
    IfDone,
    Phrase,
    Relation,
    Role,
    Select,
    SuchAOne,
    When,
    While,
    is_pronoun,
    pointer_to,
    walk,
)
from warlex.model.ir.base import Tree
from warlex.model.ir.edits import replaced
from warlex.rules.bind.entries import Entry
from warlex.rules.bind.mentions import ENEMY, FRIENDLY
from warlex.rules.bind.such_phrases import of_any_value

_THAT_UNIT = pointer_to("unit")
# Weapons get a label only if one is written, and no source writes any.
_SPARE_LABEL = 998
_THAT_FRIEND, _THAT_ENEMY = _THAT_UNIT.but(filters=(FRIENDLY,)), _THAT_UNIT.but(filters=(ENEMY,))


def spell_out_each(entries: list[Entry]) -> None:
    earlier: list[Tree] = []
    for at, entry in enumerate(entries):
        later = entries[at + 1].clauses if at + 1 < len(entries) else ()
        if entry.clauses == entry.nodes != () and later and later[0].openers[:1] == (IfDone(who="it"),):
            entry.nodes = (*entry.nodes[:-1], _one_at_a_time(entry.clauses[-1]))
        if earlier and entry.clauses == entry.nodes != () and entry.source.text.startswith("Each time"):
            entry.nodes = (_for_each_spent(entry.clauses[0], earlier[-1]), *entry.nodes[1:])
        if entry.refused or entry.heading:
            earlier = []
            continue
        nodes = []
        for node in entry.nodes:
            nodes.append(_for_each(_with_its_subject(node), earlier) if isinstance(node, Clause) else node)
            earlier.append(nodes[-1])
        entry.nodes = tuple(nodes)


def _one_at_a_time(clause: Clause) -> Clause:
    """Where "each of those units can…" is followed by "if it does", each has a choice of its own."""
    those = clause.subject
    if not (isinstance(those, Anaphor) and those.plural and those.noun == "unit" and those.pointer == "that"):
        return clause
    among = Relation(relation="among", object=those)
    each = ForEach(
        things=Phrase(noun="unit", quantifier="all", filters=(*those.filters, among)), span=those.span
    )
    return clause.but(openers=(*clause.openers, each), subject=_THAT_UNIT.but(span=those.span))


def _for_each_spent(clause: Clause, before: Tree) -> Clause:
    """After "you can spend one or more tokens", "each time you do" is once for each token."""
    match clause.openers, before:
        case [IfDone(who="you") as done, *rest], Clause(
            effects=[
                Act(action=Action(verb="spend", object=Phrase(quantifier="some" | "any_number") as paid))
            ]
        ):
            among = Relation(relation="among", object=Anaphor(pointer="that", noun=paid.noun, plural=True))
            each = ForEach(things=Phrase(noun=paid.noun, quantifier="all", filters=(among,)), span=done.span)
            return clause.but(openers=(done, each, *rest))
    return clause


def _that_has_it_anyway(clause: Clause, earlier: list[Tree]) -> Clause | None:
    """ "If such a weapon already has that ability" is asked of each, leaving out what this rule just gave."""
    match clause.openers, earlier[-1:]:
        case (
            [
                If(
                    condition=Holds(subject=SuchAOne() as such, predicate=Relation(relation="having") as has)
                ) as asks,
                *rest,
            ],
            [
                Clause(
                    subject=Phrase(bare=True) as things, effects=[Grant(granted=given)], inner=[], closers=[]
                ) as grant
            ],
        ) if things.noun == such.noun and has.object in (
            given,
            pointer_to("ability"),
            Role(role="this_ability"),
        ):
            refers_back = any(isinstance(node, Anaphor) for node in walk(things))
            if any(not (isinstance(scope, While) and refers_back) for scope in grant.openers):
                return None
            # Words that name the ability again keep their own span.
            had = has.object if has.object == given else of_any_value(given)
            test = Holds(
                subject=such.as_a(Anaphor), predicate=has.but(relation="given_otherwise", object=had)
            )
            each = ForEach(things=things.but(plural=False, bare=False, label=_SPARE_LABEL), span=such.span)
            return clause.but(openers=(each, While(condition=test, span=asks.span), *rest))
    return None


def _for_each(clause: Clause, earlier: list[Tree]) -> Clause:
    if anyway := _that_has_it_anyway(clause, earlier):
        return anyway
    if isinstance(clause.subject, SuchAOne) and clause.subject.each:
        return _each_such(clause, clause.subject, earlier)
    if (each := _after_a_grant_to_each(clause, earlier)) or _THAT_UNIT not in walk(clause):
        return each or clause
    if _tests_its_own_subject(clause, earlier):
        earlier = []
    # Only a rule that so far says what a whole class has leaves no doubt of what is meant.
    standing = all(isinstance(node, Clause) and not (node.openers or node.inner) for node in earlier)
    units = [node for node in walk((*earlier, clause)) if _may_be_a_unit(node)]
    tests = all(isinstance(scope, If | While) for scope in clause.openers)
    match units:
        case [Phrase(noun="unit", plural=True, bare=True) as things] if (
            standing and tests and (not clause.items or clause.subject == things)
        ):
            scope = ForEach(things=things.but(plural=False, bare=False), span=things.span)
            clause = replaced(clause, things, _THAT_UNIT)
            lasting = (s.as_a(While) if isinstance(s, If) else s for s in clause.openers)
            return clause.but(openers=(scope, *lasting))
    return clause


def _after_a_grant_to_each(clause: Clause, earlier: list[Tree]) -> Clause | None:
    """After "each BEAST unit has it", "at the start of a phase, if such a unit…" asks about each in turn."""
    units = [node for node in walk(tuple(earlier)) if _may_be_a_unit(node)]
    match clause.openers, units:
        case (
            [
                When() as when,
                If(condition=Holds(subject=SuchAOne(noun="unit", filters=[])) as test) as asks,
                *rest,
            ],
            [Phrase(noun="unit", quantifier="all", plural=False) as things],
        ):
            asked = asks.but(condition=test.but(subject=_THAT_UNIT))
            return clause.but(openers=(when, ForEach(things=things, span=test.span), asked, *rest))
    return None


def _tests_its_own_subject(clause: Clause, earlier: list[Tree]) -> bool:
    """ "BEAST units have Stealth while that unit is engaged", where no unit has been picked out."""
    asks = any(isinstance(n, Holds) and n.subject == _THAT_UNIT for n in walk(clause.closers))
    picked = any(isinstance(node, Select) for node in walk(tuple(earlier)))
    return (
        asks and not (picked or clause.openers) and clause.link == "stop" and _may_be_a_unit(clause.subject)
    )


def _with_its_subject(clause: Clause) -> Clause:
    """A unit does not target itself, and "until you lose control of it" is about an objective marker."""
    for event in (node for node in walk((clause.openers, clause.closers)) if isinstance(node, Event)):
        match event:
            case Event(action=Action(verb="lose_control_of", object=marker)) if is_pronoun(clause.subject):
                return clause.but(subject=marker)
            case Event(subject=None, action=Action(verb="target", object=aim)) if aim == _THAT_ENEMY:
                own = clause.subject and replaced(clause.subject, _THAT_UNIT, _THAT_FRIEND)
                return clause.but(subject=own)
    return clause


def _may_be_a_unit(node: object) -> bool:
    return isinstance(node, Phrase | SuchAOne) and node.noun in ("unit", None)


def _each_such(clause: Clause, such: SuchAOne, earlier: list[Tree]) -> Clause:
    """After "if one or more units lost models", "each such unit" is each of those that did."""
    before = walk((*earlier, clause.openers))
    several = [n for n in before if isinstance(n, Phrase) and n.noun == such.noun and n.plural]
    if len(several) != 1 or several[0].quantifier != "some" or such.filters or such.noun is None:
        return clause
    among = Relation(relation="among", object=Anaphor(pointer="that", noun=such.noun, plural=True))
    each = ForEach(things=Phrase(noun=such.noun, quantifier="all", filters=(among,)), span=such.span)
    return clause.but(openers=(*clause.openers, each), subject=pointer_to(such.noun).but(span=such.span))
