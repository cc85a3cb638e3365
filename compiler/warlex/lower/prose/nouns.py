"""Lowers nouns.lark."""

from typing import Any

from warlex.lower.forest import amend, nearest, require
from warlex.lower.prose._fit import fits
from warlex.lower.prose._shared import RULES, Determiner, pointing
from warlex.lower.prose._words import says_and
from warlex.lower.prose.conditions import all_of, any_of
from warlex.lower.syntax import (
    Ability,
    AllOf,
    AnyOf,
    Called,
    Keyword,
    Modifier,
    Not,
    Phrase,
    Ref,
    Relation,
    Role,
    Roll,
    State,
    pointer_to,
    walk,
)
from warlex.model.values import CoreAbility, WeaponAbility
from warlex.parser.known import CORE_KEYWORDS, FACTION_KEYWORDS, GAME_WORDS
from warlex.parser.words import Word

# Capitals mark an unknown keyword, but these are only shouted.
_PRONOUNS = frozenset(
    {"NOTHING", "NONE", "NOBODY", "ANYTHING", "ANYONE", "EVERYTHING", "EVERYONE", "SOMETHING", "SOMEONE"}
    | {"ALL", "ANY", "BOTH", "NEITHER", "THEM", "THIS", "THAT", "THESE", "THOSE"}
)
_ALLEGIANCES = frozenset({"CHAOS", "IMPERIUM"})
_UNIT_TYPES = CORE_KEYWORDS - _ALLEGIANCES
_FRIENDLY, _ENEMY = State(state="friendly"), State(state="enemy")


@nearest
def modified(phrase: Phrase, modifier: Modifier) -> Phrase:
    require(isinstance(phrase, Phrase), "a known thing takes no description")
    require(
        modifier.plural in (None, phrase.plural) or phrase.noun == "instance",
        "the verb does not agree with its noun",
    )
    require(modifier.follows != "relative" or phrase.relative, "‘and that’ follows no ‘that’")
    require(modifier.follows != "modifier" or phrase.modifiers, "‘and that’ follows no description")
    require(not modifier.nouns or phrase.noun in modifier.nouns, "that excludes another sort of thing")
    condition = modifier.condition
    added = condition.conditions if isinstance(condition, AllOf) else (condition,)
    aimed = phrase.noun in ("attack", "charge") or (modifier.nouns and phrase.bare)
    require(aimed or not _is_aim(added), "it is the attack that has a target")
    if phrase.noun == "weapon":
        added = tuple(
            f.but(relation="belonging_to") if getattr(f, "relation", "") == "in" else f for f in added
        )
    require(
        modifier.nouns == ("weapon",) or all(fits(phrase.noun, part) for part in added),
        "that cannot be said of such a thing",
    )
    return amend(
        phrase,
        filters=phrase.filters + added,
        modifiers=phrase.modifiers + len(added),
        relative=phrase.relative or modifier.relative,
    )


def determined(determiner: Determiner, nominal: Phrase, label: int | None = None) -> Phrase:
    quantifier, count, filters = determiner
    several = quantifier == "exactly" and count != 1
    require(not (quantifier == "a" and nominal.plural and nominal.noun), "‘a’ does not go with a plural")
    plural = nominal.plural or (several and not nominal.noun)
    return amend(
        nominal,
        quantifier=quantifier,
        count=count,
        filters=filters + nominal.filters,
        label=label,
        plural=plural,
    )


def bare(nominal: Phrase, label: int | None) -> Phrase:
    named = any(isinstance(part, Called) for part in nominal.filters) and nominal.noun == "weapon"
    harm = nominal.noun == "attack" and nominal.filters
    require(nominal.noun != "instance" or nominal.plural, "that is one rule’s name")
    require(nominal.plural or nominal.noun is None or named or harm, "a singular noun needs an article")
    return amend(nominal, quantifier="all", label=label, bare=True)


def the_one(nominal: Phrase, label: int | None) -> Phrase:
    """With nothing more said of it, binding takes it for a reference."""
    _require_no_name(nominal)
    return amend(nominal, quantifier="the", label=label)


def _require_no_name(nominal: Phrase) -> None:
    if State(state="chosen") in nominal.filters:
        return
    named = any(isinstance(part, Called | Keyword) or _has_core_ability(part) for part in nominal.filters)
    require(not named or nominal.noun not in (*RULES, "order", "keyword"), "that is one rule’s name")


def _has_core_ability(part: Any) -> bool:
    return isinstance(part, Relation) and isinstance(part.object, Ability)


def possessed(owner: Any, nominal: Phrase, label: int | None = None) -> Phrase:
    if not nominal.plural:
        _require_no_name(nominal)
    require(nominal.noun != "unit" or nominal.filters, "a model’s unit is not one of its possessions")
    require(
        getattr(owner, "noun", None) in ("unit", "model", "weapon", None), "such a thing has no possessions"
    )
    if getattr(owner, "noun", None) == "weapon":
        require(nominal.noun == "attack" and nominal.plural, "a weapon has only attacks")
        return amend(
            nominal,
            quantifier="all",
            filters=(*nominal.filters, Relation(relation="made_with", object=owner)),
        )
    require(owner != Role(role="your_opponent") or nominal.noun == "unit", "a player has no such thing")
    part = Relation(relation="in" if nominal.noun in ("model", None) else "belonging_to", object=owner)
    every = nominal.plural or nominal.noun == "weapon"
    nominal = nominal.but(bare=every, owned=True)
    return amend(nominal, quantifier="all" if every else "the", filters=(*nominal.filters, part), label=label)


def partitive(determiner: Determiner, things: Any, *, words: list[Word]) -> Phrase:
    quantifier, count, filters = determiner
    require(quantifier != "all", "‘each of them’ is all of them")
    require(getattr(things, "plural", isinstance(things, Ref)), "one of several needs several")
    require(getattr(things, "pointer", None) != "your", "those are your own")
    require(
        things.noun not in ("ability", "instance") or all(w.text != "the" for w in words),
        "those are listed elsewhere",
    )
    return Phrase(
        noun=things.noun,
        quantifier=quantifier,
        count=count,
        filters=(*filters, Relation(relation="among", object=things)),
        plural=quantifier == "some" or count not in (None, 1),
    )


def partitive_possessed(determiner: Determiner, owner: Any, nominal: Phrase) -> Phrase:
    require(nominal.plural, "one of several needs several")
    return determined(determiner, possessed(owner, nominal)).but(plural=determiner[1] != 1, bare=False)


def partitive_friendly(determiner: Determiner, nominal: Phrase) -> Phrase:
    return partitive(determiner, pointing("that", nominal), words=[]).but(
        filters=(Relation(relation="among", object=pointing("your", nominal)),)
    )


def as_many(quantifier: Any, nominal: Phrase, label: int | None, amount: Any) -> Phrase:
    return amend(nominal, quantifier=quantifier, count=amount, label=label)


def as_many_as_rolled(nominal: Phrase) -> Phrase:
    require(nominal.noun == "model", "that has its own wording")
    return as_many("exactly", nominal, None, Roll(types=()))


def quantifier(name: str, count: Any = None) -> Determiner:
    return name, count, ()


def another() -> Determiner:
    return "a", None, (State(state="other"),)


def at_least(count: int) -> Determiner:
    return quantifier("some") if count == 1 else quantifier("at_least", count)


def more_than(count: int) -> Determiner:
    return quantifier("more_than", count)


def described(*parts: Any) -> Any:
    *adjectives, noun = parts
    filters = _flat(adjectives) + noun.filters
    if noun.noun in ("unit", "model"):
        names = [part.name.upper() for part in walk(filters) if isinstance(part, Called)]
        require(not any(map(_has_a_keyword, names)), "ambiguous: those words are keywords, not a name")
    require(not (_FRIENDLY in filters and _ENEMY in filters), "nothing is on both sides")
    if noun.noun == "attack":
        filters = tuple(_of_the_weapon(part) for part in filters)
    require(all(fits(noun.noun, part, before=True) for part in filters), "that word does not fit its noun")
    return amend(noun, filters=filters)


def _has_a_keyword(name: str) -> bool:
    return any(f" {keyword} " in f" {name} " for keyword in CORE_KEYWORDS | FACTION_KEYWORDS)


def _of_the_weapon(adjective: Any) -> Any:
    """A "[BLAST] attack" is one made with a [BLAST] weapon."""
    sorts = adjective.conditions if isinstance(adjective, AnyOf) else (adjective,)
    if all(isinstance(sort, Called | Relation) for sort in sorts):
        weapon = Phrase(noun="weapon", quantifier="a", filters=(adjective,))
        return Relation(relation="made_with", object=weapon, span=adjective.span)
    return adjective


def _flat(conditions: Any) -> tuple[Any, ...]:
    return tuple(p for c in conditions for p in (c.conditions if isinstance(c, AllOf) else (c,)))


def keyworded(*parts: Any, words: list[Word]) -> Phrase:
    require(not words[-1].written.islower(), "a keyword with no noun has a capital")
    filters = _flat(parts)
    both = isinstance(parts[-1], AnyOf) and says_and(words, parts[-1])
    require(not both or words[-1].text.endswith("s"), "those are two things")
    require(all(fits(None, part, before=True) for part in filters), "that word does not fit a keyword")
    return Phrase(noun=None, quantifier="a", filters=filters, plural=words[-1].text.endswith("s"))


def armed(*parts: Any, words: list[Word]) -> Any:
    require(all(isinstance(part, State) for part in parts[:-1]), "that word does not fit a weapon")
    return described(*parts, noun_of("weapon", words=words))


def pistols() -> Phrase:
    return Phrase(
        noun="weapon", quantifier="a", filters=(with_ability(WeaponAbility(name="pistol")),), plural=True
    )


def noun_of(name: Any, *, words: list[Word]) -> Phrase:
    last = words[-1].text
    require(not last.endswith(("ed", "ing")) or name == "weapon", "that is a verb")
    return Phrase(noun=name, quantifier="a", plural=last.endswith("s"))


def eligible_target(*, words: list[Word]) -> Phrase:
    return noun_of("unit", words=words).but(filters=(State(state="eligible"),))


def with_ability(ability: WeaponAbility) -> Any:
    if ability.name == "psychic":
        return State(state="psychic")
    return Relation(relation="having", object=Ability(ability=ability))


def called(name: str) -> Called:
    return Called(name=name)


def weapon_called(name: str) -> Called:
    return Called(name=name, weapon=True)


def state(name: Any) -> State:
    return State(state=name)


def not_state(name: Any) -> Not:
    return Not(condition=State(state=name))


def keyword_of(keyword: str) -> str:
    """A few datasheets put a core keyword in the plural, but it is the same keyword."""
    require(keyword not in _PRONOUNS, "that is no keyword")
    return keyword[:-1] if keyword.endswith("S") and keyword[:-1] in CORE_KEYWORDS else keyword


def keyword_choice(*options: Any) -> Any:
    """In "ORKS INFANTRY or MOUNTED", both are ORKS."""
    runs = [_flat([option]) for option in options]
    head, *rest = runs[0]
    lone = [at for at, run in enumerate(runs) if at and len(run) == 1 and _name(run[0]) in _UNIT_TYPES]
    if rest and lone and _name(head) not in _UNIT_TYPES:
        shared = _name(head) in FACTION_KEYWORDS | _ALLEGIANCES and len(rest) == 1
        require(shared, "ambiguous: the first keywords may cover every choice")
        return any_of(*(all_of(head, option) if at in lone else option for at, option in enumerate(options)))
    tail = not rest and len(runs[-1]) > 1 and {_name(head), _name(runs[-1][0])} <= _UNIT_TYPES
    require(not tail, "ambiguous: the last keyword may cover every choice")
    return any_of(*options)


def _name(slot: Any) -> str | None:
    return getattr(slot, "keyword", None)


def non_keyword(keywords: Any) -> Not:
    require(not isinstance(keywords, AllOf), "‘non’ is joined to the first keyword only")
    return Not(condition=keywords)


def keyword_slot(*keywords: str) -> Any:
    options = tuple(Keyword(keyword=keyword) for keyword in keywords)
    return options[0] if len(options) == 1 else AnyOf(conditions=options)


def keyword_run(*slots: Any) -> Any:
    """ "A B/A C" repeats its first keyword, so there the slash parts whole runs."""
    if len(slots) == 1:
        return slots[0]
    runs: list[list[Any]] = [[]]
    for slot in slots:
        first, *others = slot.conditions if isinstance(slot, AnyOf) else (slot,)
        runs[-1].append(first)
        runs += [[other] for other in others]
    for run in runs[1:]:
        heads_a_run = len(run) > 1 and run[0].keyword in FACTION_KEYWORDS
        alone = len(runs[0]) == 1 and runs[0][0].keyword not in FACTION_KEYWORDS
        require(not (heads_a_run and alone), "ambiguous: the slash may part keywords or runs of them")
    if len(runs) > 1 and all(len(run) > 1 for run in runs):
        ends = {run[0] for run in runs}, {run[-1] for run in runs}
        require(any(len(end) == 1 for end in ends), "ambiguous: the slash may part keywords or runs of them")
        return AnyOf(conditions=tuple(AllOf(conditions=tuple(run)) for run in runs))
    if len(slots) == 2 and _name(slots[0]) in FACTION_KEYWORDS and _is_mixed(slots[1]):
        # A faction's own keyword picks the same units with that faction as without it.
        first, *others = slots[1].conditions
        return keyword_choice(all_of(slots[0], first), *others)
    # "PSYKER/DAEMON" offers two of a sort. A sort and a unit's name are not such a pair.
    require(not any(map(_is_mixed, slots)), "ambiguous: the slash may part keywords or runs of them")
    return AllOf(conditions=slots)


def _is_mixed(slot: Any) -> bool:
    return len({option.keyword in CORE_KEYWORDS for option in getattr(slot, "conditions", ())}) > 1


def unit_or_model(*, words: list[Word]) -> Phrase:
    return noun_of(None, words=words)


def named_rule(*parts: Any, words: list[Word]) -> Phrase:
    """ "A Ritual" is one of whatever goes by that name."""
    *adjectives, name = parts
    require(all(isinstance(part, State) and fits("instance", part) for part in adjectives), "that is no rule")
    plural = words[-1].text.endswith("s") and not name.endswith("s")
    return Phrase(noun="instance", quantifier="a", filters=(*adjectives, Called(name=name)), plural=plural)


def one_of_the(determiner: Determiner, nominal: Phrase) -> Phrase:
    require(
        nominal.noun in ("ability", "instance", "order", "stratagem") or nominal.filters,
        "those were spoken of",
    )
    require(
        nominal.noun not in ("unit", "model", None) or isinstance(nominal.filters[0], Relation),
        "those were spoken of",
    )
    return determined(determiner, nominal).but(plural=determiner[1] != 1)


def any_type_of(determiner: Determiner, nominal: Phrase) -> Phrase:
    require(nominal.noun == "move" and determiner[0] == "some", "that has no types")
    return amend(nominal, plural=False)


def any_other() -> Phrase:
    return Phrase(noun="instance", quantifier="some", filters=(State(state="other"),), plural=True)


def targets_of(aimed: Any, *, words: list[Word]) -> Phrase:
    require(getattr(aimed, "noun", None) == "charge", "that has one target")
    relation = Relation(relation="targeted_by", object=aimed)
    return Phrase(noun="unit", quantifier="a", filters=(relation,), plural=words[0].text == "targets")


def either_nominal(*nominals: Phrase) -> Phrase:
    """ "One X unit or Y unit" has one article for both."""
    require(len({(n.noun, n.plural) for n in nominals}) == 1 and not nominals[0].plural, "those nouns differ")
    require(all(nominal.filters for nominal in nominals), "there is nothing to choose between")
    first = nominals[0].filters
    sides = tuple(f for f in first if f in (_FRIENDLY, _ENEMY, State(state="other")))
    options = [all_of(*(f for f in nominal.filters if f not in sides)) for nominal in nominals]
    return amend(nominals[-1], filters=(*sides, any_of(*options)))


def with_core_ability(value: CoreAbility) -> Relation:
    require(value.name != "leader", "a Leader unit is a sort of unit")
    return Relation(relation="having", object=Ability(ability=value))


def _is_aim(filters: tuple[Any, ...]) -> bool:
    return any(getattr(part, "relation", "") == "targeting" for part in filters)


def warlord(side: Any, keywords: Any = None) -> Phrase:
    filters = (State(state=side), State(state="warlord"), *_flat([keywords] if keywords else []))
    return Phrase(noun="model", quantifier="the", filters=filters)


def additional(count: Any) -> Determiner:
    return "exactly", count, (State(state="additional"),)


def charge_targets(*, words: list[Word]) -> Phrase:
    return targets_of(pointer_to("charge"), words=words[1:])


def with_any_ability(*abilities: WeaponAbility) -> Any:
    return any_of(*map(with_ability, abilities))


def mixed_sorts(*sorts: Any) -> Any:
    """A "PSYKER/battle-shocked unit" is one or the other."""
    choice = any_of(*sorts)
    require(len({type(sort) for sort in choice.conditions}) > 1, "those are all of one sort")
    abilities = {part.name for part in walk(choice) if isinstance(part, CoreAbility)}
    require(not abilities & GAME_WORDS, "ambiguous: that word may be a keyword or an ability")
    return choice
