"""Lowers listed_units.lark."""

from typing import TypeGuard

from warlex.lower.forest import MisfitError, amend, require
from warlex.lower.prose._shared import Determiner, NameList, is_relation
from warlex.lower.prose._words import name_as_written
from warlex.lower.prose.conditions import all_of, any_of
from warlex.lower.prose.names import all_named
from warlex.lower.prose.nouns import bare, determined
from warlex.lower.syntax import (
    Clause,
    Condition,
    Grant,
    Group,
    Keyword,
    ListedBelow,
    Named,
    Phrase,
    Select,
    Sentence,
    Thing,
    pointer_to,
    walk,
)
from warlex.model.ir.base import SomeTree, Tree, map_children
from warlex.model.ir.vocabulary import Conjunction
from warlex.parser.known import FACTION_KEYWORDS
from warlex.parser.words import Word

Kinds = tuple[Condition, ...]
_LISTED = ("unit", "model", "stratagem")


def datasheets() -> Phrase:
    return Phrase(noun="unit", quantifier="a", plural=True)


def following_units(size: Determiner | None, units: Phrase) -> Phrase:
    require(units.plural and units.noun in _LISTED, "only units, models and Stratagems are listed by name")
    units = units.but(filters=(*units.filters, ListedBelow()))
    return determined(size, units) if size else bare(units, None)


def following_keywords(how_many: Conjunction) -> ListedBelow:
    require(how_many != "and", "a list of keywords is read as a choice of them")
    return ListedBelow()


def any_listed(kinds: Kinds) -> Condition:
    return any_of(*_keywords(kinds))


def spelt_name(*_parts: str, words: list[Word]) -> Keyword:
    name = name_as_written(words).upper()
    of_a_faction = any(name.startswith(f"{faction} ") for faction in FACTION_KEYWORDS)
    require(not of_a_faction, "ambiguous: those words may be one name or several keywords")
    return Keyword(keyword=name)


def spelt_keyword(name: Keyword, *, words: list[Word]) -> Keyword:
    require(all(word.written.isupper() for word in words[1:-1]), "a keyword is in capitals")
    return name


def units_of_a_kind(units: Phrase) -> Condition:
    require(units.bare and units.filters and units.noun in ("unit", "model"), "the item names no units")
    return all_of(*units.filters)


def with_listed_kinds(sentence: Sentence, kinds: Kinds) -> Sentence:
    def filled(node: Tree) -> Tree:
        return any_of(*kinds) if isinstance(node, ListedBelow) else map_children(node, filled)

    places = {node.span for node in walk(sentence) if isinstance(node, ListedBelow)}
    require(len(places) == 1, "nothing before the list says ‘the following’")
    require(not any(map(_lists_stratagems, walk(sentence))), "the items are not the names of Stratagems")
    return tuple(map_children(clause, filled) for clause in sentence)


def for_each_keyword(clause: Clause, kinds: Kinds) -> Clause:
    """The clause once for each keyword, with that in the place of "that keyword"."""
    plain = not (clause.openers or clause.closers or clause.inner or clause.items or clause.subject)
    effects = tuple(
        _with_keyword(effect, keyword) for keyword in _keywords(kinds) for effect in clause.effects
    )
    require(plain and len(set(effects)) == len(effects), "the clause does not speak of ‘that keyword’")
    return amend(clause, effects=effects)


def _with_keyword(node: SomeTree, keyword: Keyword) -> SomeTree:
    def replaced(child: Condition) -> Condition:
        has_it = is_relation(child, "having") and child.object == pointer_to("keyword")
        return keyword if has_it else _with_keyword(child, keyword)

    return map_children(node, replaced)


def select_a_keyword(subject: Thing, kinds: Kinds) -> Clause:
    options = tuple(Named(name=part.keyword, noun="keyword", span=part.span) for part in _keywords(kinds))
    require(len(options) > 1, "there is nothing to choose among")
    selection = Select(selected=Group(conjunction="or", members=options))
    return Clause(effects=(selection, Grant(subject=subject, granted=pointer_to("keyword"))))


def select_keywords(*parts: Named | int | None) -> tuple[Select]:
    options = tuple(part for part in parts if isinstance(part, Named))
    label = parts[-1] if isinstance(parts[-1], int) else None
    return (Select(selected=Group(conjunction="or", members=options, label=label)),)


def _keywords(kinds: Kinds) -> list[Keyword]:
    keywords = [kind for kind in kinds if isinstance(kind, Keyword)]
    if len(keywords) < len(kinds):
        raise MisfitError("an item is no keyword")
    return keywords


def with_listed_names(sentence: Sentence, *names: str, words: list[Word]) -> Sentence:
    """ "One of the following Stratagems: A; B" is "the A or B Stratagem"."""

    def filled(node: Tree) -> Tree:
        if not _lists_stratagems(node):
            return map_children(node, filled)
        require(node.count == 1, "only one of the Stratagems in a list can be used")
        span = node.span and (node.span[0], words[-1].end)
        return all_named("stratagem", NameList("or", names)).but(span=span)

    require(sum(map(_lists_stratagems, walk(sentence))) == 1, "nothing before the list says ‘the following’")
    return tuple(map_children(clause, filled) for clause in sentence)


def _lists_stratagems(node: object) -> TypeGuard[Phrase]:
    return isinstance(node, Phrase) and node.noun == "stratagem" and ListedBelow() in node.filters
