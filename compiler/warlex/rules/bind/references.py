"""Binds what happens: each action, roll and scope offers things that later words can refer to."""

from dataclasses import replace
from typing import Any

from warlex.lower.syntax import Anaphor, Gap, Phrase, pointer_to
from warlex.model.ir import (
    Act,
    Action,
    Distance,
    Event,
    Grant,
    Group,
    Heal,
    Keyword,
    MortalWounds,
    Named,
    OnAttack,
    OnResult,
    Proviso,
    Ref,
    Relation,
    Reroll,
    Role,
    Roll,
    RollDice,
    Select,
    Selector,
    State,
    Trigger,
    UnitOf,
    Until,
    While,
)
from warlex.model.ir.descriptions import members_of
from warlex.model.refusal import RefusalError
from warlex.model.values import Dice, WeaponAbility
from warlex.rules.bind.discourse import ATTACK_ROLLS, Position, referent_of
from warlex.rules.bind.mentions import DESTROYED, Mention, traits_of
from warlex.rules.bind.referents import Referents

_ATTACKING = {"shoot", "fight", "attack", "select_targets", "fire_overwatch"}
# After these a bare plural means "any", as in "cannot target CHARACTER units".
_OF_ANY = frozenset(
    {"make", "target", "score", "suffer", "inflict", "destroy", "include", "select", "issue", "use", "embark"}
)
_TESTS = {"battle_shock", "leadership", "desperate_escape", "hazard", "psychic"}


class References(Referents):
    """Binds all of one rule’s nodes."""

    def _bind_within(self, node: Any, at: Position) -> Any:
        return self._parts(node, at._replace(aside=True, tested=True))

    def _bind_involving(self, node: Any, at: Position) -> Any:
        central = node.preposition in ("against", "to", "by", "for")
        return self._parts(node, at._replace(aside=not central, tested=True))

    def _bind_relation(self, node: Relation, at: Position) -> Any:
        """After "it is in the same unit as X", "that unit" is the one that they share."""
        if node.relation == "embarked_within" and _is_it(node.object):
            node = node.but(object=self._transport(node.object))
        actor, bound = self._actor, self._parts(node, at)
        if node.relation == "in_the_same_unit_as" and actor is not None and not at.nested:
            own = any(getattr(thing, "role", "").startswith("this") for thing in (actor, bound.object))
            shared = Role(role="this_unit") if own else UnitOf(model=actor)
            self._add(shared, "unit", at._replace(topic=False))
        return bound

    def _transport(self, it: Any) -> Any:
        """An enemy that has just come near this model is not what "embarked within it" means."""
        topic = next((m for m in reversed(self._reachable()) if m.topic and not m.plural), None)
        if topic is None or topic.side != "enemy" or Keyword(keyword="TRANSPORT") in topic.traits:
            return it
        own = self._latest(lambda m: m.is_this, "it")
        return own.referent.but(span=it.span)

    def _bind_distance(self, node: Distance, at: Position) -> Any:
        if isinstance(node.up_to, Dice):
            self._add(Roll(types=("distance",)), "roll", Position(nested=True), rolls=("distance",))
        return self._parts(node, at)

    def _bind_proviso(self, node: Any, at: Position) -> Any:
        before = len(self.mentions)
        # A proviso is a clause of its own, so its "it" can be the one that acts.
        outer, self._actor = self._actor, None
        bound = self._parts(node, at)
        self._actor = outer
        self.mentions[before:] = [
            replace(mention, weak=True, topic=False) for mention in self.mentions[before:]
        ]
        return bound

    def _bind_is(self, node: Any, at: Position) -> Any:
        """In "if that unit is a TRANSPORT", the TRANSPORT is no new thing: it is more about that unit."""
        before = len(self.mentions)
        bound = self._parts(node, at)
        if (
            isinstance(bound.thing, Named)
            and bound.thing.owner is not None
            and bound.thing.owner == self._actor
        ):
            raise RefusalError("ambiguous_reference", "ambiguous: nothing shows whose that is")
        if isinstance(bound.thing, Selector):
            known = [m for m in self.mentions[:before] if m.referent == self._actor and not at.nested]
            self.mentions[before:] = [
                replace(m, traits=m.traits | traits_of(bound.thing)) for m in known[-1:]
            ]
        return bound

    def _bind_not(self, node: Any, at: Position) -> Any:
        """What is said not to be there cannot be referred to."""
        before = len(self.mentions)
        bound = self._parts(node, at)
        known = {mention.referent for mention in self.mentions[:before]}
        fresh = [m for m in self.mentions[before:] if isinstance(m.referent, Ref) and m.referent not in known]
        self.mentions = [m for m in self.mentions if m.topic or not any(m is gone for gone in fresh)]
        return bound

    def _bind_roll(self, roll: Roll, at: Position) -> Roll:
        subject = self.bind(roll.subject, at._replace(topic=False, selected=False))
        maker = referent_of(subject)
        if subject is None or roll.types in ((), ("test",)):
            roll = self._current(roll)
        elif made := [
            m for m in self._reachable() if m.noun == "roll" and m.maker == maker and _offers(m, roll)
        ]:
            self._use(made[-1])
            subject = None
        if subject is not None:
            self._add(roll, "roll", at._replace(topic=False), rolls=roll.types, weak=True)
        return roll.but(subject=subject)

    def _current(self, roll: Roll) -> Roll:
        if roll.types in ((), ("test",)):
            wanted = _TESTS if roll.types else None
            known = [m for m in self._reachable() if m.noun == "roll" and m.rolls != ("any",)]
            known = [m for m in known if wanted is None or set(m.rolls) <= wanted]
            made = [m for m in known if not m.weak] or known
            types = self._latest(lambda m: bool(made) and m is made[-1], "that roll").rolls
            return roll.but(types=types if len(types) == 1 else ("triggering",))
        if roll.types != ("any",):
            source = self._latest(lambda m: _offers(m, roll), f"the {roll.types[0]} roll")
            self.mentions.append(replace(source, noun="roll", rolls=roll.types, topic=False, maker=None))
        return roll

    def _bind_action(self, action: Action, at: Position) -> Action:
        """A proviso comes after the rest of its action, and can speak of what that handles."""
        provisos = tuple(detail for detail in action.details if isinstance(detail, Proviso))
        if not provisos or self._actor != Role(role="you"):
            return self._bind_deed(action, at)
        rest = tuple(detail for detail in action.details if detail not in provisos)
        bound = self._bind_deed(action.but(details=rest), at)
        return bound.but(details=bound.details + tuple(self.bind(proviso, at) for proviso in provisos))

    def _bind_deed(self, action: Action, at: Position) -> Action:
        actor, made = self._actor, action.object
        if action.verb == "do_so" and not self._acted:
            raise RefusalError("unknown_reference", "‘do so’ follows no action")
        if action.verb == "be_targeted":
            action = action.but(details=tuple(map(self._with_the_rule, action.details)))
        if action.verb == "count" and made == Role(role="the_target"):
            # The models in a target are counted only in the course of an attack.
            self._add(Role(role="that_attack"), "attack", Position())
        if action.verb in ("make", "pass", "fail") and _are_new_rolls(made):
            bound: Action = self._parts(action.but(object=None), at).but(
                object=self._new_rolls(made, actor, at)
            )
        else:
            before = len(self.mentions)
            bound = self._parts(action, at._replace(tested=at.tested or action.verb in _OF_ANY))
            if action.verb == "take_up_the_space_of":
                # "The space of 2 models" is a measure, and speaks of no models.
                del self.mentions[before:]
        if actor == Role(role="you") and not at.nested and not self._in_event:
            # What an order handles is what "it" means next.
            handled = [
                m
                for m in self.mentions
                if m.referent == referent_of(bound.object) and m.noun in ("unit", "model")
            ]
            self.mentions += [
                replace(m, topic=True) for m in handled[-1:] if not at.tested or _selects(action)
            ]
        if action.verb in ("destroy", "be_destroyed"):
            self._mark_destroyed(referent_of(bound.object) if action.verb == "destroy" else actor)
        at, self._acted = at._replace(topic=False, selected=False), True
        aims = action.verb == "target" and not action.details
        if (action.verb in _ATTACKING or aims) and not at.nested:
            self._add(
                Role(role="those_attacks"),
                "attack",
                at,
                plural=True,
                rolls=ATTACK_ROLLS,
                maker=actor if self._in_event else None,
            )
        elif action.verb == "resolve" and getattr(bound.object, "noun", None) == "stratagem":
            self._add(bound.object, "stratagem", at, rolls=ATTACK_ROLLS)
        elif action.verb in ("move", "be_moved", "declare") and not at.nested:
            self._add(Role(role="that_move"), "move", at)
        elif action.verb == "be_destroyed":
            self._add(
                Role(role="the_attacking_unit"),
                "destruction",
                at,
                rolls=("deadly_demise",),
                maker=self._attacker(),
            )
        return bound

    def _with_the_rule(self, detail: Any) -> Any:
        """In "cannot be targeted with it", "it" is a stratagem."""
        if not _is_it(getattr(detail, "thing", None)):
            return detail
        rule = self._latest(lambda m: m.noun in ("ability", "stratagem"), "it")
        return detail.but(thing=rule.referent.but(span=detail.thing.span))

    def _mark_destroyed(self, referent: Any) -> None:
        for mention in self.mentions:
            if mention.referent == referent:
                mention.traits |= {DESTROYED}

    def _attacker(self) -> Any:
        if self._in_event and any(isinstance(frame.scope, Until) for frame in self.visible):
            # Over a duration, each destruction has an attacker of its own.
            return Role(role="the_attacking_unit")
        return next((m.maker for m in reversed(self._reachable()) if m.noun == "attack" and m.maker), None)

    def _new_rolls(self, made: Any, actor: Any, at: Position) -> Any:
        rolls = members_of(made)
        with self.alternatives(len(rolls) > 1):
            bound = tuple(
                roll.but(subject=self.bind(roll.subject, at._replace(topic=True))) for roll in rolls
            )
        types = tuple(dict.fromkeys(kind for roll in bound for kind in roll.types))
        if set(types) <= {"hit", "wound", "damage", "save"}:
            self._add(Role(role="that_attack"), "attack", Position(nested=True), rolls=ATTACK_ROLLS)
        self._add(bound[0], "roll", Position(), rolls=types, maker=actor)
        return made.but(members=bound) if isinstance(made, Group) else bound[0]

    def _bind_event(self, event: Event, at: Position) -> Event:
        destroyed = [m for m in self._reachable() if DESTROYED in m.traits and not m.plural]
        if destroyed and _is_it(event.subject) and event.action == Action(verb="be_destroyed") and at.nested:
            event = event.but(subject=self._use(destroyed[-1]).referent)
        if isinstance(event.subject, Phrase) and event.subject.bare:
            # "When attacks are allocated to it" does not wait for all of them.
            event = event.but(subject=event.subject.but(quantifier="some"))
        outer, self._in_event = self._in_event, event.subject is not None
        bound: Event = self._parts(event.but(before=None), at)
        self._in_event = outer
        return bound.but(before=self.bind(event.before, at))

    def _bind_until(self, scope: Until, at: Position) -> Any:
        """In "until that unit has attacked", it is the one that is attacking."""
        (end, *others), attacker = scope.ends, self._attacker()
        if not others and len(end.events) == 1 and attacker is not None:
            (event,) = end.events
            if event.subject == pointer_to("unit") and getattr(event.action, "verb", None) in _ATTACKING:
                event = event.but(subject=attacker.but(span=event.span))
                scope = scope.but(ends=(end.but(events=(event,)),))
        return self._parts(scope, at)

    def _bind_trigger(self, trigger: Trigger, at: Position) -> Trigger:
        with self.alternatives(len(trigger.events) > 1):
            events = tuple(self.bind(event, Position(nested=at.nested)) for event in trigger.events)
        return trigger.but(events=events, condition=self.bind(trigger.condition))

    def _bind_on_attack(self, scope: OnAttack, at: Position) -> OnAttack:
        if State(state="other") in getattr(scope.against, "filters", ()):
            self._latest(lambda m: m.noun == "unit" and m.side != "friendly" and m.selected, "other")
        if _is_it(scope.by) and self.opens_an_ability and not self.mentions:
            # An ability that opens with "when it attacks" speaks of the unit that has it.
            scope = scope.but(by=Role(role="this_unit", span=scope.span))
        by = self.bind(scope.by, Position(topic=True))
        outer, self._actor = self._actor, referent_of(by)
        filters = tuple(self.bind(part, Position(tested=True)) for part in scope.filters)
        attack = Mention(Role(role="that_attack"), "attack", self.home, rolls=ATTACK_ROLLS)
        if not any(mention.noun in ("attack", "destruction") for mention in self._reachable()):
            # The target may be described by way of "the attacking model".
            self.mentions.append(attack)
        against = self.bind(scope.against, Position(topic=by is None))
        self._actor = outer
        self.mentions[:] = [*(m for m in self.mentions if m is not attack), attack]
        return scope.but(by=by, against=against, filters=filters)

    def _bind_on_attacks(self, scope: OnAttack, at: Position) -> OnAttack:
        each = OnAttack(by=scope.by, against=scope.against, filters=scope.filters, span=scope.span)
        bound = self._bind_on_attack(each, at)
        self.mentions.append(replace(self.mentions[-1], plural=True))
        return bound

    def _bind_roll_dice(self, scope: RollDice, at: Position) -> RollDice:
        before = len(self.mentions)
        bound = scope.but(number=self.bind(scope.number), per=self.bind(scope.per, Position(topic=True)))
        for mention in self.mentions[before:]:
            mention.rolled = mention.topic
        self._add(Roll(types=("dice",)), "roll", Position(), rolls=("dice",))
        return bound

    def _bind_select(self, select: Select, at: Position) -> Select:
        by = self.bind(select.by)
        selected = self.bind(select.selected, Position(topic=True, selected=True))
        return select.but(by=by, selected=selected)

    def _bind_for_each(self, scope: Any, at: Position) -> Any:
        return scope.but(things=self.bind(scope.things, Position(topic=True)))

    def _bind_may(self, scope: Any, at: Position) -> Any:
        """No enemy uses your ability, so "it" is then the last friend spoken of."""
        if _is_it(self.subject if isinstance(scope.by, Gap) else scope.by):
            bodies = [m for m in self._reachable() if m.noun in ("unit", "model") and not m.plural]
            topics = [m for m in bodies if m.topic]
            if topics and topics[-1].side == "enemy":
                friends = [m for m in bodies if m.side == "friendly"]
                if len({m.referent for m in friends}) != 1:
                    raise RefusalError("ambiguous_reference", "ambiguous: nothing shows who uses the ability")
                self.mentions.append(replace(friends[-1], topic=True))
        return scope.but(by=self.bind(scope.by, Position(topic=True)))

    def _bind_act(self, act: Act, at: Position) -> Any:
        if _is_it(self.subject) and self._gap is None:
            self._pass_over_a_tested_unit(act)
        return self._favour(act, at) if act.modality in ("can", "eligible") else self._parts(act, at)

    def _bind_heal(self, heal: Heal, at: Position) -> Any:
        return self._favour(heal, at)

    def _bind_reroll(self, reroll: Reroll, at: Position) -> Any:
        return self._favour(reroll, at) if reroll.optional else self._parts(reroll, at)

    def _favour(self, effect: Any, at: Position) -> Any:
        """In "when an enemy unit moves near this unit, it can move", the favour is hardly the enemy's."""
        pronoun = _is_it(self.subject) and self._gap is None
        own = any(m.side == "friendly" and m.noun in ("unit", "model") for m in self.mentions)
        enemies = {m.referent for m in self.mentions if m.side == "enemy"}
        # An aura is always about its subject.
        enemies -= {
            m.referent for m in self.mentions if m.topic and m.home and isinstance(m.home.scope, While)
        }
        bound = self._parts(effect, at)
        if pronoun and own and self._gap is not None and self._gap.referent in enemies:
            raise RefusalError("ambiguous_reference", "ambiguous: ‘it’ may be your unit or the enemy’s")
        return bound

    def _pass_over_a_tested_unit(self, act: Act) -> None:
        """In "each time a model moves, if your unit is X, it can end that move…", "it" is the mover."""
        topics = [m for m in self._reachable() if m.topic]
        if not topics or topics[-1].noun != "unit" or not topics[-1].tested:
            return
        earlier = next((m for m in reversed(topics) if not m.tested), None)
        if earlier is None or earlier.noun != "model" or not isinstance(earlier.referent, Ref):
            return
        if _is_of_that_move(act.action):
            self.mentions.append(earlier)
        elif earlier.home and earlier.home.sentence == max(frame.sentence for frame in self.visible):
            raise RefusalError("ambiguous_reference", "ambiguous: ‘it’ may be the model or the unit")

    def _bind_grant(self, grant: Grant, at: Position) -> Any:
        """Only weapons and attacks have a weapon ability, so "it" or "they" are not their bearers."""
        pronoun = isinstance(self.subject, Anaphor) and self.subject.pointer == "it"
        if pronoun and isinstance(getattr(grant.granted, "ability", None), WeaponAbility):
            arms = [
                m
                for m in self._reachable()
                if m.noun in ("weapon", "attack") and m.plural == self.subject.plural
            ]
            weapons = [m for m in arms if m.noun == "weapon" and m.plural]
            self.subject = self.subject.but(noun=(weapons or arms)[-1].noun) if arms else self.subject
        return self._favour(grant, at) if grant.operation == "gain" else self._parts(grant, at)

    def _bind_mortal_wounds(self, effect: MortalWounds, at: Position) -> Any:
        bound = self._parts(effect, at)
        # After several results, or one that repeats, "these mortal wounds" are those of the whole roll.
        rolls = [frame for frame in self.visible if isinstance(frame.scope, RollDice)]
        results = [frame.scope for frame in self.visible if isinstance(frame.scope, OnResult)]
        several = rolls and results and (len(results) > 1 or results[0].each)
        home = rolls[-1] if several else self.home
        self._add(Role(role="those_mortal_wounds"), "mortal_wound", Position(), plural=True, home=home)
        return bound


def _offers(mention: Mention, roll: Roll) -> bool:
    return bool(set(roll.types) & set(mention.rolls))


def _are_new_rolls(made: Any) -> bool:
    rolls = members_of(made)
    return all(isinstance(roll, Roll) and roll.types not in ((), ("test",)) for roll in rolls)


def _is_it(thing: Any) -> bool:
    return isinstance(thing, Anaphor) and thing.pointer == "it" and not thing.plural


def _is_of_that_move(action: Any) -> bool:
    move = getattr(action, "object", None)
    return isinstance(move, Anaphor) and move.noun == "move"


def _selects(action: Action) -> bool:
    return action.verb == "select" and action.purpose is None
