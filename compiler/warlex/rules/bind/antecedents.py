"""Which earlier thing "that unit" or "it" means: collect the mentions, filter them by sort, and rank them.

Each rule is a small function, and `warlex parse --explain` prints the name of the one that decided.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from warlex.lower.syntax import Anaphor
from warlex.model import ir
from warlex.model.ir.descriptions import Thing
from warlex.model.refusal import RefusalError
from warlex.rules.bind.mentions import (
    ENEMY,
    FRIENDLY,
    UNITS_AND_MODELS,
    Mention,
    Side,
    Trait,
    side_of,
    traits_of,
)
from warlex.text.inflect import without_s

# These say which thing is meant without adding to what was said of it.
_POINTING = frozenset(
    {"friendly", "enemy", "destroyed", "same", "other", "attached", "bodyguard", "leader", "embarked", "new"}
)


class Query(NamedTuple):
    """The words that point back, and what their place in the clause says of the thing meant."""

    anaphor: Anaphor
    side: Side | None
    traits: frozenset[Trait]
    # The subject of the clause.
    subject: Thing | None
    # A keyword that only such a thing has, as a unit is embarked only within a TRANSPORT.
    needs: ir.Keyword | None

    @property
    def takes_any_noun(self) -> bool:
        return bool(self.anaphor.filters or (self.anaphor.noun is None and self.anaphor.plural))


class Found(NamedTuple):
    mention: Mention
    rule: str


Rule = Callable[[Query, Mention], bool]


def antecedent(
    anaphor: Anaphor, mentions: Sequence[Mention], subject: Thing | None, needs: ir.Keyword | None = None
) -> Found | None:
    """Of the mentions that the rules leave, the latest wins."""
    query = Query(anaphor, side_of(anaphor.filters), traits_of(anaphor.filters), subject, needs)
    fitting = [mention for mention in reversed(mentions) if _fits(query, mention)]
    if anaphor.pointer == "your":
        return _your(query, fitting)
    if anaphor.pointer == "it":
        found = _first_of(query, fitting, (topic_other_than_the_subject, latest_topic))
        alone = len({mention.referent for mention in fitting}) == 1
        return found or (Found(fitting[0], "only_one_that_fits") if alone else None)
    if anaphor.pointer == "rolled":
        return _first_of(query, fitting, (rolled_for,))
    if anaphor.selected:
        return _first_of(query, fitting, (selected_or_targeted,))
    return _that(query, fitting)


def _fits(query: Query, mention: Mention) -> bool:
    anaphor = query.anaphor
    if anaphor.plural != mention.plural:
        return False
    if (anaphor.pointer, anaphor.noun, mention.noun) == ("that", "ability", "instance") and mention.selected:
        # What is selected by its name alone is an ability.
        return all(isinstance(part, ir.Called) for part in anaphor.filters)
    if anaphor.noun in UNITS_AND_MODELS and mention.noun in UNITS_AND_MODELS:
        same_sort = anaphor.noun == mention.noun or None in (anaphor.noun, mention.noun)
    elif anaphor.pointer == "it" and anaphor.noun is None:
        same_sort = mention.noun == "army" and mention.topic
    else:
        same_sort = anaphor.noun == mention.noun
    if not same_sort or (query.side and mention.side and query.side != mention.side):
        return False
    if query.needs and mention.side == "enemy" and query.needs not in mention.traits:
        # A rule knows its own army's keywords, but of an enemy only those that it has asked for.
        return False
    if anaphor.noun == "instance" and mention.selected:
        # "That Combat Doctrine" is the one just selected, whatever its own name.
        return True
    said = {t for t in query.traits if not (isinstance(t, ir.State) and t.state in _POINTING)}
    implicit = isinstance(mention.referent, ir.Role) and mention.noun not in UNITS_AND_MODELS
    return _in_one_number(said) <= _in_one_number(mention.traits) or (
        implicit and all(isinstance(trait, ir.State) for trait in said)
    )


def _in_one_number(traits: Iterable[Trait]) -> set[Trait]:
    """ "That Ember Rite" can be one of the "Ember Rites"."""
    return {t.but(name=without_s(t.name)) if isinstance(t, ir.Called) else t for t in traits}


def _first_of(query: Query, fitting: list[Mention], rules: tuple[Rule, ...]) -> Found | None:
    """The latest mention that passes the first rule that any of them passes."""
    return next((Found(m, rule.__name__) for rule in rules for m in fitting if rule(query, m)), None)


def _narrowed(query: Query, fitting: list[Mention], rules: tuple[Rule, ...]) -> tuple[list[Mention], str]:
    """Each rule keeps the mentions that pass it, if any does. Also names the last to change the winner."""
    deciding = "latest_that_fits"
    for rule in rules if len(fitting) > 1 else ():
        if passing := [mention for mention in fitting if rule(query, mention)]:
            deciding = deciding if passing[0] is fitting[0] else rule.__name__
            fitting = passing
    return fitting, deciding


def _your(query: Query, fitting: list[Mention]) -> Found | None:
    targets, _ = _narrowed(query, [m for m in fitting if m.is_your_target], (same_noun, has_every_trait))
    if len({mention.referent for mention in targets}) > 1:
        reason = f"ambiguous: ‘your {query.anaphor.noun}’ could be either target"
        raise RefusalError("ambiguous_reference", reason, query.anaphor.span)
    return _first_of(query, targets or fitting, (stratagem_target, friendly_thing_described))


def _that(query: Query, fitting: list[Mention]) -> Found | None:
    rules: tuple[Rule, ...] = (
        not_the_subject,
        selected_rule,
        described_alike,
        on_the_side_named,
        has_the_noun,
    )
    if any(mention.selected and mention.side == "enemy" and not mention.target for mention in fitting):
        rules = (*rules, not_your_unit_in_passing)
    fitting, deciding = _narrowed(query, fitting, rules)
    strong = [mention for mention in fitting if not mention.weak]
    if _are_a_pair(strong) or _places_one_and_is_about_another(query, strong):
        reason = f"ambiguous: ‘that {query.anaphor.noun or 'one'}’ could be either of two"
        raise RefusalError("ambiguous_reference", reason, query.anaphor.span)
    found = _first_of(query, fitting, (spoken_of_in_its_own_right, described_inside_another))
    if found and found.mention is not fitting[0]:
        return found
    return Found(fitting[0], deciding) if fitting else None


def _are_a_pair(mentions: list[Mention]) -> bool:
    return len(mentions) > 1 and mentions[0].pair is not None and mentions[0].pair == mentions[1].pair


def _places_one_and_is_about_another(query: Query, mentions: list[Mention]) -> bool:
    """The latest unit only places something, and the one before it is what the clause is about."""
    if not mentions or not mentions[0].aside:
        return False
    if query.anaphor.noun not in UNITS_AND_MODELS or query.anaphor.filters:
        return False
    central = [mention for mention in mentions if not mention.aside]
    if any(mention.referent == mentions[0].referent for mention in central):
        return False
    return any(not (query.takes_any_noun and mention.topic) for mention in central)


def topic_other_than_the_subject(query: Query, mention: Mention) -> bool:
    return mention.topic and mention.referent != query.subject


def latest_topic(query: Query, mention: Mention) -> bool:
    """Only one unit or model has to be a topic to be "it"."""
    return mention.topic or query.anaphor.plural or query.anaphor.noun not in UNITS_AND_MODELS


def rolled_for(_: Query, mention: Mention) -> bool:
    return mention.rolled


def selected_or_targeted(_: Query, mention: Mention) -> bool:
    return mention.selected or mention.target


def same_noun(query: Query, mention: Mention) -> bool:
    return mention.noun == query.anaphor.noun


def has_every_trait(query: Query, mention: Mention) -> bool:
    return query.traits <= mention.traits


def stratagem_target(_: Query, mention: Mention) -> bool:
    return mention.is_your_target


def friendly_thing_described(query: Query, mention: Mention) -> bool:
    """ "Your units" said twice are all of them each time."""
    all_again = query.anaphor.plural and not mention.selected and mention.traits == {FRIENDLY}
    return mention.side == "friendly" and mention.is_labelled and not (all_again and not query.traits)


def not_the_subject(query: Query, mention: Mention) -> bool:
    return mention.referent != query.subject


def not_your_unit_in_passing(_: Query, mention: Mention) -> bool:
    """After "select an enemy unit and roll for each model in your unit", "that unit" is the enemy."""
    return not (mention.is_your_target and mention.tested)


def selected_rule(query: Query, mention: Mention) -> bool:
    if query.anaphor.noun == "ability":
        # "Any other ability" is no one ability.
        return mention.selected or ir.State(state="other") not in mention.traits
    return query.anaphor.noun == "instance" and mention.selected


def described_alike(query: Query, mention: Mention) -> bool:
    return query.traits - {FRIENDLY, ENEMY} <= mention.traits


def on_the_side_named(query: Query, mention: Mention) -> bool:
    return query.side is not None and mention.side == query.side and (not mention.weak or mention.is_labelled)


def has_the_noun(query: Query, mention: Mention) -> bool:
    return query.takes_any_noun or same_noun(query, mention)


def spoken_of_in_its_own_right(query: Query, mention: Mention) -> bool:
    """An Order is nearly always spoken of as something that a unit is under."""
    return not mention.weak or (query.anaphor.noun == "order" and mention.is_labelled)


def described_inside_another(_: Query, mention: Mention) -> bool:
    return mention.is_labelled
