"""Binds the words of each scope: its condition, trigger, limit or dice."""

from dataclasses import replace

from warlex.lower import syntax
from warlex.model import ir
from warlex.model.ir.descriptions import Doing, Thing
from warlex.model.ir.verbs import VERBS
from warlex.model.refusal import RefusalError
from warlex.rules.bind.actions import is_it
from warlex.rules.bind.discourse import PLAIN, TESTED, TOPIC, Position
from warlex.rules.bind.effects import Effects
from warlex.rules.bind.mentions import (
    ATTACK_ROLLS,
    THAT_ATTACK,
    THIS_UNIT,
    UNITS_AND_MODELS,
    Mention,
)
from warlex.rules.bind.suited import owner_behind_the_roll


class ScopeWords(Effects):
    """Binds all of one rule's nodes."""

    def scope(self, node: syntax.Scope) -> ir.Scope:
        """The scope with its own words bound, and as yet no effects."""
        match node:
            case syntax.If():
                return node.as_a(ir.If, condition=self.condition(node.condition))
            case syntax.When():
                return node.as_a(ir.When, triggers=tuple(map(self.trigger, node.triggers)))
            case syntax.OnAttack():
                return self._on_attack(node)
            case syntax.Until():
                return node.as_a(ir.Until, ends=tuple(map(self.trigger, self._ends(node))))
            case syntax.While():
                return node.as_a(ir.While, condition=self.condition(node.condition))
            case syntax.May():
                return self._may(node)
            case syntax.RollDice():
                return self._roll_dice(node)
            case syntax.Limited():
                return node.as_a(ir.Limited, limit=self.limit(node.limit))
            case syntax.ForEach():
                return node.as_a(ir.ForEach, things=self.thing(node.things, TOPIC))
            case syntax.IfDone():
                return ir.If(condition=ir.Done(), span=node.span)
            case syntax.Choose():
                return self._choose(node)
            case syntax.GrantRule():
                return node.as_a(ir.GrantRule, subject=self._subject(node.subject, PLAIN))
            case syntax.Option():
                with self.alternatives(len(node.when) > 1):
                    return node.as_a(ir.Option, when=tuple(map(self.trigger, node.when)))
            case syntax.Despite():
                return node.as_a(ir.Despite, condition=self.condition(node.condition))
            case syntax.ForPurposes():
                return node.as_a(ir.ForPurposes, purposes=self._purposes(node.purposes))
            case syntax.InPlaceOf():
                return node.as_a(ir.InPlaceOf, action=self.doing(node.action, PLAIN))
        return node.as_a(_WITH_NOTHING_TO_BIND[type(node)])

    def _choose(self, scope: syntax.Choose) -> ir.Choose:
        """No option refers to what the terms of its choice speak of."""
        before = list(self.mentions)
        bound = scope.as_a(
            ir.Choose,
            each=scope.each and self.limit(scope.each),
            each_unless=self.optional_condition(scope.each_unless),
            reroll_if=self.optional_condition(scope.reroll_if),
        )
        self.mentions = before
        return bound

    def _purposes(self, purposes: syntax.Thing | syntax.Doing) -> Thing | Doing:
        return self.doing(purposes, PLAIN) if isinstance(purposes, syntax.Doing) else self.thing(purposes)

    def _ends(self, until: syntax.Until) -> tuple[syntax.Trigger, ...]:
        """In "until that unit has attacked", it is the one that is attacking."""
        match until.ends:
            case [syntax.Trigger(events=[syntax.Event(action=syntax.Action(verb=verb)) as event]) as end]:
                attacker = self._attacker() if VERBS[verb].attacks else None
                if event.subject == syntax.pointer_to("unit") and isinstance(attacker, ir.Ref | ir.Role):
                    self._note("the_one_attacking", event.span, attacker)
                    return (end.but(events=(event.but(subject=attacker.but(span=event.span)),)),)
        return until.ends

    def _on_attack(self, scope: syntax.OnAttack) -> ir.OnAttack:
        if (
            isinstance(scope.against, syntax.Phrase | syntax.Anaphor)
            and ir.State(state="other") in scope.against.filters
        ):
            self._latest(
                lambda m: m.noun == "unit" and m.side != "friendly" and m.selected, "other", scope.span
            )
        if is_it(scope.by) and self.opens_an_ability and not self.mentions:
            self._note("an_ability_opens_with_its_owner", scope.span, THIS_UNIT)
            scope = scope.but(by=THIS_UNIT.but(span=scope.span))
        if is_it(scope.by) and scope.against:
            self._settle_it(scope.against)
        by = self.optional_thing(scope.by, TOPIC)
        attack = Mention(THAT_ATTACK, "attack", self.home, rolls=ATTACK_ROLLS)
        with self._done_by(by):
            filters = tuple(self.condition(part, TESTED) for part in scope.filters)
            if not any(mention.noun in ("attack", "destruction") for mention in self._reachable()):
                # The target may be described by way of "the attacking model".
                self.mentions.append(attack)
            against = self.optional_thing(scope.against, Position(topic=by is None))
        self.mentions[:] = [*(m for m in self.mentions if m is not attack), attack]
        if scope.plural:
            self.mentions.append(replace(attack, plural=True))
        return scope.as_a(ir.OnAttack, by=by, against=against, filters=filters)

    def _roll_dice(self, scope: syntax.RollDice) -> ir.RollDice:
        before = len(self.mentions)
        bound = scope.as_a(
            ir.RollDice, number=self.amount(scope.number), per=self.optional_thing(scope.per, TOPIC)
        )
        for mention in self.mentions[before:]:
            mention.rolled = mention.topic
        if isinstance(bound.per, ir.Group) and bound.per.conjunction == "and" and bound.per.label:
            # Each member is rolled for in turn, and "that unit" could be the last one named.
            self.mentions.append(replace(self.mentions[-1], plural=False))
            for mention in self.mentions[before:]:
                mention.pair = bound.per.label
        self._add(ir.Roll(types=("dice",)), "roll", PLAIN).rolls = ("dice",)
        return bound

    def _may(self, scope: syntax.May) -> ir.May:
        """No enemy uses your ability, so "it" is then the last friend spoken of."""
        if is_it(self.subject.words if isinstance(scope.by, syntax.Gap) else scope.by):
            users = [m for m in self._reachable() if m.noun in ("unit", "model") and not m.plural]
            topics = [m for m in users if m.topic]
            if topics and topics[-1].side == "enemy":
                friends = [m for m in users if m.side == "friendly"]
                if len({m.referent for m in friends}) != 1:
                    reason = "ambiguous: nothing shows who uses the ability"
                    raise RefusalError("ambiguous_reference", reason, scope.span)
                self._note("a_friend_uses_your_ability", scope.span, friends[-1].referent)
                self.mentions.append(replace(friends[-1], topic=True))
            elif owner := owner_behind_the_roll(users, self.visible):
                self._note("owner_behind_the_roll", scope.span, owner.referent)
                self.mentions.append(replace(owner, topic=True))
        by = self.optional_thing(scope.by, TOPIC)
        one_user = isinstance(by, ir.Selector) and by.count == 1 and by.noun in UNITS_AND_MODELS
        if by and one_user and self.owned and not any(mention.is_owner for mention in self.mentions):
            self._user = self._last_mention_of(by)
        return scope.as_a(ir.May, by=by)


_WITH_NOTHING_TO_BIND: dict[type[syntax.Scope], type[ir.Scope]] = {
    syntax.OnResult: ir.OnResult,
    syntax.DefineOptions: ir.DefineOptions,
    syntax.Part: ir.Part,
    syntax.Otherwise: ir.Otherwise,
    syntax.DoingSo: ir.DoingSo,
    syntax.ByDefault: ir.ByDefault,
    syntax.AsAResult: ir.AsAResult,
    # It only marks effects for an "instead" to take, and is gone by the time that the IR is built.
    syntax.Usually: ir.Scope,
}
