"""Lowers resources.lark."""

from warlex.lower.forest import MisfitError, require
from warlex.lower.prose._shared import GAP, YOU, Effects, Passages
from warlex.lower.prose._words import require_form
from warlex.lower.syntax import (
    Act,
    Action,
    Amount,
    Called,
    Characteristic,
    Clause,
    Compare,
    Condition,
    Doing,
    FromTable,
    Grant,
    If,
    Manner,
    Modifier,
    ModifyCharacteristic,
    Named,
    Passage,
    Phrase,
    Precedes,
    Relation,
    Resource,
    Roll,
    Scope,
    Sentence,
    Thing,
    When,
    noun_in,
    walk,
)
from warlex.model.ir.base import span_over
from warlex.model.ir.rule import Remark
from warlex.model.ir.vocabulary import ResourceExtent
from warlex.parser.words import Word

COUNTERS = ("token", "dice", "point")


def pool(name: str) -> Named:
    """A pool goes by the name of what it holds, however much of that is in capitals."""
    first, _, last = name.rpartition(" ")
    return Named(name=first if first and last.removesuffix("s") in COUNTERS else name, noun="pool")


def so_much(extent: ResourceExtent, amount: Amount, name: str) -> Resource:
    return Resource(resource=name, amount=amount, quantifier=extent)


def showing(value: Amount) -> Modifier:
    shown = Compare(left=Characteristic(characteristic="value"), comparison="equal_to", right=value)
    return Modifier(condition=shown, nouns=("dice",))


def number_rolled() -> Roll:
    return Roll(types=("dice",))


def gives_its_value(roll: Roll, dice: Thing) -> Effects:
    require(noun_in(dice) == "dice", "only a dice has a value")
    return (ModifyCharacteristic(subject=dice, characteristic="value", operation="set", amount=roll),)


def _last_gain(sentence: Sentence) -> Clause:
    match sentence[-1]:
        case Clause(closers=[], inner=[], items=[], effects=[Act(action=Action(verb="gain"))]) as last:
            return last
    raise MisfitError("that list must follow the gaining of something")


def on_each_occasion(sentence: Sentence, *occasions: Scope) -> Sentence:
    triggers = [scope.triggers for scope in occasions if isinstance(scope, When)]
    require(len(triggers) == len(occasions), "the items are not all times or events")
    when = When(triggers=tuple(one for some in triggers for one in some), span=span_over(*occasions))
    return (*sentence[:-1], _last_gain(sentence).but(closers=(when,), span=None))


def glued_sentence(sentence: Sentence) -> Passage:
    return Passage(clauses=sentence)


def for_each_condition(sentence: Sentence, listed: tuple[Condition | Passage | None, ...]) -> Sentence:
    last = _last_gain(sentence)
    once = Clause(subject=last.subject, effects=last.effects)
    tests = (If(condition=item, span=item.span) for item in listed if isinstance(item, Condition))
    items = tuple(Passage(clauses=(once.but(openers=(test,)),)) for test in tests)
    after = listed[-1].clauses if isinstance(listed[-1], Passage) else ()
    return (*sentence[:-1], last.but(effects=(), subject=None, items=items, span=None), *after)


def gain_item(gained: Phrase, occasion: Scope) -> Passage:
    require(isinstance(occasion, When), "the item does not say when")
    gain = Act(subject=GAP, modality="must", action=Action(verb="gain", object=gained))
    return Passage(clauses=(Clause(openers=(occasion,), subject=YOU, effects=(gain,)),))


def gains_as_listed(gained: Phrase, *passages: Passage) -> Clause:
    """The lead-in adds nothing, so long as each item gains what it names."""
    names = [part for part in gained.filters if isinstance(part, Called)]
    require(gained.noun in COUNTERS and names, "only a named resource can be gained ‘as follows’")
    require(all(names[0] in walk(passage) for passage in passages), "an item is about something else")
    return Clause(items=passages)


def gains_as_said(gained: Phrase, passages: Passages) -> Clause:
    return gains_as_listed(gained, *passages)


def gains_by_lost_table(gained: Phrase, occasion: Scope, amount: FromTable, others: Passages) -> Clause:
    """What follows the first item's colon is no table, but more ways to gain the same thing."""
    so_many = gained.but(quantifier="exactly", count=amount, bare=False, span=span_over(gained, amount))
    return gains_as_listed(gained, gain_item(so_many, occasion), *others)


def depends_as_listed(noun: Phrase, _holders: Thing, *rest: str | Passages | None) -> Clause:
    """The lead-in adds nothing, so long as each item grants an ability."""
    passages = rest[-1] if isinstance(rest[-1], tuple) else ()
    granting = all(any(isinstance(node, Grant) for node in walk(passage)) for passage in passages)
    require(noun.noun == "ability" and granting, "an item does not say which ability it is")
    return Clause(items=passages)


def gained_before(name: str, later: Doing, *, words: list[Word]) -> Clause:
    require_form("ing", words, later)
    own = (Manner(manner="in_this_way"),) if any(word.text == "way" for word in words) else ()
    return Clause(
        effects=(
            Precedes(first=Action(verb="gain", object=Resource(resource=name), details=own), then=later),
        )
    )


def spending_reminder(*said: str | int) -> Remark:
    require(len(set(said) - {0}) == 1, "the words are about several resources, or set a real limit")
    return Remark(sort="reminder")


def from_the_roll(roll: Roll) -> Modifier:
    return Modifier(condition=Relation(relation="among", object=roll), nouns=("dice",))
