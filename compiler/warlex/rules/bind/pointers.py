"""Binds the words that point back: "that unit", "it", and a subject that is left out."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from warlex.lower import syntax
from warlex.lower.syntax import Anaphor, Phrase
from warlex.model import ir
from warlex.model.ir.base import Span, Tree
from warlex.model.ir.descriptions import Thing
from warlex.model.refusal import RefusalError
from warlex.parser.known import FACTION_KEYWORDS
from warlex.rules.bind.antecedents import antecedent
from warlex.rules.bind.discourse import TOPIC, Discourse, Position, nothing_before
from warlex.rules.bind.implied import IMPLIED
from warlex.rules.bind.leaning import WIDER, sort_spoken_of
from warlex.rules.bind.mentions import (
    DESTROYED,
    FRIENDLY,
    THAT_ATTACK,
    THIS_UNIT,
    UNITS_AND_MODELS,
    Mention,
    Trait,
    as_noun,
    referent_of,
    side_of,
    traits_of,
)
from warlex.rules.bind.suited import better_suited

_YOUR_UNIT = Anaphor(pointer="your", noun="unit")


class Pointers(Discourse):
    # "Your BEAST units", once it has meant all of them, means that afresh each time.
    _said_of_all: tuple[Anaphor, ...] = ()
    # The last "that unit" in an effect, and how many mentions came before it.
    _named_again: tuple[Mention, int] | None = None

    def _settle_it(self, said: Tree) -> None:
        """Makes a topic of what "it" must mean as the subject of these words, if that is not the last."""
        if suited := better_suited(said, self._reachable(), self.visible):
            self._note("better_suited", said.span, suited.referent)
            self.mentions.append(replace(suited, topic=True))

    def _settle_on_the_unit_named_again(self, span: Span | None) -> None:
        """In "while this model is leading a unit, enemies cannot target that unit, and it…", it is that."""
        if self._named_again is None:
            return
        unit, count = self._named_again
        reachable = self._reachable()
        topics = [mention for mention in reachable if mention.topic and not mention.plural]
        since = any(mention.topic for mention in self.mentions[count:])
        if topics and topics[-1].tested and not since and unit in reachable and unit.side != "enemy":
            self._note("the_unit_named_again", span, unit.referent)
            self.mentions.append(replace(unit, topic=True))

    def _gap(self, gap: syntax.Gap) -> Thing:
        subject = self.subject
        if subject.bound is not None:
            return self._use(subject.bound).referent
        if subject.words is None:
            raise RefusalError("unknown_reference", "a verb has no subject", gap.span)
        bound = self.thing(subject.words, TOPIC)
        again = bound.but(label=None) if _is_said_again(subject.words, bound) else referent_of(bound)
        home = self.mentions[-1].home if isinstance(again, ir.Ref | ir.Role) and self.mentions else None
        subject.bound = Mention(again, None, home=home)
        if self._list_subject and self._list_subject.words is subject.words:
            self._list_subject.bound = subject.bound
        return bound

    def _anaphor(self, anaphor: Anaphor, at: Position, needs: ir.Keyword | None = None) -> Thing:
        reachable = self._reachable()
        topics = [m for m in reachable if m.topic and m.referent != self._actor]
        plain_it = anaphor.pointer == "it" and anaphor.noun is None and not anaphor.plural
        if plain_it and at.aside and topics and topics[-1].noun == "objective_marker":
            anaphor = anaphor.but(noun="objective_marker")
        if plain_it and topics and topics[-1].selected and topics[-1].noun in ("marker", "token"):
            anaphor = anaphor.but(noun=as_noun(topics[-1].noun))
        if anaphor == Anaphor(pointer="it", plural=True) and topics and topics[-1].each:
            anaphor = anaphor.but(plural=False)
        found = antecedent(anaphor, reachable, self._actor, needs)
        if found is None or anaphor in self._said_of_all:
            return self._without_antecedent(anaphor, reachable, at)
        gets_an_effect = at.topic and not (at.tested or at.nested or self._in_event)
        if (
            (self._in_target or gets_an_effect)
            and _is_a_fallen_enemy(anaphor, found.mention)
            and not at.aside
        ):
            # After "your unit destroys an enemy unit", only the first is left to be a target.
            return self._anaphor(anaphor.but(filters=(FRIENDLY,)), at, needs)
        mention = found.mention
        for wider in WIDER if anaphor.plural else ():
            if words := wider(anaphor, mention, reachable):
                self._note(wider.__name__, anaphor.span)
                return self.thing(words, at)
        if mention.mixed and anaphor.plural and anaphor.filters and isinstance(mention.referent, ir.Ref):
            self._note("those_of_the_sort_named", anaphor.span, mention.referent)
            filters = (*anaphor.filters, syntax.Relation(relation="among", object=mention.referent))
            return self.thing(anaphor.as_a(Phrase, quantifier="all", filters=filters), at)
        if self.owned and anaphor == _YOUR_UNIT and isinstance(mention.referent, ir.Ref):
            reason = "ambiguous: ‘your unit’ may be this unit or the one spoken of"
            raise RefusalError("ambiguous_reference", reason, anaphor.span)
        if at.topic and anaphor.plural and not anaphor.filters:
            if models := _models_of_the_last_unit(anaphor, mention, topics):
                self._note("models_of_the_last_unit", anaphor.span, self._use(topics[-1]).referent)
                return self.thing(models, at)
            _check_plural_subject(anaphor, mention, topics)
        self._note(found.rule, anaphor.span, self._use(mention).referent)
        self._mention_again(anaphor, mention, at)
        if anaphor == syntax.pointer_to("unit") and self.home and self.home.written is None and not at.aside:
            self._named_again = mention, len(self.mentions)
        if mention.whole_class and at.topic and not (at.tested or at.nested or self._in_event):
            return mention.whole_class.but(span=anaphor.span)
        return mention.referent.but(span=anaphor.span)

    def _mention_again(self, anaphor: Anaphor, mention: Mention, at: Position) -> None:
        # After "an enemy unit targets your unit", "that unit" is the one that has no name of its own.
        by_a_unit = isinstance(self._actor, ir.Selector | ir.Ref) and self._actor.noun == "unit"
        acted_on = anaphor.pointer == "your" and not at.topic and by_a_unit
        if (
            at.nested
            or acted_on
            or (anaphor.pointer == "rolled" and mention.pair)
            or (at.aside and not anaphor.plural)
        ):
            return
        again = replace(
            mention,
            topic=at.topic,
            weak=mention.weak and anaphor.pointer == "it",
            aside=at.aside,
            tested=at.tested,
            side=mention.side or side_of(anaphor.filters),
            selected=at.selected or mention.selected,
            pair=None,
        )
        self.mentions.append(again)

    def _without_antecedent(self, anaphor: Anaphor, reachable: list[Mention], at: Position) -> Thing:
        if sort := not self.owned and sort_spoken_of(anaphor, self.mentions):
            self._note("sort_spoken_of", anaphor.span)
            self._said_of_all += (anaphor,)
            return self.thing(sort, at)
        context = _Context(anaphor, reachable, self.owned)
        for rule in _OTHER_READINGS:
            if reading := rule(context):
                self._note(rule.__name__, anaphor.span)
                if rule is all_of_yours and anaphor.filters:
                    self._said_of_all += (anaphor,)
                return self.thing(reading.but(span=anaphor.span), at)
        if anaphor.plural and anaphor.filters and at.nested:
            # After "if an enemy unit is near", "one of those enemy units" is any that passed the test.
            one = antecedent(
                anaphor.but(plural=False), [m for m in reachable if m.tested and (m.topic or m.aside)], None
            )
            if one is not None and isinstance(one.mention.referent, ir.Ref):
                self._note("any_that_passed_the_test", anaphor.span, one.mention.referent)
                return self._use(one.mention).referent.but(span=anaphor.span)
        if (
            at.aside
            and anaphor.pointer == "that"
            and anaphor.noun in ("unit", "model")
            and not anaphor.plural
        ):
            # After "within 6" of one or more models", "within range of that model" is of those models.
            some = antecedent(anaphor.but(plural=True), [m for m in reachable if m.tested and m.aside], None)
            if some is not None and isinstance(some.mention.referent, ir.Ref):
                self._note("those_that_it_was_near", anaphor.span, some.mention.referent)
                return self._use(some.mention).referent.but(span=anaphor.span)
        for implied in IMPLIED:
            if reading := implied(anaphor, reachable):
                self._note(implied.__name__, anaphor.span)
                return self.thing(reading.but(span=anaphor.span), at)
        words = "it" if anaphor.pointer == "it" else f"{anaphor.pointer} {anaphor.noun or 'one'}"
        raise nothing_before(words, anaphor.span)


def _is_a_fallen_enemy(anaphor: Anaphor, found: Mention) -> bool:
    return anaphor == syntax.pointer_to("unit") and found.side == "enemy" and DESTROYED in found.traits


def is_generic(thing: Thing) -> bool:
    """A reference to "ranged weapons equipped by this model" can simply say that again."""
    return isinstance(thing, ir.Selector) and thing.quantifier == "all" and thing.noun in ("weapon", "attack")


def _is_said_again(words: syntax.Thing, bound: Thing) -> bool:
    """Whether a later gap repeats the subject, rather than referring to it."""
    if isinstance(bound, ir.Group):
        return all(is_generic(m) or not isinstance(m, ir.Selector | ir.Group) for m in bound.members)
    plural = isinstance(words, Phrase | Anaphor) and words.plural
    return is_generic(bound) or (plural and isinstance(bound, ir.Selector) and bound.quantifier == "all")


def _models_of_the_last_unit(anaphor: Anaphor, found: Mention, topics: list[Mention]) -> Phrase | None:
    """ "Those models" are not the ones that a condition spoke of, once their whole unit has acted."""
    unit = topics[-1].referent if topics and topics[-1].noun == "unit" and not topics[-1].plural else None
    each_since = any(m.noun == "model" and not m.plural and not m.tested for m in topics[-2:])
    gone = DESTROYED in found.traits or (found.tested and each_since)
    if anaphor.noun != "model" or not gone or not isinstance(unit, ir.Role | ir.Ref):
        return None
    own = syntax.Relation(relation="in", object=unit, span=anaphor.span)
    return Phrase(noun="model", quantifier="all", filters=(own,), plural=True, modifiers=1, span=anaphor.span)


def _check_plural_subject(anaphor: Anaphor, found: Mention, topics: list[Mention]) -> None:
    """The sources say "they" and "those models" of one unit, so a plural far back is in doubt."""
    unit_since = topics and not topics[-1].plural and topics[-1].noun == "unit"
    in_passing = anaphor.pointer == "it" and not found.topic
    if unit_since and (in_passing or DESTROYED in found.traits):
        reason = "ambiguous: the plural may mean the unit just spoken of"
        raise RefusalError("ambiguous_reference", reason, anaphor.span)


class _Context(NamedTuple):
    anaphor: Anaphor
    reachable: list[Mention]
    owned: bool

    @property
    def targets(self) -> list[Mention]:
        return [mention for mention in self.reachable if mention.is_your_target]


def unit_of_the_targeted_model(context: _Context) -> syntax.Thing | None:
    anaphor, targets = context.anaphor, context.targets
    if anaphor.filters:
        targets = [m for m in targets if traits_of(anaphor.filters) <= m.traits] or targets
    your_unit = anaphor.pointer in ("your", "that") and anaphor.noun == "unit" and not anaphor.plural
    if anaphor.pointer == "that" and anaphor.filters:
        return None
    model = targets[0].referent if [target.noun for target in targets] == ["model"] else None
    return syntax.UnitOf(model=model) if your_unit and isinstance(model, ir.Ref | ir.Role) else None


def models_of_the_targeted_unit(context: _Context) -> syntax.Thing | None:
    """ "Your models" are those of the one target, and so are "those models" once it has been told to act."""
    anaphor, units = context.anaphor, {m.referent for m in context.targets}
    if anaphor.noun != "model" or anaphor.filters or len(units) != 1 or context.targets[0].noun != "unit":
        return None
    topic = next(mention for mention in reversed(context.reachable) if mention.topic)
    just_spoken_of = anaphor.pointer == "that" and anaphor.plural and topic.referent in units
    (unit,) = units
    if not (anaphor.pointer == "your" or just_spoken_of) or not isinstance(unit, ir.Ref):
        return None
    inside = syntax.Relation(relation="in", object=unit)
    return Phrase(noun="model", quantifier="all", filters=(inside,), plural=True, bare=True)


def the_stratagem_itself(context: _Context) -> syntax.Thing | None:
    anaphor = context.anaphor
    bare = anaphor == syntax.pointer_to("stratagem")
    return ir.Role(role="this_ability") if bare and context.targets else None


def any_battlefield_edge(context: _Context) -> syntax.Thing | None:
    """ "The battlefield edge" runs all the way round."""
    edge = context.anaphor == syntax.pointer_to("battlefield_edge")
    return Phrase(noun="battlefield_edge", quantifier="a") if edge else None


def your_unit_is_this_unit(context: _Context) -> syntax.Thing | None:
    """An ability has no target, so after "this unit", "your unit" is the same one."""
    after_this = context.owned and any(mention.is_owner for mention in context.reachable)
    return THIS_UNIT if after_this and context.anaphor == _YOUR_UNIT else None


def all_of_yours(context: _Context) -> syntax.Thing | None:
    """ "Your BEAST units" are all of them, unless they could be a stratagem's targets."""
    anaphor = context.anaphor
    described = any(isinstance(part, ir.State) for part in anaphor.filters)
    only_models = anaphor.noun == "unit" and {target.noun for target in context.targets} == {"model"}
    may_be_targets = context.targets and not (described or only_models) and anaphor.noun in UNITS_AND_MODELS
    if anaphor.pointer != "your" or not anaphor.plural or may_be_targets:
        return None
    filters = (FRIENDLY, *anaphor.filters)
    return Phrase(noun=anaphor.noun, quantifier="all", filters=filters, plural=True, bare=True)


def your_armys_named_thing(context: _Context) -> syntax.Thing | None:
    """ "Your Ember objective marker" is the one to which your army's rules give that name."""
    anaphor = context.anaphor
    yours = anaphor.pointer == "your" or anaphor.noun == "objective_marker"
    if not yours or not any(isinstance(part, ir.Called) for part in anaphor.filters):
        return None
    if anaphor.pointer != "your":
        as_yours = context._replace(anaphor=anaphor.but(pointer="your"))
        return all_of_yours(as_yours) or your_armys_named_thing(as_yours)
    owner = syntax.Relation(relation="belonging_to", object=ir.Role(role="your_army"))
    return Phrase(noun=anaphor.noun, quantifier="the", filters=(*anaphor.filters, owner), owned=True)


def they_of_any_sort(context: _Context) -> syntax.Thing | None:
    """ "They" is the last topic if that is plural. The sources also say it of one model."""
    anaphor = context.anaphor
    if anaphor.noun or not anaphor.plural or anaphor.filters or anaphor.pointer == "your":
        return None
    topic = next((mention for mention in reversed(context.reachable) if mention.topic), None)
    if topic is not None and topic.plural and (noun := as_noun(topic.noun)) not in UNITS_AND_MODELS:
        return anaphor.but(noun=noun)
    return anaphor.but(pointer="it", plural=False)


def it_is_a_unit_or_a_model(context: _Context) -> syntax.Thing | None:
    anaphor = context.anaphor
    return anaphor.but(noun=None) if anaphor.pointer == "it" and anaphor.noun in ("unit", "model") else None


def targets_together(context: _Context) -> syntax.Thing | None:
    """ "Those units" can be a stratagem's targets, though each was named by itself."""
    anaphor = context.anaphor
    if not anaphor.plural or anaphor.noun != "unit":
        return None
    named = [
        m for m in context.reachable if not (m.home or m.weak) and (m.side, m.noun) == ("friendly", "unit")
    ]
    sorts = traits_of(anaphor.filters) - {FRIENDLY}
    if any(part != FRIENDLY for part in anaphor.filters) and not (
        sorts and all(sorts & m.traits or _is_of_the_one_faction(sorts, m, named) for m in named)
    ):
        return None
    members = tuple(dict.fromkeys(m.referent for m in named if isinstance(m.referent, ir.Ref)))
    return syntax.Group(conjunction="and", members=members) if len(members) > 1 else None


def _is_of_the_one_faction(sorts: frozenset[Trait], mention: Mention, named: list[Mention]) -> bool:
    """A unit that is named without a faction is of the one that the others are named with."""
    factions = {
        t for m in named for t in m.traits if isinstance(t, ir.Keyword) and t.keyword in FACTION_KEYWORDS
    }
    return mention.target and len(factions) == 1 and sorts == factions


def models_of_those_units(context: _Context) -> syntax.Thing | None:
    """After "you can include BEAST units", "these models" are theirs."""
    anaphor = context.anaphor
    units = [m for m in context.reachable if m.noun == "unit" and m.plural and m.is_labelled]
    if anaphor != Anaphor(pointer="that", noun="model", plural=True) or len({m.referent for m in units}) != 1:
        return None
    inside = syntax.Relation(relation="in", object=anaphor.but(noun="unit"))
    return Phrase(noun="model", quantifier="all", filters=(inside,), plural=True)


def weapon_of_the_attack(context: _Context) -> syntax.Thing | None:
    anaphor = context.anaphor
    attacking = any(mention.referent == THAT_ATTACK for mention in context.reachable)
    one_weapon = anaphor.noun == "weapon" and not anaphor.plural and not anaphor.filters
    return ir.Role(role="the_attacking_weapon") if attacking and one_weapon else None


# Where nothing spoken of fits the words, the first of these that applies says what they mean.
_OTHER_READINGS: tuple[Callable[[_Context], syntax.Thing | None], ...] = (
    unit_of_the_targeted_model,
    models_of_the_targeted_unit,
    the_stratagem_itself,
    any_battlefield_edge,
    your_unit_is_this_unit,
    all_of_yours,
    they_of_any_sort,
    it_is_a_unit_or_a_model,
    your_armys_named_thing,
    targets_together,
    models_of_those_units,
    weapon_of_the_attack,
)
