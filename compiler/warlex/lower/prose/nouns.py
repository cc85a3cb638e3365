"""Lowers nouns.lark."""

from collections.abc import Iterable, Sequence

from warlex.lower.forest import MisfitError, amend, nearest, require
from warlex.lower.prose._fit import fits
from warlex.lower.prose._shared import (
    ENEMY,
    FRIENDLY,
    RULES,
    SAME,
    Determiner,
    Side,
    conjuncts,
    is_relation,
    known_plural,
    pointing,
    without_not,
)
from warlex.lower.prose._words import says_and
from warlex.lower.prose.conditions import all_of, any_of
from warlex.lower.syntax import (
    Ability,
    AllOf,
    Amount,
    Anaphor,
    AnyOf,
    Called,
    Condition,
    Did,
    Holds,
    Keyword,
    Modifier,
    Not,
    Phrase,
    Relation,
    Role,
    Roll,
    State,
    SuchThat,
    Thing,
    Timing,
    Within,
    noun_in,
    pointer_to,
    walk,
)
from warlex.model.ir.sorts import UNITS_AND_MODELS
from warlex.model.ir.vocabulary import Comparison, Noun, Quantifier, StateName
from warlex.model.values import CoreAbility, WeaponAbility
from warlex.parser.known import CORE_KEYWORDS, FACTION_KEYWORDS, GAME_WORDS
from warlex.parser.words import Word


@nearest
def modified(phrase: Thing, modifier: Modifier) -> Phrase:
    if not isinstance(phrase, Phrase):
        raise MisfitError("a thing that is already known cannot be described further")
    agrees = modifier.plural in (None, phrase.plural) or phrase.noun == "instance"
    require(agrees, "the verb does not agree with its noun")
    require(modifier.follows != "relative" or phrase.relative, "‘and that’ must follow a clause with ‘that’")
    require(modifier.follows != "modifier" or phrase.modifiers, "‘and that’ must follow a description")
    require(
        not modifier.nouns or phrase.noun in modifier.nouns, "the description is of another sort of thing"
    )
    named = (
        phrase.owned and phrase.noun == "model" and not phrase.plural and Keyword in map(type, phrase.filters)
    )
    require(not (named and modifier.relative), "a unit’s one named model needs no clause to pick it out")
    added = conjuncts(_at_the_same_time(modifier.condition, phrase))
    has_targets = phrase.noun in ("attack", "charge", "ability") or (modifier.nouns and phrase.bare)
    aims = any(is_relation(part, "targeting") for part in added)
    require(has_targets or not aims, "only an attack or a charge has a target")
    if phrase.noun == "weapon":
        added = tuple(
            part.but(relation="belonging_to") if is_relation(part, "in") else part for part in added
        )
    suits = modifier.nouns == ("weapon",) or all(fits(phrase.noun, part) for part in added)
    require(suits, "the description cannot be true of its noun")
    return amend(
        phrase,
        filters=phrase.filters + added,
        modifiers=phrase.modifiers + len(added),
        relative=phrase.relative or modifier.relative,
    )


def determined(
    determiner: Determiner, nominal: Phrase, label: int | None = None, *, words: Sequence[Word] = ()
) -> Phrase:
    quantifier, count, filters = determiner
    require(
        not (words and words[0].text == "either" and nominal.plural), "‘either’ does not go with a plural"
    )
    several = quantifier == "exactly" and count != 1
    require(not (quantifier == "a" and nominal.plural and nominal.noun), "‘a’ does not go with a plural")
    one_unit = determiner == Determiner("exactly", 1) and nominal.noun == "unit"
    plural = (nominal.plural and not one_unit) or (several and not nominal.noun)
    return amend(
        nominal,
        quantifier=quantifier,
        count=count,
        filters=filters + nominal.filters,
        label=label,
        plural=plural,
    )


def bare(nominal: Phrase, label: int | None) -> Phrase:
    if nominal.noun == "instance" and not nominal.plural:
        raise _name_as_noun(nominal)
    named_weapon = nominal.noun == "weapon" and any(isinstance(part, Called) for part in nominal.filters)
    sort_of_attack = nominal.noun == "attack" and nominal.filters
    needs_none = nominal.plural or nominal.noun is None or named_weapon or sort_of_attack
    require(needs_none, "a singular noun needs an article")
    return amend(nominal, quantifier="all", label=label, bare=True)


def the_one(nominal: Phrase, label: int | None) -> Phrase:
    """With nothing more said of it, binding takes it for a reference."""
    _require_no_name(nominal)
    return amend(nominal, quantifier="the", label=label)


def _require_no_name(nominal: Phrase) -> None:
    """The words "the Stealth ability" name one rule. They do not describe a sort of ability."""
    of_a_rule = nominal.noun in RULES or nominal.noun in ("order", "keyword")
    one_of_a_set = {State(state="chosen"), State(state="same")}.intersection(nominal.filters)
    if of_a_rule and not one_of_a_set and any(map(_name_in, nominal.filters)):
        raise _name_as_noun(nominal)


def _name_in(condition: Condition) -> str | None:
    match condition:
        case Called(name=name) | Keyword(keyword=name):
            return name
        case Relation(object=Ability(ability=ability)):
            return ability.name
        case AnyOf(conditions=[Called(name=name), *others]) if all(isinstance(o, Called) for o in others):
            return name
    return None


def _name_as_noun(nominal: Phrase) -> MisfitError:
    name = next(filter(None, map(_name_in, nominal.filters)), None)
    if name is None:
        return MisfitError("a singular noun needs an article")
    return MisfitError(f"‘{name}’ is a rule’s name, but is used here as a noun")


def possessed(owner: Thing, nominal: Phrase, label: int | None = None) -> Phrase:
    if not nominal.plural:
        _require_no_name(nominal)
    require(nominal.noun != "unit" or nominal.filters, "a model is in its unit, and does not own it")
    if noun_in(owner) == "weapon":
        require(nominal.noun == "attack" and nominal.plural, "a weapon can own only its attacks")
        made_with = Relation(relation="made_with", object=owner)
        return amend(nominal, quantifier="all", filters=(*nominal.filters, made_with))
    require(noun_in(owner) in UNITS_AND_MODELS, "only a unit, model, weapon or player can own something")
    require(owner != Role(role="your_opponent") or nominal.noun == "unit", "a player can own only units")
    if nominal.filters == (Keyword(keyword="TRANSPORT"),) and not (nominal.noun or nominal.plural):
        aboard = Relation(relation="embarked_within", object=Role(role="the_same"))
        carries = SuchThat(condition=Holds(subject=owner, predicate=aboard))
        return amend(nominal, quantifier="the", filters=(*nominal.filters, carries), label=label, owned=True)
    part = Relation(relation="in" if nominal.noun in ("model", None) else "belonging_to", object=owner)
    every = nominal.plural or nominal.noun == "weapon"
    nominal = nominal.but(bare=every, owned=True)
    return amend(nominal, quantifier="all" if every else "the", filters=(*nominal.filters, part), label=label)


def partitive(determiner: Determiner, things: Thing, *, words: list[Word]) -> Phrase:
    """So many "of those units"."""
    quantifier, count, filters = determiner
    require(quantifier != "all", "‘each of’ them is all of them, not a part")
    things = known_plural(things)
    own = isinstance(things, Anaphor) and things.pointer == "your"
    require(not own, "‘of your’ describes your things, and does not refer back to them")
    listed = things.noun in ("ability", "instance") and any(word.text == "the" for word in words)
    require(not listed, "‘of the’ points to a list here, not back to abilities that were spoken of")
    return Phrase(
        noun=things.noun,
        quantifier=quantifier,
        count=count,
        filters=(*filters, Relation(relation="among", object=things)),
        plural=quantifier == "some" or count not in (None, 1),
    )


def partitive_possessed(determiner: Determiner, owner: Thing, nominal: Phrase) -> Phrase:
    require(nominal.plural, "‘one of’ or ‘each of’ must be followed by a plural")
    return determined(determiner, possessed(owner, nominal)).but(plural=determiner.number != 1, bare=False)


def partitive_friendly(determiner: Determiner, nominal: Phrase) -> Phrase:
    among_yours = Relation(relation="among", object=pointing("your", nominal))
    return partitive(determiner, pointing("that", nominal), words=[]).but(filters=(among_yours,))


def one_of_the(determiner: Determiner, nominal: Phrase) -> Phrase:
    why = "‘of the’ refers back here, and does not describe"
    require(nominal.noun in ("ability", "instance", "order", "stratagem") or nominal.filters, why)
    require(nominal.noun not in UNITS_AND_MODELS or isinstance(nominal.filters[0], Relation), why)
    return determined(determiner, nominal).but(plural=determiner.number != 1)


def any_type_of(determiner: Determiner, nominal: Phrase) -> Phrase:
    if determiner.quantifier == "all" and nominal.noun in ("model", "unit", "terrain_feature"):
        return amend(nominal, quantifier="all", plural=True, bare=True)
    any_move = nominal.noun == "move" and determiner.quantifier == "some"
    require(any_move, "‘type of’ is understood only in ‘any type of move’ and ‘all types of model’")
    return amend(nominal, plural=False)


def any_other() -> Phrase:
    return Phrase(noun="instance", quantifier="some", filters=(State(state="other"),), plural=True)


def as_many(quantifier: Quantifier, nominal: Phrase, label: int | None, amount: Amount) -> Phrase:
    return amend(nominal, quantifier=quantifier, count=amount, label=label)


def as_many_from(nominal: Phrase, unit: Thing, amount: Amount) -> Phrase:
    require(nominal.noun in ("model", None), "only models are taken ‘from’ a unit")
    models = nominal.but(noun="model", filters=(*nominal.filters, Relation(relation="in", object=unit)))
    return as_many("exactly", models, None, amount)


def as_many_as_rolled(nominal: Phrase) -> Phrase:
    require(nominal.noun == "model", "‘that number of’ can count only models here")
    return as_many("exactly", nominal, None, Roll(types=()))


def warlord(side: Side, keywords: Condition | None = None) -> Phrase:
    filters = (State(state=side), State(state="warlord"), *(conjuncts(keywords) if keywords else ()))
    return Phrase(noun="model", quantifier="the", filters=filters)


def quantifier(name: Quantifier, count: Amount | None = None) -> Determiner:
    return Determiner(name, count)


def another() -> Determiner:
    return Determiner("a", filters=(State(state="other"),))


def single() -> Determiner:
    return Determiner("exactly", 1)


def additional(count: Amount) -> Determiner:
    return Determiner("exactly", count, (State(state="additional"),))


def at_least(count: int) -> Determiner:
    return Determiner("some") if count == 1 else Determiner("at_least", count)


def described(*parts: Condition | Phrase) -> Phrase:
    """Adjectives, and then their noun."""
    (noun,) = (part for part in parts if isinstance(part, Phrase))
    filters = _flat(part for part in parts if not isinstance(part, Phrase)) + noun.filters
    if noun.noun in ("unit", "model"):
        names = [part.name.upper() for part in walk(filters) if isinstance(part, Called)]
        require(not any(map(_has_a_keyword, names)), "ambiguous: those words may be keywords or a name")
    require(not (FRIENDLY in filters and ENEMY in filters), "nothing is both friendly and enemy")
    if noun.noun == "attack":
        filters = tuple(map(_of_the_weapon, filters))
    require(
        all(fits(noun.noun, part, before=True) for part in filters), "an adjective does not suit its noun"
    )
    return amend(noun, filters=filters)


def _flat(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    return tuple(part for condition in conditions for part in conjuncts(condition))


def _has_a_keyword(name: str) -> bool:
    return any(f" {keyword} " in f" {name} " for keyword in CORE_KEYWORDS | FACTION_KEYWORDS)


def _of_the_weapon(adjective: Condition) -> Condition:
    """A "[BLAST] attack" is one made with a [BLAST] weapon."""
    sort = without_not(adjective)
    sorts = sort.conditions if isinstance(sort, AnyOf) else (sort,)
    if all(isinstance(sort, Called | Relation) for sort in sorts):
        weapon = Phrase(noun="weapon", quantifier="a", filters=(adjective,))
        return Relation(relation="made_with", object=weapon, span=adjective.span)
    return adjective


def keyworded(*parts: Condition, words: list[Word]) -> Phrase:
    """Keywords with no noun after them."""
    require(not words[-1].written.islower(), "a keyword with no noun after it must have a capital")
    filters, plural = _flat(parts), _is_plural(words[-1].text)
    both = isinstance(parts[-1], AnyOf) and says_and(words, parts[-1])
    require(not both or plural, "singular keywords joined by ‘and’ are two things, not one")
    require(all(fits(None, part, before=True) for part in filters), "an adjective does not suit its keyword")
    return Phrase(noun=None, quantifier="a", filters=filters, plural=plural)


def armed(*parts: Condition, words: list[Word]) -> Phrase:
    """A weapon's name with no noun after it."""
    require(all(isinstance(part, State) for part in parts[:-1]), "an adjective does not suit its weapon")
    return described(*parts, noun_of("weapon", words=words))


def pistols(*, words: list[Word]) -> Phrase:
    return noun_of("weapon", words=words).but(filters=(with_ability(WeaponAbility(name="pistol")),))


def named_rule(*parts: Condition | str, words: list[Word]) -> Phrase:
    """Adjectives, and then a name: "a Ritual" is one of whatever goes by that name."""
    name = str(parts[-1])
    adjectives = [
        part
        for part in parts
        if (isinstance(part, State) and fits("instance", part))
        or (isinstance(part, AnyOf) and all(isinstance(option, Called) for option in part.conditions))
    ]
    require(len(adjectives) == len(parts) - 1, "an adjective does not suit the name after it")
    plural = words[-1].text.endswith("s") and not name.endswith("s")
    return Phrase(noun="instance", quantifier="a", filters=(*adjectives, Called(name=name)), plural=plural)


def either_nominal(*nominals: Phrase) -> Phrase:
    """In "one X unit or Y unit", one article covers both."""
    alike = len({(nominal.noun, nominal.plural) for nominal in nominals}) == 1 and not nominals[0].plural
    require(alike, "nouns that share an article must be the same singular noun")
    require(
        all(nominal.filters for nominal in nominals), "nouns that share an article each need an adjective"
    )
    sides = tuple(part for part in nominals[0].filters if part in (FRIENDLY, ENEMY, State(state="other")))
    options = [all_of(*(part for part in nominal.filters if part not in sides)) for nominal in nominals]
    return amend(nominals[-1], filters=(*sides, any_of(*options)))


def targets_of(charge: Thing, *, words: list[Word]) -> Phrase:
    require(noun_in(charge) == "charge", "only a charge has several targets to choose from")
    relation = Relation(relation="targeted_by", object=charge)
    return Phrase(noun="unit", quantifier="a", filters=(relation,), plural=words[0].text == "targets")


def charge_targets(*, words: list[Word]) -> Phrase:
    return targets_of(pointer_to("charge"), words=words[1:])


def noun_of(name: Noun, *, words: list[Word]) -> Phrase:
    last = words[-1].text
    if last.endswith(("ed", "ing")) and name != "weapon":
        raise MisfitError(f"‘{last}’ is a verb, but is used here as a noun")
    return Phrase(noun=name, quantifier="a", plural=_is_plural(last))


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us"))


def unit_or_model(*, words: list[Word]) -> Phrase:
    return noun_of("unit", words=words).but(noun=None)


def eligible_target(*, words: list[Word]) -> Phrase:
    return noun_of("unit", words=words).but(filters=(State(state="eligible"),))


def state(name: StateName) -> State:
    return State(state=name)


def not_state(name: StateName) -> Not:
    return Not(condition=State(state=name))


def non_keyword(keywords: Condition) -> Not:
    require(not isinstance(keywords, AllOf), "‘non’ covers only the keyword that it is joined to")
    return Not(condition=keywords)


def called(name: str) -> Called:
    return Called(name=name)


def weapon_called(name: str) -> Called:
    return Called(name=name, weapon=True)


def with_ability(ability: WeaponAbility) -> Condition:
    if ability.name == "psychic":
        return State(state="psychic")
    return Relation(relation="having", object=Ability(ability=ability))


def with_any_ability(*abilities: WeaponAbility) -> Condition:
    return any_of(*map(with_ability, abilities))


def with_core_ability(value: CoreAbility) -> Relation:
    require(value.name != "leader", "‘Leader’ before a noun is a sort of unit, not the ability")
    return Relation(relation="having", object=Ability(ability=value))


def mixed_sorts(*sorts: Condition) -> Condition:
    """A "PSYKER/battle-shocked unit" is one or the other."""
    choice = any_of(*sorts)
    mixed = isinstance(choice, AnyOf) and len(set(map(type, choice.conditions))) > 1
    require(mixed, "the choices are all keywords or all states, not a mixture")
    abilities = {part.name for part in walk(choice) if isinstance(part, CoreAbility)}
    require(not abilities & GAME_WORDS, "ambiguous: that word may be a keyword or an ability")
    return choice


def so_many_or(count: int, degree: Comparison) -> Determiner:
    return at_least(count) if degree == "greater_than" else Determiner("up_to", count)


def past_so_many(degree: Comparison, count: int) -> Determiner:
    return Determiner("more_than" if degree == "greater_than" else "fewer_than", count)


def without_ability(ability: WeaponAbility) -> Not:
    return Not(condition=with_ability(ability))


def other_rule_that(condition: Condition) -> Phrase:
    """In "in addition to any that is active", those are the other rules of its sort."""
    require(is_relation(condition, "active_for"), "nothing says what sort of thing is meant")
    return modified(any_other(), Modifier(condition=condition, relative=True))


def _at_the_same_time(condition: Condition, phrase: Phrase) -> Condition:
    """In "a unit that moved this phase (excluding those that Advanced)", both were this phase."""
    match condition, phrase.filters[-1:]:
        case Not(condition=Did(during=None, just=False) as deed), [Did(during=Timing() as during)]:
            return condition.but(condition=deed.but(during=during))
    return condition


def same_area_as(area: Phrase, other: Thing) -> Phrase:
    require(
        area.noun in ("entry_zone", "terrain_area", "terrain_feature"), "only an area is shared in that way"
    )
    holds_it = SuchThat(condition=Holds(subject=other, predicate=Within(of=SAME)))
    return amend(area, filters=(holds_it,), modifiers=1)


def none_of_them(*keywords: Condition) -> Condition:
    return all_of(*map(non_keyword, keywords))
