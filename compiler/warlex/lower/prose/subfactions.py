"""Lowers subfactions.lark."""

from warlex.lower.forest import amend, require
from warlex.lower.prose._shared import Determiner, Effects, NameList
from warlex.lower.prose._words import name_as_written
from warlex.lower.prose.conditions import any_of
from warlex.lower.syntax import AnyOf, Keyword, Modifier, Phrase
from warlex.model.ir.armies import ChapterKeyword, DetachmentBan, OneChapter, SingleChapter
from warlex.model.ir.army_conditions import FromBook, FromChapter, PricedUnder, UsesDetachment
from warlex.parser.words import Word


def chapter_keyword(among: str) -> Effects:
    return (ChapterKeyword(among=among),)


def single_chapter() -> Effects:
    return (SingleChapter(),)


def one_chapter(faction: str | None, chapter: str, among: str) -> Effects:
    require(faction in (None, among), "the units admitted and those barred are of different factions")
    return (OneChapter(chapter=chapter, among=among),)


def detachment_name(*_parts: str | int, words: list[Word]) -> str:
    return name_as_written(words).lower()


def detachment_ban(name: str) -> Effects:
    return (DetachmentBan(name=name),)


def uses_detachment() -> UsesDetachment:
    return UsesDetachment()


def uses_named_detachment(name: str) -> UsesDetachment:
    return UsesDetachment(name=name)


def uses_detachment_from_this_book() -> UsesDetachment:
    return UsesDetachment(same_book=True)


def from_chapter(chapter: str) -> FromChapter:
    return FromChapter(chapter=chapter)


def from_book(book: str) -> FromBook:
    return FromBook(book=book)


def found_in_book(book: str) -> Modifier:
    return Modifier(condition=from_book(book), nouns=("unit",))


def priced_under(factions: NameList) -> PricedUnder:
    require(factions.conjunction == "or" or len(factions.names) == 1, "a unit is priced in one section")
    return PricedUnder(factions=factions.names)


def or_priced_with_them(units: Phrase, size: Determiner, noun: Phrase) -> Phrase:
    """ "Those factions" are the keywords by which the first units are described."""
    alike = size == Determiner(units.quantifier) and noun.noun == units.noun and len(units.filters) == 1
    require(alike, "the two sorts of unit are not counted alike")
    keywords = units.filters[0].conditions if isinstance(units.filters[0], AnyOf) else units.filters
    factions = tuple(part.keyword for part in keywords if isinstance(part, Keyword))
    require(len(factions) == len(keywords), "no factions are named before ‘those factions’")
    return amend(units, filters=(any_of(*keywords, PricedUnder(factions=factions)),))
