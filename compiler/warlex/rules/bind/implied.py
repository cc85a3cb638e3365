"""What words that point back can mean when no earlier words name the thing, but something implies it."""

from collections.abc import Callable, Sequence

from warlex.lower import syntax
from warlex.lower.syntax import Anaphor, Phrase
from warlex.model import ir
from warlex.parser.known import CORE_KEYWORDS, FACTION_KEYWORDS
from warlex.rules.bind.mentions import ENEMY, FRIENDLY, THAT_ATTACK, THIS_MODEL, THIS_UNIT, Mention, traits_of

_SORTS_OF_UNIT = CORE_KEYWORDS | FACTION_KEYWORDS

Reading = Callable[[Anaphor, Sequence[Mention]], syntax.Thing | None]


def maker_of_the_incoming_attack(anaphor: Anaphor, mentions: Sequence[Mention]) -> syntax.Thing | None:
    """After "a friendly unit is the target of an attack", "that enemy unit" is the one attacking."""
    incoming = any(mention.referent == THAT_ATTACK and mention.side == "enemy" for mention in mentions)
    if not incoming or anaphor.plural or anaphor.filters != (ENEMY,) or anaphor.noun not in ("unit", "model"):
        return None
    return ir.Role(role="the_attacking_unit" if anaphor.noun == "unit" else "the_attacking_model")


def selected_for_the_ability(anaphor: Anaphor, mentions: Sequence[Mention]) -> syntax.Thing | None:
    """After "each time it uses its Mend ability", "the selected model" is the one that this use selects."""
    abilities = [m.referent for m in mentions if m.noun == "ability" and isinstance(m.referent, ir.Named)]
    if not anaphor.selected or len(set(abilities)) != 1 or anaphor.noun not in ("unit", "model"):
        return None
    owner = abilities[0].owner
    if not (owner is None or isinstance(owner, ir.Role | ir.Ref)):
        return None
    purpose = syntax.Involving(preposition="for", thing=abilities[0].as_a(syntax.Named))
    selected = syntax.Did(action=syntax.Action(verb="be_selected", details=(purpose,)), just=True)
    filters = (*anaphor.filters, selected)
    return Phrase(noun=anaphor.noun, quantifier="the", filters=filters, plural=anaphor.plural, modifiers=1)


def any_one_of_the_plural(anaphor: Anaphor, mentions: Sequence[Mention]) -> syntax.Thing | None:
    """In "it can target enemy units, provided that enemy unit is…", that is whichever it targets."""
    if anaphor.pointer != "that" or anaphor.plural or anaphor.noun != "unit" or anaphor.filters != (ENEMY,):
        return None
    enemies = [m for m in mentions if (m.noun, m.side) == ("unit", "enemy")]
    if len(enemies) == 1 and enemies[0].plural and enemies[0].tested and not enemies[0].topic:
        return anaphor.but(plural=True)
    return None


def rule_that_has_the_range(anaphor: Anaphor, mentions: Sequence[Mention]) -> syntax.Thing | None:
    """Where no weapon is spoken of, "its range" is that of the rule being resolved."""
    its = anaphor.pointer == "it" and anaphor.noun == "weapon"
    return anaphor.but(noun="instance") if its and mentions and mentions[-1].noun == "instance" else None


def one_of_those_that_passed(anaphor: Anaphor, mentions: Sequence[Mention]) -> syntax.Thing | None:
    """After "if one or more units were destroyed", "your destroyed unit" is any one of them."""
    if anaphor.plural or not anaphor.filters or anaphor.noun not in ("unit", "model"):
        return None
    traits = traits_of(anaphor.filters)
    fitting = {
        m.referent
        for m in mentions
        if m.plural and m.tested and m.topic and m.noun == anaphor.noun and traits <= m.traits
    }
    match list(fitting):
        case [ir.Ref()] if not traits & {ENEMY, FRIENDLY}:
            several = anaphor.but(pointer="that", plural=True)
            among = syntax.Relation(relation="among", object=several)
            return Phrase(noun=anaphor.noun, quantifier="a", filters=(*anaphor.filters, among))
    return None


def units_of_the_selected_models(anaphor: Anaphor, mentions: Sequence[Mention]) -> syntax.Thing | None:
    """Where models were selected, "the selected units" are theirs."""
    if anaphor != Anaphor(pointer="that", noun="unit", plural=True, selected=True):
        return None
    match list({m.referent for m in mentions if m.selected}):
        case [ir.Ref(noun="model")]:
            models = anaphor.but(noun="model")
            among = syntax.Relation(relation="among", object=models)
            some = Phrase(noun="model", quantifier="some", filters=(among,), plural=True)
            containing = syntax.Relation(relation="containing", object=some)
            return Phrase(noun="unit", quantifier="all", filters=(containing,), plural=True)
    return None


def shorter_name(anaphor: Anaphor, mentions: Sequence[Mention]) -> syntax.Thing | None:
    """ "That WARDENS unit" can be the MIRE WARDEN HUNTERS unit, and "that pact" the Cinder Pact."""
    if anaphor.pointer != "that" or len(anaphor.filters) != 1 or not (short := _stems(anaphor.filters[0])):
        return None
    traits = (trait for m in mentions if m.noun == anaphor.noun for trait in m.traits)
    longer = {t for t in traits if isinstance(t, ir.Keyword | ir.Called) and short < _stems(t)}
    return anaphor.but(filters=tuple(longer)) if len(longer) == 1 else None


def _stems(name: syntax.Condition) -> set[str]:
    written = (
        name.keyword if isinstance(name, ir.Keyword) else name.name if isinstance(name, ir.Called) else ""
    )
    return {word.removesuffix("s") for word in written.lower().split()}


def it_is_the_bearers_unit(anaphor: Anaphor, mentions: Sequence[Mention]) -> syntax.Thing | None:
    """Where only "the bearer’s unit" has been spoken of, "it" is that unit."""
    bodies = [mention.referent for mention in mentions if mention.noun in ("unit", "model")]
    return THIS_UNIT if anaphor == Anaphor(pointer="it") and bodies == [THIS_MODEL, THIS_UNIT] else None


def model_that_gives_its_name(anaphor: Anaphor, mentions: Sequence[Mention]) -> syntax.Thing | None:
    """After "a friendly ASH WARDEN unit", "that model" is the Ash Warden."""
    units = {m.referent: m.traits for m in mentions if m.noun == "unit" and not m.plural}
    if anaphor != syntax.pointer_to("model") or len(units) != 1:
        return None
    (traits,) = units.values()
    match [trait for trait in traits if isinstance(trait, ir.Keyword)]:
        case [name] if name.keyword not in _SORTS_OF_UNIT and not name.keyword.endswith(("S", "SQUAD")):
            inside = syntax.Relation(relation="in", object=syntax.pointer_to("unit"))
            return Phrase(noun="model", quantifier="the", filters=(name, inside), owned=True)
    return None


def yours_with_those_keywords(anaphor: Anaphor, mentions: Sequence[Mention]) -> syntax.Thing | None:
    """ "Your BEAST unit" is the BEAST unit spoken of, if that is no enemy."""
    keywords = {part for part in anaphor.filters if isinstance(part, ir.Keyword)}
    if anaphor.pointer != "your" or anaphor.plural or not keywords or any(m.target for m in mentions):
        return None
    fitting = [m for m in mentions if keywords <= m.traits and m.noun == anaphor.noun and not m.plural]
    one = len({m.referent for m in fitting}) == 1 and fitting[0].side != "enemy"
    return anaphor.but(pointer="that") if one else None


def unit_of_the_only_model(anaphor: Anaphor, mentions: Sequence[Mention]) -> syntax.Thing | None:
    """After "a friendly model is within 6\"", "that unit" is the one that it is in."""
    match list({m.referent for m in mentions if m.noun == "model" and m.topic and not m.plural}):
        case [ir.Ref() as model] if anaphor == syntax.pointer_to("unit"):
            return syntax.UnitOf(model=model)
    return None


def target_of_your_attack(anaphor: Anaphor, mentions: Sequence[Mention]) -> syntax.Thing | None:
    """After "a friendly model makes an attack", "that enemy unit" is its target."""
    if anaphor != Anaphor(pointer="that", noun="unit", filters=(ENEMY,)):
        return None
    attacks = [m for m in mentions if m.referent == THAT_ATTACK]
    yours = attacks and all(m.side in (None, "friendly") for m in mentions)
    return ir.Role(role="the_target") if yours and any(m.side and m.topic for m in mentions) else None


def transport_is_its_one_model(anaphor: Anaphor, mentions: Sequence[Mention]) -> syntax.Thing | None:
    """After "if that unit is a TRANSPORT", "that TRANSPORT model" is that unit."""
    transport = ir.Keyword(keyword="TRANSPORT")
    known = any(m.noun == "unit" and transport in m.traits for m in mentions)
    meant = anaphor == syntax.pointer_to("model").but(filters=(transport,))
    return anaphor.but(noun="unit") if known and meant else None


IMPLIED: tuple[Reading, ...] = (
    transport_is_its_one_model,
    maker_of_the_incoming_attack,
    selected_for_the_ability,
    shorter_name,
    it_is_the_bearers_unit,
    any_one_of_the_plural,
    rule_that_has_the_range,
    one_of_those_that_passed,
    units_of_the_selected_models,
    model_that_gives_its_name,
    yours_with_those_keywords,
    unit_of_the_only_model,
    target_of_your_attack,
)


def own_part(phrase: Phrase, mentions: Sequence[Mention]) -> Phrase | None:
    """ "The Ash Warden model" or "the Cinder Lance", with none spoken of, is this unit's."""
    match phrase.noun, phrase.filters:
        case "model" | None, [ir.Keyword(keyword=name) as trait] if name not in _SORTS_OF_UNIT:
            whose = syntax.Relation(relation="in", object=THIS_UNIT)
            part = phrase.but(noun="model", filters=(trait, whose), owned=True)
        case "weapon", [ir.Called(weapon=True) as weapon]:
            whose = syntax.Relation(relation="belonging_to", object=THIS_UNIT)
            part = phrase.but(quantifier="all", filters=(weapon, whose), owned=True, bare=True)
        case _:
            return None
    return None if any(phrase.filters[0] in mention.traits for mention in mentions) else part


def own_weapon(phrase: Phrase, mentions: Sequence[Mention]) -> Phrase | None:
    """A weapon's bare name is this unit's weapon, where the rule speaks of no other unit."""
    others = any(m.noun in ("unit", "model") and m.is_labelled for m in mentions)
    match phrase:
        case Phrase(noun="weapon", bare=True, filters=[ir.Called(weapon=True) as name]) if not others:
            return phrase.but(filters=(name, syntax.Relation(relation="belonging_to", object=THIS_UNIT)))
    return None
