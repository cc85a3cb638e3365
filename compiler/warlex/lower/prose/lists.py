"""Lowers lists.lark."""

from typing import NamedTuple

from warlex.lower.forest import require
from warlex.lower.prose._shared import Passages
from warlex.lower.syntax import Choose, Clause, ListPointer, Option, Passage, Phrase, Select, Sentence, Thing
from warlex.model.ir.vocabulary import Conjunction

# An option that is only an ability is the selection of it.
Options = tuple[Passage | Select, ...]


class TitledItem(NamedTuple):
    name: str
    tags: tuple[str, ...]
    passages: Passages


def list_pointer(conjunction: Conjunction | None = None) -> ListPointer:
    return ListPointer(conjunction=conjunction)


def truth_pointer(conjunction: Conjunction) -> ListPointer:
    """ "Both of the following are true", whose items are conditions."""
    return list_pointer(conjunction)


def passage(*sentences: Sentence) -> Passage:
    return Passage(clauses=tuple(clause for sentence in sentences for clause in sentence))


def titled_item(name: str, tags: tuple[str, ...] | None, body: Passage | Passages) -> TitledItem:
    return TitledItem(name, tags or (), (body,) if isinstance(body, Passage) else body)


def one_of(passages: Passages) -> Clause:
    return Clause(inner=(Choose(),), items=tuple(option_of(None, None, item) for item in passages))


def one_of_the_list(*passages: Passage) -> Passages:
    return (Passage(clauses=(one_of(passages),)),)


def alternatives_of(first: Passage, *later: int | Passage | None) -> Sentence:
    """Each later option comes after its surcharge, if it has one."""
    surcharges = (None, *(part for part in later if not isinstance(part, Passage)))
    passages = (first, *(part for part in later if isinstance(part, Passage)))
    opened = [bool(item.clauses[0].openers) for item in passages]
    require(all(opened) or not opened[0], "ambiguous: the first words may cover every option")
    options = (option_of(cp, None, item) for cp, item in zip(surcharges, passages, strict=True))
    return (Clause(inner=(Choose(),), items=tuple(options)),)


def option_of(extra_cp: int | None, name: str | None, body: Passage) -> Passage:
    return listed_option(extra_cp, name, (body,))


def listed_option(extra_cp: int | None, name: str | None, passages: Passages) -> Passage:
    first = passages[0].clauses[0]
    weapons = isinstance(first.subject, Phrase) and first.subject.bare and first.subject.noun == "weapon"
    require(name or not (weapons and first.items and not first.openers), "those words name the option")
    return Passage(clauses=(Clause(inner=(Option(name=name, extra_cp=extra_cp or 0),), items=passages),))


def granted_option(extra_cp: int | None, granted: Thing) -> Select:
    require(extra_cp is None, "an ability has no surcharge")
    return Select(selected=granted)


def rendered_option(name: str | None, extra_cp: int | None, passages: Passages) -> Passage:
    return listed_option(extra_cp, name, passages)


def heading(name: str) -> str:
    require(name != "option", "‘Option’ is no name")
    return name
