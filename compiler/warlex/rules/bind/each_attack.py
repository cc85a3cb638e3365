"""Where a clause says what some attacks have and then asks about one of them, it is said of each in turn.

"Its attacks have +1 S if the target is a VEHICLE" becomes "each time it makes an attack, that attack has…".
"""

from warlex.lower.syntax import (
    Action,
    Anaphor,
    Characteristic,
    Choose,
    Clause,
    Condition,
    Event,
    ForEach,
    Holds,
    If,
    OnAttack,
    Phrase,
    Relation,
    Role,
    Scope,
    Sentence,
    Thing,
    Trigger,
    Until,
    When,
    While,
    pointer_to,
    walk,
)
from warlex.model.ir.base import Tree, map_children
from warlex.model.ir.vocabulary import OF_WEAPONS, RoleName
from warlex.rules.bind.entries import Entry

_PARTS: tuple[RoleName, ...] = (
    "the_target", "the_attacking_model", "the_attacking_unit", "the_attacking_weapon",
)  # fmt: skip
_THAT_ATTACK, _THAT_UNIT = pointer_to("attack"), pointer_to("unit")
_Test = If | While | ForEach


def spell_out_each_attack(entries: list[Entry], *, owned: bool) -> None:
    """In a rule that is not `owned`, "that unit" can be whichever one makes or suffers the attack."""
    for at, entry in enumerate(entries):
        if entry.refused or not entry.nodes or entry.clauses != entry.nodes:
            continue
        *earlier, clause = entry.clauses
        attacks = clause.subject
        if not (isinstance(attacks, Phrase) and attacks.noun == "attack" and attacks.bare):
            continue
        sequel = _sequel(entries[at + 1 :])
        later = sequel.clauses if sequel else ()
        own = _tests_in(clause.but(openers=()))
        asked = [*own, *(test for part in later for test in _tests_in(part))]
        of_a_unit = not owned and _has_one_sort_of_unit(attacks) and _THAT_UNIT in walk(tuple(asked))
        of_one = any(map(_speaks_of_one, (*asked, *attacks.filters)))
        needed = of_one or (of_a_unit and (later or clause.items)) or _points_into(later, attacks)
        if needed and (each := _of_each(clause, attacks, alone=not earlier)):
            entry.nodes = (*earlier, each)
            if sequel:
                sequel.nodes = tuple(map(_in_the_singular, later))


def _sequel(rest: list[Entry]) -> Entry | None:
    """The next sentence, if it says what the same attacks have on some condition."""
    if not rest or rest[0].refused or rest[0].clauses != rest[0].nodes:
        return None
    match rest[0].nodes:
        case [Clause(subject=subject) as clause] if _is_them(subject) and _tests_in(clause):
            return rest[0] if all(isinstance(s, _Test) for s in (*clause.openers, *clause.closers)) else None
    return None


def _tests_in(clause: Clause) -> list[Scope]:
    scopes = map(_as_a_test, (*clause.openers, *clause.closers))
    inner = (test for item in clause.items for part in item.clauses for test in _tests_in(part))
    return [*(scope for scope in scopes if isinstance(scope, _Test)), *inner]


def _as_a_test(scope: Scope) -> Scope:
    """ "When they target a VEHICLE" is no event of its own."""
    match scope:
        case When(
            triggers=[
                Trigger(
                    timings=[], condition=None, events=[Event(action=Action(verb="target") as aim) as event]
                )
            ]
        ) if event.subject and _is_them(event.subject) and aim.object and not aim.details:
            aimed = Relation(relation="targeting", object=aim.object, span=aim.span)
            return If(
                condition=Holds(subject=event.subject, predicate=aimed, span=event.span), span=scope.span
            )
    return scope


def _is_them(thing: Thing | None) -> bool:
    """ "They" or "those attacks"."""
    if not (isinstance(thing, Anaphor) and thing.plural and not thing.filters):
        return False
    return thing.noun == "attack" or (thing.pointer == "it" and thing.noun in (None, "weapon"))


def _is_said_of_them(node: object) -> bool:
    match node:
        case Holds(subject=subject, predicate=predicate):
            aims = isinstance(predicate, Relation) and predicate.relation == "targeting"
            return _is_them(subject) and (aims or (isinstance(subject, Anaphor) and subject.noun == "attack"))
        case Characteristic(characteristic=name, subject=subject):
            return name in OF_WEAPONS and _is_them(subject)
    return False


def _speaks_of_one(words: Scope | Condition) -> bool:
    return any(
        node == _THAT_ATTACK or (isinstance(node, Role) and node.role in _PARTS) or _is_said_of_them(node)
        for node in walk(words)
    )


def _points_into(sequel: Sentence, attacks: Phrase) -> bool:
    """Whether it asks about a thing that only describes the attacks, such as the unit that they target."""
    nouns = {node.noun for node in walk(attacks) if isinstance(node, Phrase) and node.quantifier == "a"}
    asked = walk(tuple(test for clause in sequel for test in _tests_in(clause)))
    return any(isinstance(node, Anaphor) and node.pointer == "that" and node.noun in nouns for node in asked)


def _has_one_sort_of_unit(attacks: Phrase) -> bool:
    units = [node for node in walk(attacks) if isinstance(node, Phrase) and node.noun == "unit"]
    return len(units) == 1 and units[0].bare


def _of_each(clause: Clause, attacks: Phrase, *, alone: bool) -> Tree | None:
    """A duration at the end goes outside the attack, unless it may cover earlier clauses too."""
    durations = tuple(scope for scope in clause.closers if isinstance(scope, Until))
    tests = tuple(_as_a_test(scope) for scope in clause.closers if not isinstance(scope, Until))
    if (durations and not alone) or not all(isinstance(scope, _Test) for scope in tests):
        return None
    free = [item for item in clause.items if not _tests_in(item.clauses[0])]
    if len(free) > 1 and any(isinstance(scope, Choose) for scope in clause.inner):
        # A free choice is made once, and not for each attack.
        return None
    one = _THAT_ATTACK.but(span=attacks.span)
    each = OnAttack.over(tuple(part for part in attacks.filters if not _speaks_of_one(part)))
    each = each.but(by=_any_one(each.by), against=_any_one(each.against), span=attacks.span)
    asked = (
        If(condition=Holds(subject=one, predicate=part, span=part.span), span=part.span)
        for part in attacks.filters
        if _speaks_of_one(part)
    )
    said = _in_the_singular(clause.but(openers=(), subject=one, closers=tests))
    return said.but(openers=(*clause.openers, *durations, each, *asked))


def _any_one(things: Thing | None) -> Thing | None:
    if isinstance(things, Phrase) and things.bare and things.noun:
        return things.but(quantifier="a", plural=False, bare=False)
    return things


def _in_the_singular(node: Tree) -> Tree:
    """With "that attack" for "they", and a test made of each attack for one that goes on holding."""
    if isinstance(node, Clause):
        node = node.but(openers=tuple(map(_once, node.openers)), closers=tuple(map(_once, node.closers)))
    them = node.subject if isinstance(node, Clause | Holds | Characteristic) else None
    if them and _is_them(them) and (isinstance(node, Clause) or _is_said_of_them(node)):
        node = node.but(subject=_THAT_ATTACK.but(span=them.span))
    return map_children(node, _in_the_singular)


def _once(scope: Scope) -> Scope:
    return scope.as_a(If) if isinstance(scope, While) else _as_a_test(scope)
