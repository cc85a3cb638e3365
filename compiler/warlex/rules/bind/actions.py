"""Binds actions, events and triggers. Each offers things that later words can refer to, such as its rolls."""

from dataclasses import replace
from typing import assert_never

from warlex.lower import syntax
from warlex.lower.syntax import Anaphor, Phrase
from warlex.model import ir
from warlex.model.ir.descriptions import Detail, Doing, Thing
from warlex.model.ir.verbs import VERBS
from warlex.model.refusal import RefusalError
from warlex.model.values import Dice
from warlex.rules.bind.discourse import NESTED, PLAIN, Position, nothing_before
from warlex.rules.bind.mentions import (
    ATTACK_ROLLS,
    DESTROYED,
    THAT_ATTACK,
    YOU,
    referent_of,
)
from warlex.rules.bind.things import Things

_OTHER = ir.State(state="other")


def is_it(thing: syntax.Thing | None) -> bool:
    return isinstance(thing, Anaphor) and thing.pointer == "it" and not thing.plural


class Actions(Things):
    # Some action has been bound, which "do so" can stand for.
    _acted = False

    def doing(self, doing: syntax.Doing, at: Position) -> Doing:
        if isinstance(doing, syntax.Either):
            actions = _in_one_place(doing.actions)
            with self.alternatives(actions != doing.actions):
                return doing.as_a(ir.Either, actions=tuple(self._action(a, at.inner) for a in actions))
        return self._action(doing, at)

    def _action(self, action: syntax.Action, at: Position) -> ir.Action:
        """In an order, a proviso comes after the rest, and can speak of what that handles."""
        provisos = tuple(detail for detail in action.details if isinstance(detail, syntax.Proviso))
        if not provisos or (
            self._actor != YOU
            and not (action.verb == "target" and ir.Role(role="the_target") in ir.walk(provisos))
        ):
            return self._plain_action(action, at)
        rest = tuple(detail for detail in action.details if detail not in provisos)
        bound = self._plain_action(action.but(details=rest), at)
        return bound.but(details=bound.details + tuple(self._detail(proviso, at) for proviso in provisos))

    def _plain_action(self, action: syntax.Action, at: Position) -> ir.Action:
        if action.verb == "do_so" and not self._acted:
            raise RefusalError("unknown_reference", "‘do so’ follows no action", action.span)
        if action.details and not self.in_stratagem:
            action = _as_selecting(action)
        if action.verb == "use" and isinstance(action.object, Anaphor) and is_it(action.object):
            rules = [m.noun for m in self._reachable() if m.noun in ("stratagem", "ability")]
            if self._actor == YOU and rules[-1:] == ["stratagem"]:
                action = action.but(object=action.object.but(noun="stratagem"))
        if action.verb == "count" and action.object == ir.Role(role="the_target"):
            # The models in a target are counted only in the course of an attack.
            self._add(THAT_ATTACK, "attack", PLAIN)
        if action.verb == "reroll" and isinstance(action.object, syntax.Roll) and not action.object.subject:
            offered = any(set(action.object.types) & set(m.rolls) for m in self._reachable())
            if action.object.types and not offered and self._actor not in (None, YOU) and not self._in_event:
                # "This unit cannot re-roll save rolls" is about its own.
                action = action.but(object=action.object.but(subject=syntax.Gap()))
        if VERBS[action.verb].makes_roll and (rolls := _new_rolls(action.object)):
            bound = self._parts(action.but(object=None), at.inner)
            made = self._rolls_made(rolls, at)
            is_group = isinstance(action.object, syntax.Group)
            bound = bound.but(
                object=action.object.as_a(ir.Group, members=made) if action.object and is_group else made[0]
            )
        else:
            before = len(self.mentions)
            bound = self._parts(
                action, at.inner._replace(tested=at.tested or VERBS[action.verb].plural_means_any)
            )
            if action.verb == "take_up_the_space_of":
                # "The space of 2 models" is a measure, and speaks of no models.
                del self.mentions[before:]
            elif action.verb == "be" and isinstance(action.object, Phrase) and not action.object.modifiers:
                # What a unit becomes is still that unit.
                del self.mentions[before:]
        if (
            action.verb == "use"
            and isinstance(action.object, Anaphor)
            and (used := bound.object)
            and self._is_anothers(used)
        ):
            # No model uses another's ability, only one of the same name.
            alike = ir.Relation(relation="identical_to", object=used, span=action.object.span)
            bound = bound.but(
                object=ir.Selector(noun="ability", quantifier="a", filters=(alike,), span=alike.span)
            )
        if action.verb == "embark" and is_it(action.object) and bound.object == self._actor:
            raise RefusalError("unknown_reference", "a unit cannot embark within itself", action.span)
        self._acted = True
        self._note_what_was_handled(bound, at)
        self._offer_what_it_causes(bound, at.inner)
        return bound

    def _is_anothers(self, rule: Thing) -> bool:
        user = self._actor and self._last_mention_of(self._actor)
        unnamed = isinstance(self._actor, ir.Selector) and _OTHER in self._actor.filters
        return (
            isinstance(rule, ir.Named)
            and rule.owner is not None
            and (unnamed or bool(user and _OTHER in user.traits))
        )

    def _parts(self, action: syntax.Action, at: Position) -> ir.Action:
        # Its own provisos can already speak of "that disembarking unit".
        if action.verb == "disembark":
            for mention in self.mentions:
                if mention.referent == self._actor:
                    mention.traits |= {ir.State(state="disembark")}
        return ir.Action(
            verb=action.verb,
            object=self.optional_thing(action.object, at),
            purpose=self.doing(action.purpose, at) if action.purpose else None,
            details=tuple(self._detail(detail, at, action) for detail in action.details),
            span=action.span,
        )

    def _rolls_made(self, rolls: tuple[syntax.Roll, ...], at: Position) -> tuple[ir.Roll, ...]:
        with self.alternatives(len(rolls) > 1):
            bound = tuple(
                roll.as_a(ir.Roll, subject=self.optional_thing(roll.subject, at._replace(topic=True)))
                for roll in rolls
            )
        for roll in rolls:
            if roll.own and not any(m.noun == "roll" and m.rolls == roll.types for m in self.mentions):
                raise nothing_before(f"such a {roll.types[0]} roll", roll.span)
        types = tuple(dict.fromkeys(kind for roll in bound for kind in roll.types))
        if set(types) <= {"hit", "wound", "damage", "save"}:
            self._add(THAT_ATTACK, "attack", NESTED).rolls = ATTACK_ROLLS
        mention = self._add(bound[0], "roll", PLAIN)
        mention.rolls, mention.maker = types, self._actor
        if not at.nested:
            self._called_for = None if self._in_event or at.tested else mention
        return bound

    def _note_what_was_handled(self, action: ir.Action, at: Position) -> None:
        """What an order handles is what "it" means next, and what is destroyed is known by that."""
        handled = action.object and referent_of(action.object)
        selects = action.verb == "select" and action.purpose is None
        by_you = self._actor == YOU or (self._actor is None and action.verb == "remove")
        if by_you and not at.nested and not self._in_event and (selects or not at.tested):
            known = [m for m in self.mentions if m.referent == handled and m.noun in ("unit", "model")]
            self.mentions += [replace(mention, topic=True) for mention in known[-1:]]
        if action.verb in ("destroy", "be_destroyed"):
            for mention in self.mentions:
                if mention.referent == (handled if action.verb == "destroy" else self._actor):
                    mention.traits |= {DESTROYED}

    def _offer_what_it_causes(self, action: ir.Action, at: Position) -> None:
        # With a stratagem or an ability, a thing is targeted by no attack.
        by_a_rule = any(not _is_with_weapons(detail) for detail in action.details)
        aims = action.verb == "target" and not by_a_rule
        resolved = action.object if action.verb == "resolve" else None
        if (VERBS[action.verb].attacks or aims) and not at.nested:
            attacks = self._add(ir.Role(role="those_attacks"), "attack", at)
            attacks.plural, attacks.rolls = True, ATTACK_ROLLS
            attacks.maker = self._actor if self._in_event else None
        elif isinstance(resolved, ir.Selector | ir.Ref | ir.Named) and resolved.noun == "stratagem":
            self._add(resolved, "stratagem", at).rolls = ATTACK_ROLLS
        elif action.verb in ("move", "be_moved", "declare") and not (at.nested or self._is_in_a_move(action)):
            self._add(ir.Role(role="that_move"), "move", at).maker = self._actor
        elif action.verb == "be_targeted" and self._in_event:
            target = self._actor and self._last_mention_of(self._actor)
            if target and target.side == "friendly" and self.mentions[-1].referent == THAT_ATTACK:
                self.mentions[-1].side = "enemy"
        elif action.verb in ("attempt", "manifest", "channel_the_warp") and not at.nested:
            # An attempt is settled by a Psychic test.
            self._add(ir.Roll(types=("psychic",)), "roll", NESTED).rolls = ("psychic",)
        elif action.verb in ("activate", "be_activated") and self._in_event:
            rule = action.object or self._actor
            self._activated = rule.name if isinstance(rule, ir.Named) else None
        elif (
            action.verb == "make"
            and isinstance(action.object, ir.Selector)
            and action.object.noun == "instance"
        ):
            # What a rule has defined can call for a test: "the resulting Leadership test".
            self._add(ir.Roll(types=("leadership",)), "section", NESTED).rolls = ("leadership",)
        elif action.verb == "be_destroyed" or (action.verb == "lose" and self._in_event and not at.nested):
            attacker = self._attacker()
            destruction = self._add(ir.Role(role="the_attacking_unit"), "destruction", at)
            destruction.rolls, destruction.maker = ("deadly_demise",), attacker

    def _is_in_a_move(self, action: ir.Action) -> bool:
        """In "each time it Consolidates, its models can move further", there is only the one move."""
        further = any(isinstance(detail, ir.Distance) and detail.additional for detail in action.details)
        return further and any(mention.noun == "move" for mention in self._reachable())

    def _attacker(self) -> Thing | None:
        if self._in_event and any(isinstance(frame.written, syntax.Until) for frame in self.visible):
            # Over a duration, each destruction has an attacker of its own.
            return ir.Role(role="the_attacking_unit")
        return next((m.maker for m in reversed(self._reachable()) if m.noun == "attack" and m.maker), None)

    def _detail(self, detail: syntax.Detail, at: Position, of: syntax.Action | None = None) -> Detail:
        match detail:
            case syntax.Involving() if of and of.verb == "be_targeted" and is_it(detail.thing):
                # In "cannot be targeted with it", "it" is a rule.
                rule = self._latest(lambda m: m.noun in ("ability", "stratagem"), "it", detail.thing.span)
                self._note("targeted_with_a_rule", detail.thing.span, rule.referent)
                return detail.as_a(ir.Involving, thing=rule.referent.but(span=detail.thing.span))
            case syntax.Involving():
                aside = detail.preposition not in ("against", "to", "by", "for")
                thing = self.thing(detail.thing, at.inner._replace(aside=aside, tested=True))
                return detail.as_a(ir.Involving, thing=thing)
            case syntax.Where():
                return detail.as_a(ir.Where, position=self.condition(detail.position, at))
            case syntax.Distance():
                if isinstance(detail.up_to, Dice):
                    self._add(ir.Roll(types=("distance",)), "roll", NESTED).rolls = ("distance",)
                up_to, usual = self.amount(detail.up_to, at), self.optional_amount(detail.instead_of, at)
                return detail.as_a(ir.Distance, up_to=up_to, instead_of=usual)
            case syntax.WoundsLeft():
                return detail.as_a(ir.WoundsLeft, wounds=self.optional_amount(detail.wounds, at))
            case syntax.Proviso():
                return self._proviso(detail, at.inner)
            case syntax.InTurnOf():
                return detail.as_a(ir.InTurnOf, action=self.doing(detail.action, at))
            case ir.Manner():
                return detail
        assert_never(detail)

    def _proviso(self, proviso: syntax.Proviso, at: Position) -> ir.Proviso:
        """A proviso is a clause of its own, so its "it" can be the one that acts."""
        before = len(self.mentions)
        with self._done_by(None):
            condition = self.condition(proviso.condition, at)
        self.mentions[before:] = [replace(m, weak=True, topic=False) for m in self.mentions[before:]]
        return proviso.as_a(ir.Proviso, condition=condition)

    def trigger(self, trigger: syntax.Trigger, at: Position = PLAIN) -> ir.Trigger:
        with self.alternatives(len(trigger.events) > 1):
            events = tuple(self._event(event, Position(nested=at.nested)) for event in trigger.events)
        return trigger.as_a(ir.Trigger, events=events, condition=self.optional_condition(trigger.condition))

    def _event(self, event: syntax.Event, at: Position) -> ir.Event:
        outer, self._in_event = self._in_event, event.subject is not None
        subject = self._event_subject(event, at)
        with self._done_by(subject or self._actor):
            action = self.doing(event.action, at)
        self._in_event = outer
        before = event.before and self._event(event.before, at)
        return event.as_a(ir.Event, subject=subject, action=action, before=before)

    def _event_subject(self, event: syntax.Event, at: Position) -> Thing | None:
        subject = event.subject
        if at.nested and is_it(subject) and event.action == syntax.Action(verb="be_destroyed"):
            destroyed = [m for m in self._reachable() if DESTROYED in m.traits and not m.plural]
            if destroyed:
                self._note("the_one_destroyed", event.span, destroyed[-1].referent)
                return self._use(destroyed[-1]).referent
        if isinstance(subject, Phrase) and subject.bare:
            # "When attacks are allocated to it" does not wait for all of them.
            subject = subject.but(quantifier="some")
        return self._subject(subject, at) if subject else None


def _is_with_weapons(detail: Detail) -> bool:
    match detail:
        case ir.Involving(preposition="with", thing=ir.Selector(noun="weapon") | ir.Role(role="this_weapon")):
            return True
    return False


def _new_rolls(made: syntax.Thing | None) -> tuple[syntax.Roll, ...]:
    """The rolls, if each says what type it is and so points back to none."""
    members = syntax.members_of(made) if made else ()
    rolls = tuple(roll for roll in members if isinstance(roll, syntax.Roll) and roll.types)
    return rolls if len(rolls) == len(members) else ()


def _as_selecting(action: syntax.Action) -> syntax.Action:
    """A rule other than a stratagem selects its units, so what is "targeted with it" is what it selects."""
    match action:
        case syntax.Action(
            verb="target" | "be_targeted",
            details=[syntax.Involving(thing=ir.Role(role="this_ability")) as rule],
        ):
            verb = "select" if action.verb == "target" else "be_selected"
            return action.but(verb=verb, details=(rule.but(preposition="for"),))
        case syntax.Action(
            verb="select_targets",
            details=[syntax.Involving(preposition="for", thing=syntax.Named(noun=None) as named)],
        ):
            return action.but(verb="select", object=named.but(noun="target"), details=())
    return action


def _in_one_place(actions: tuple[syntax.Action, ...]) -> tuple[syntax.Action, ...]:
    """In "is set up or ends a move within 6" of it", the place is said of both."""
    places = tuple(detail for detail in actions[-1].details if isinstance(detail, syntax.Where))
    return tuple(
        action.but(details=(*action.details, *places)) if _needs_a_place(action) else action
        for action in actions
    )


def _needs_a_place(action: syntax.Action) -> bool:
    placed = any(isinstance(detail, syntax.Where) for detail in action.details)
    return action.verb in ("be_set_up", "start", "end", "arrive") and not placed
