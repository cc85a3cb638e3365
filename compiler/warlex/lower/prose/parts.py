"""Lowers parts.lark."""

from warlex.lower.forest import amend, require
from warlex.lower.prose._shared import RULES, Determiner, is_role
from warlex.lower.prose.conditions import all_of
from warlex.lower.prose.nouns import (
    armed,
    described,
    determined,
    noun_of,
    partitive,
    partitive_possessed,
)
from warlex.lower.prose.things import it, that
from warlex.lower.syntax import (
    Anaphor,
    Called,
    Condition,
    Keyword,
    Modifier,
    Phrase,
    Relation,
    Role,
    State,
    Thing,
    UnitOf,
    is_pronoun,
)
from warlex.model.ir.sorts import MODEL_ROLES
from warlex.model.ir.vocabulary import RoleName
from warlex.parser.terms.core import FUNCTION_WORDS
from warlex.parser.words import Word


def both_rules(nominal: Phrase, label: int | None, *, words: list[Word]) -> Phrase:
    require(
        nominal.noun in RULES and words[-1].text.endswith("s"),
        "‘both’ by itself counts only abilities and other rules",
    )
    return amend(nominal, quantifier="all", label=label, plural=True)


def so_many_of_those(count: int, nominal: Phrase) -> Phrase:
    return partitive(Determiner("exactly", count), that(None, nominal), words=[])


def part_of(names: Condition, model: Thing, *, words: list[Word]) -> Phrase:
    require(is_role(model, MODEL_ROLES), "only a model has named sections")
    filters = (names, Relation(relation="belonging_to", object=model))
    plural = any(word.text == "sections" for word in words)
    return Phrase(noun="terrain_section", quantifier="some", filters=filters, plural=plural, owned=True)


def targets_owned(attacker: Thing, *, words: list[Word]) -> Phrase:
    known = isinstance(attacker, Role | Anaphor | UnitOf) and not is_pronoun(attacker)
    require(known and words[-1].text == "targets", "‘targets’ must follow the unit that attacks them")
    aimed = Relation(relation="targeted_by", object=attacker)
    return Phrase(noun="unit", quantifier="all", filters=(aimed,), plural=True, owned=True)


def described_target(*parts: Condition, words: list[Word]) -> Phrase:
    require(State(state="eligible") in parts, "‘target’ after keywords needs ‘eligible’ before them")
    return described(*parts, noun_of("unit", words=words))


def terrain_of_keyword(keywords: Condition, *, words: list[Word]) -> Phrase:
    require(words[-2].text == "terrain", "a ‘feature’ is a terrain feature")
    return described(keywords, noun_of("terrain_feature", words=words))


def terrain() -> Phrase:
    return Phrase(noun="terrain_feature", quantifier="a", plural=True)


def keywords_except(keywords: Condition, exception: Modifier) -> Condition:
    """The exception stands before the noun: "one BEAST (excluding MONSTERS) unit"."""
    return all_of(keywords, exception.condition)


def from_place(place: RoleName) -> Relation:
    return Relation(relation="in", object=Role(role=place))


def named_sections(names: Condition, *, words: list[Word]) -> Phrase:
    require(words[0].written.istitle(), "the name of a part has a capital before its noun")
    return noun_of("terrain_section", words=words).but(filters=(names,))


def all_owned(owner: Thing, nominal: Phrase) -> Phrase:
    return partitive_possessed(Determiner("all"), owner, nominal)


def weapon_profile(weapon: str, profile: str, *, words: list[Word]) -> Phrase:
    require(profile.lower() not in FUNCTION_WORDS, "that word is not the name of a profile")
    return armed(Called(name=f"{weapon} – {profile.lower()}", weapon=True), words=words)


def area_terrain(*, words: list[Word]) -> Phrase:
    return terrain_of_keyword(Keyword(keyword="AREA TERRAIN"), words=words)


def some_parts(determiner: Determiner, model: Thing | None, *, words: list[Word]) -> Phrase:
    """ "All parts of it must be within 1" of another part" is said of the sections of a model."""
    another = State(state="other") in determiner.filters
    require(
        is_pronoun(model) or is_role(model, MODEL_ROLES) or (another and not model), "only a model has parts"
    )
    plural = any(word.text == "parts" for word in words)
    own = Relation(relation="belonging_to", object=model or it())
    return determined(
        determiner, Phrase(noun="terrain_section", quantifier="a", filters=(own,), plural=plural)
    )
