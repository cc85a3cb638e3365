"""Binds effects."""

from dataclasses import replace
from typing import assert_never, cast

from warlex.lower import syntax
from warlex.model import ir
from warlex.model.ir import armies
from warlex.model.ir.base import SomeTree, map_children
from warlex.model.ir.descriptions import Condition, Doing, Thing
from warlex.model.ir.scopes import Effect
from warlex.model.ir.vocabulary import OF_WEAPONS, Quantifier
from warlex.model.refusal import RefusalError
from warlex.model.values import Dice, WeaponAbility
from warlex.rules.bind.actions import is_it
from warlex.rules.bind.armies import army_effect
from warlex.rules.bind.conditions import Conditions
from warlex.rules.bind.discourse import PLAIN, TESTED, Position
from warlex.rules.bind.mentions import (
    DESTROYED,
    FRIENDLY,
    YOU,
)

_SaidOfSomeone = (
    syntax.ModifyCharacteristic | syntax.Grant | syntax.SetState | syntax.MortalWounds | syntax.Heal
    | syntax.Act | syntax.LimitAct | syntax.NoBar | syntax.ActiveFor
)  # fmt: skip


class Effects(Conditions):
    """Binds the effects, and all that they hold."""

    def effect(self, effect: syntax.Effect) -> Effect:
        if self.subject.bound is None and (those := self._each_of_those_picked(effect)):
            self._note("each_of_those_picked", those.span)
            self.subject.words = those
        if self.subject.bound is None and syntax.is_pronoun(self.subject.words):
            bound = self._said_of_a_pronoun(effect)
        else:
            bound = self._effect(effect)
        if isinstance(bound, ir.ModifyRoll | ir.Reroll) and isinstance(bound.roll.subject, ir.Ref):
            # The unit that rolls are made for is as much the topic as a subject is.
            unit = self._last_mention_of(bound.roll.subject)
            if unit and unit.noun == "unit" and not unit.plural:
                self.mentions.append(replace(unit, topic=True))
        self._wounds_were_rolled = isinstance(bound, ir.MortalWounds) and isinstance(bound.amount, Dice)
        return bound

    def _each_of_those_picked(self, effect: syntax.Effect) -> syntax.Anaphor | None:
        """After several are targeted or selected, "each unit" is each of those. A limit is for any."""
        each = self.subject.words
        if not isinstance(each, syntax.Phrase) or each.quantifier != "all" or each.label:
            return None
        limits = isinstance(effect, syntax.LimitAct | syntax.LimitAtOnce)
        demands = isinstance(effect, syntax.Require)
        plain = not each.filters or (demands and all(isinstance(part, ir.Keyword) for part in each.filters))
        if (
            limits
            or not plain
            or each.noun not in ("unit", "model")
            or ((each.plural or each.bare) and not demands)
        ):
            return None
        picked = [m for m in self._reachable() if (m.target or m.selected) and m.noun == each.noun]
        forbids_it = isinstance(effect, syntax.Act) and effect.modality == "cannot"
        in_the_target = self.in_stratagem and (demands or (each.noun == "model" and not forbids_it))
        if not (any(m.plural for m in picked) or (demands and picked) or in_the_target):
            return None
        return syntax.Anaphor(
            pointer="that", noun=each.noun, plural=True, filters=each.filters, span=each.span
        )

    def _effect(self, node: syntax.Effect) -> Effect:
        if isinstance(node, syntax.ArmyEffect):
            return army_effect(self, node)
        if isinstance(node, _SaidOfSomeone):
            subject = self._subject(node.subject, PLAIN)
            with self._done_by(subject):
                return self._said_of(subject, node)
        match node:
            case syntax.ModifyRoll():
                return node.as_a(
                    ir.ModifyRoll, roll=self.roll(node.roll), amount=self.optional_amount(node.amount)
                )
            case syntax.Reroll():
                return node.as_a(
                    ir.Reroll, roll=self.roll(_of_your_own(node.roll) if node.optional else node.roll)
                )
            case syntax.SetRoll():
                return node.as_a(ir.SetRoll, roll=self.roll(node.roll), value=self.amount(node.value))
            case syntax.SetDice():
                return node.as_a(ir.SetDice, roll=self.roll(node.roll))
            case syntax.RollCounts():
                return node.as_a(ir.RollCounts, roll=self.roll(node.roll))
            case syntax.IgnoreModifiers():
                return self._ignore_modifiers(node)
            case syntax.Select():
                by = self.optional_thing(node.by)
                selected = self.thing(node.selected, Position(topic=True, selected=True))
                return node.as_a(ir.Select, selected=selected, by=by)
            case syntax.LimitAtOnce():
                subject = self._subject(node.subject, PLAIN)
                return node.as_a(ir.LimitAtOnce, subject=subject, rules=self.thing(node.rules))
            case syntax.Cumulative():
                return node.as_a(ir.Cumulative, other=self.thing(node.other))
            case syntax.Precedes():
                first, then = self.doing(node.first, PLAIN), self.doing(node.then, PLAIN)
                return node.as_a(ir.Precedes, first=first, then=then)
            case syntax.ChangeTally():
                return node.as_a(ir.ChangeTally, amount=self.amount(node.amount))
            case syntax.AddPoints():
                return node.as_a(armies.AddPoints, subject=self.thing(node.subject))
            case syntax.Unique():
                return node.as_a(armies.Unique, things=self.thing(node.things))
            case syntax.Require():
                return node.as_a(ir.Require, condition=self.condition(node.condition))
            case syntax.PointsLimit():
                return node.as_a(armies.PointsLimit, units=self.thing(node.units))
            case (
                syntax.Applies() | syntax.ListedAbilities() | syntax.LimitBelow() | syntax.LimitAbove()
                | syntax.RowsBelow() | syntax.HowChosen() | syntax.PartsBelow() | syntax.EveryOption()
                | syntax.ByPhase() | syntax.Leaning()
            ):  # fmt: skip
                raise RefusalError("unclear_layout", "it leans on a sentence that the rule lacks", node.span)
        return node

    def _ignore_modifiers(self, node: syntax.IgnoreModifiers) -> ir.IgnoreModifiers:
        """In "this unit’s Move and rolls made for it", the characteristic comes first."""
        later = any(is_it(roll.subject) for roll in node.rolls) and not self.mentions
        named = tuple(map(self.characteristic, node.characteristics)) if later else ()
        if later:
            self.mentions += [replace(owner, topic=True) for owner in self.mentions[-1:]]
        return node.as_a(
            ir.IgnoreModifiers,
            rolls=tuple(map(self.roll, node.rolls)),
            characteristics=named or tuple(map(self.characteristic, node.characteristics)),
            cause=self.optional_condition(node.cause),
        )

    def _doer(self, subject: Thing, act: syntax.Act) -> Thing:
        """Models issue Orders, so where "your WARDEN" does, it is that model in the WARDEN unit."""
        if not (isinstance(act.action, syntax.Action) and act.action.verb == "issue"):
            return subject
        words = self.subject.words if isinstance(act.subject, syntax.Gap) else act.subject
        match words, subject:
            case syntax.Anaphor(noun=None, filters=[ir.Keyword() as sort], plural=plural), ir.Ref(
                noun="unit"
            ):
                inside = ir.Relation(relation="in", object=subject, span=sort.span)
                how_many: Quantifier = "all" if plural else "the"
                return ir.Selector(noun="model", quantifier=how_many, filters=(sort, inside), span=sort.span)
        return subject

    def _others_like(self, one: Thing, others: syntax.Thing | None, at: Position) -> Thing | None:
        """In "that Hymn, in addition to any other", the others are Hymns too."""
        bound = self.optional_thing(others, at)
        if not (isinstance(bound, ir.Selector) and bound.noun == "instance"):
            return bound
        mention = self._last_mention_of(one)
        names = [trait for trait in mention.traits if isinstance(trait, ir.Called)] if mention else []
        if len(names) != 1 or any(isinstance(part, ir.Called) for part in bound.filters):
            return bound
        return bound.but(filters=(*bound.filters[:1], names[0].but(span=bound.span), *bound.filters[1:]))

    def _in_place_of_the_old(self, given: ir.SetState) -> ir.SetState:
        """A unit that is picked as the "new" quarry takes that title from the old one."""
        match given:
            case ir.SetState(state=ir.Is(thing=ir.Named() as title), instead_of=None, besides=None):
                picked = self._last_mention_of(given.subject)
                if picked and ir.State(state="new") in picked.traits:
                    return given.but(instead_of=title)
        return given

    def _said_of(self, subject: Thing, node: _SaidOfSomeone) -> Effect:
        match node:
            case syntax.Act():
                before = len(self.mentions)
                action = self.doing(node.action, PLAIN)
                if node.modality == "cannot" and subject == YOU and _selects(action):
                    # What you cannot select is not what "that unit" goes on to mean.
                    del self.mentions[before:]
                return node.as_a(ir.Act, subject=self._doer(subject, node), action=action)
            case syntax.ModifyCharacteristic():
                amount = self.optional_amount(node.amount)
                return node.as_a(ir.ModifyCharacteristic, subject=subject, amount=amount)
            case syntax.Grant():
                granted = self.thing(node.granted, TESTED)
                return node.as_a(
                    ir.Grant,
                    subject=subject,
                    granted=granted,
                    against=self.optional_thing(node.against, TESTED),
                    instead_of=self.optional_thing(node.instead_of, TESTED),
                    besides=self._others_like(granted, node.besides, TESTED),
                )
            case syntax.SetState():
                self._note_the_state_rolled(subject, node.state)
                given = node.as_a(
                    ir.SetState,
                    subject=subject,
                    state=self.condition(node.state),
                    instead_of=self._others_like(subject, node.instead_of, PLAIN),
                    besides=self._others_like(subject, node.besides, PLAIN),
                )
                return self._in_place_of_the_old(given)
            case syntax.MortalWounds():
                bound = node.as_a(ir.MortalWounds, subject=subject, amount=self.amount(node.amount))
                self._offer_mortal_wounds()
                return bound
            case syntax.Heal():
                return node.as_a(ir.Heal, subject=subject, amount=self.optional_amount(node.amount))
            case syntax.LimitAct():
                action = self.doing(node.action, PLAIN)
                return node.as_a(ir.LimitAct, subject=subject, action=action, limit=self.limit(node.limit))
            case syntax.NoBar():
                cause, condition = self._cause(node.cause), self.condition(node.condition)
                return node.as_a(ir.NoBar, cause=cause, subject=subject, condition=condition)
            case syntax.ActiveFor():
                return node.as_a(armies.ActiveFor, subject=subject)
        assert_never(node)

    def _note_the_state_rolled(self, subject: Thing, state: syntax.Condition) -> None:
        """After "on a 5+, it is singed", "each unit singed" is that one, under that result."""
        known = self._last_mention_of(subject)
        if isinstance(state, ir.Called) and known and known.rolled:
            self.mentions.append(
                replace(known, home=self.home, traits=known.traits | {state}, weak=True, topic=False)
            )

    def _cause(self, cause: syntax.Thing | syntax.Condition) -> Thing | Condition:
        return self.thing(cause) if isinstance(cause, syntax.Thing) else self.condition(cause)

    def limit(self, limit: syntax.Limit) -> ir.Limit:
        return limit.as_a(ir.Limit, for_each=self.optional_thing(limit.for_each))

    def _offer_mortal_wounds(self) -> None:
        """After several results, or one that repeats, "these mortal wounds" are those of the whole roll."""
        rolls = [frame for frame in self.visible if isinstance(frame.written, syntax.RollDice)]
        results = [frame.written for frame in self.visible if isinstance(frame.written, syntax.OnResult)]
        wounds = self._add(ir.Role(role="those_mortal_wounds"), "mortal_wound", PLAIN)
        wounds.plural = True
        if rolls and results and (len(results) > 1 or results[0].each):
            wounds.home = rolls[-1]

    def _said_of_a_pronoun(self, effect: syntax.Effect) -> Effect:
        """What is said of "it" or "they" shows which of the things spoken of is meant."""
        if isinstance(effect, syntax.Grant):
            self._weapon_abilities_go_to_weapons(effect)
        if isinstance(effect, syntax.Act):
            self._weapons_do_the_targeting(effect)
        if not is_it(self.subject.words):
            return self._effect(effect)
        self._settle_on_the_unit_named_again(effect.span)
        self._settle_it(effect)
        if isinstance(effect, syntax.Act):
            if isinstance(effect.action, syntax.Action) and effect.action.verb in ("be", "be_given"):
                # In "if your army includes this model, it must be your Warlord", no army can be that.
                self.mentions[:] = [mention for mention in self.mentions if mention.noun != "army"]
            self._settle_who_acts(effect)
            self._only_yours_can_move(effect)
        if isinstance(effect, syntax.ModifyCharacteristic) and effect.characteristic in OF_WEAPONS:
            self._require_no_incoming_attack(effect)
        has_friends = any(m.side == "friendly" and m.noun in ("unit", "model") for m in self.mentions)
        # An aura is always about its subject.
        auras = {
            m.referent
            for m in self.mentions
            if m.topic and m.home and isinstance(m.home.written, syntax.While)
        }
        enemies = {m.referent for m in self.mentions if m.side == "enemy"} - auras
        bound, meant = self._effect(effect), self.subject.bound
        if has_friends and meant and meant.referent in enemies and _is_a_benefit(effect):
            # In "when an enemy unit moves near this unit, it can move", the benefit is hardly the enemy's.
            raise RefusalError(
                "ambiguous_reference", "ambiguous: ‘it’ may be your unit or the enemy’s", effect.span
            )
        harmed = meant and isinstance(bound, ir.MortalWounds) and self._last_mention_of(meant.referent)
        if harmed and DESTROYED in harmed.traits:
            reason = "ambiguous: ‘it’ would be the one that is already destroyed"
            raise RefusalError("ambiguous_reference", reason, effect.span)
        return bound

    def _require_no_incoming_attack(self, change: syntax.ModifyCharacteristic) -> None:
        """In "each time an attack targets this unit, it has -1 D", either could be meant."""
        scopes = (frame.written for frame in self.visible)
        incoming = any(isinstance(scope, syntax.OnAttack) and scope.by is None for scope in scopes)
        if incoming and isinstance(change.subject, syntax.Gap):
            reason = "ambiguous: ‘it’ may be the attack or its target"
            raise RefusalError("ambiguous_reference", reason, change.span)

    def _only_yours_can_move(self, act: syntax.Act) -> None:
        """A unit's ability gives the enemy no move, so "it can make a move" is then said of that unit."""
        moves = isinstance(act.action, syntax.Action) and syntax.noun_in(act.action.object) == "move"
        bodies = [m for m in self._reachable() if m.noun in ("unit", "model")]
        topics, friends = [m for m in bodies if m.topic], [m for m in bodies if m.side == "friendly"]
        after_an_enemy = topics and topics[-1].side == "enemy" and self.owned
        if moves and act.modality == "can" and after_an_enemy and len(friends) == 1 and friends[0].is_owner:
            if [m.referent for m in topics[-2:]] == [topics[-1].referent] * 2:
                reason = "ambiguous: ‘it’ would mean the enemy and then this unit"
                raise RefusalError("ambiguous_reference", reason, act.span)
            self._note("only_yours_can_move", act.span, friends[0].referent)
            self.mentions.append(replace(friends[0], topic=True))

    def _weapon_abilities_go_to_weapons(self, grant: syntax.Grant) -> None:
        pronoun, granted = self.subject.words, grant.granted
        for_weapons = isinstance(granted, syntax.Ability) and isinstance(granted.ability, WeaponAbility)
        if for_weapons and isinstance(pronoun, syntax.Anaphor):
            arms = [
                m for m in self._reachable() if m.noun in ("weapon", "attack") and m.plural == pronoun.plural
            ]
            weapons = [m for m in arms if m.noun == "weapon" and m.plural]
            if arms:
                self._note("weapon_abilities_go_to_weapons", pronoun.span)
                self.subject.words = pronoun.but(noun=(weapons or arms)[-1].noun)

    def _weapons_do_the_targeting(self, act: syntax.Act) -> None:
        """In "weapons equipped by its models have X, but they can only target…", "they" are the weapons."""
        pronoun = self.subject.words
        last = [m.noun for m in self._reachable() if m.plural and (m.topic or m.noun == "attack")][-1:]
        aims = isinstance(act.action, syntax.Action) and act.action.verb == "target"
        if aims and isinstance(pronoun, syntax.Anaphor) and pronoun.plural and last == ["weapon"]:
            self._note("weapons_do_the_targeting", pronoun.span)
            self.subject.words = pronoun.but(noun="weapon")

    def _settle_who_acts(self, act: syntax.Act) -> None:
        """A condition can come between a thing and its pronoun: "each time a model moves, if X, it can…"."""
        reachable = self._reachable()
        topics = [mention for mention in reachable if mention.topic]
        earlier = next((mention for mention in reversed(topics) if not mention.tested), None)
        if earlier is None or not topics[-1].tested or not isinstance(earlier.referent, ir.Ref):
            return
        done = act.action.object if isinstance(act.action, syntax.Action) else None
        begun = [m for m in reachable if isinstance(done, syntax.Anaphor) and m.noun == done.noun and m.maker]
        if begun and begun[-1].maker == earlier.referent:
            self._note("whoever_began_it_goes_on", act.span, earlier.referent)
            self.mentions.append(earlier)
            return
        same_sentence = earlier.home and earlier.home.sentence == max(
            frame.sentence for frame in self.visible
        )
        if same_sentence and (earlier.noun, topics[-1].noun) == ("model", "unit"):
            raise RefusalError(
                "ambiguous_reference", "ambiguous: ‘it’ may be the model or the unit", act.span
            )


def _of_your_own(node: SomeTree) -> SomeTree:
    """You choose to re-roll only your own dice, so "a model in that unit" is no enemy there."""
    if isinstance(node, syntax.Relation) and node.object == syntax.pointer_to("unit"):
        friend = node.object.but(filters=(FRIENDLY,))
        return cast(SomeTree, node.but(object=friend))
    return cast(SomeTree, map_children(node, _of_your_own))


def _is_a_benefit(effect: syntax.Effect) -> bool:
    match effect:
        case syntax.Act(modality="can" | "eligible") | syntax.Grant(operation="gain"):
            return True
        case syntax.Heal() | syntax.Reroll(optional=True):
            return True
    return False


def _selects(action: Doing) -> bool:
    return isinstance(action, ir.Action) and action.verb == "select" and action.purpose is None
