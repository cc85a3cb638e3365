"""Binds conditions and amounts."""

from dataclasses import replace
from typing import assert_never

from warlex.lower import syntax
from warlex.model import ir
from warlex.model.ir.army_conditions import ArmyCondition
from warlex.model.ir.descriptions import Amount, Condition
from warlex.model.ir.verbs import VERBS
from warlex.model.ir.vocabulary import RelationName
from warlex.model.refusal import RefusalError
from warlex.model.values import Dice
from warlex.rules.bind.actions import Actions, is_it
from warlex.rules.bind.discourse import NESTED, PLAIN, Position
from warlex.rules.bind.mentions import (
    DESTROYED,
    FRIENDLY,
    THAT_ATTACK,
    THIS_MODEL,
    THIS_UNIT,
    side_of,
    traits_of,
)
from warlex.rules.bind.suited import asks_of_the_attack

_WARLORD = ir.State(state="warlord")
# The keyword that the object of a relation must have.
_KEYWORD_OF_OBJECT: dict[RelationName, ir.Keyword] = {"embarked_within": ir.Keyword(keyword="TRANSPORT")}


class Conditions(Actions):
    # The effect just before inflicted a number of mortal wounds that dice of its own gave.
    _wounds_were_rolled = False

    def condition(self, condition: syntax.Condition, at: Position = PLAIN) -> Condition:
        node, at = condition, at.inner
        if isinstance(node, ArmyCondition):
            return node
        match node:
            case (
                ir.Keyword()
                | ir.State()
                | ir.Called()
                | ir.During()
                | ir.BattleSize()
                | ir.Done()
                | ir.DetachmentFrom()
            ):
                return node
            case syntax.Relation():
                return self._relation(node, at)
            case syntax.Holds():
                return self._holds(node, at)
            case syntax.Within():
                at = at._replace(aside=True, tested=True)
                distance = self.optional_amount(node.distance, at)
                return node.as_a(ir.Within, distance=distance, of=self.optional_thing(node.of, at))
            case syntax.Not():
                return self._not(node, at)
            case syntax.AnyOf() | syntax.AllOf():
                parts = tuple(self.condition(part, at) for part in node.conditions)
                joined = ir.AnyOf if isinstance(node, syntax.AnyOf) else ir.AllOf
                return joined(conditions=parts, span=node.span)
            case syntax.Is():
                return self._is(node, at)
            case syntax.Does():
                return node.as_a(ir.Does, action=self.doing(node.action, at))
            case syntax.Did():
                return self._did(node, at)
            case syntax.Able():
                return node.as_a(ir.Able, action=self.doing(node.action, at))
            case syntax.SuchThat():
                return node.as_a(ir.SuchThat, condition=self.condition(node.condition, at))
            case syntax.Including():
                before = len(self.mentions)
                including = node.as_a(ir.Including, condition=self.condition(node.condition, at))
                del self.mentions[before:]
                return including
            case syntax.Was():
                was = self.condition(node.condition, at)
                # In "it was engaged when it was destroyed", both are the same one.
                with self._done_by(None):
                    return node.as_a(ir.Was, condition=was, at=node.at and self.trigger(node.at, at))
            case syntax.Compare():
                return node.as_a(
                    ir.Compare, left=self.amount(node.left, at), right=self.amount(node.right, at)
                )
            case syntax.Exists():
                return node.as_a(ir.Exists, things=self.thing(node.things, at))
            case syntax.Obscured():
                viewer = self.thing(node.viewer, at)
                return node.as_a(ir.Obscured, viewer=viewer, obstacle=self.thing(node.obstacle, at))
            case syntax.Across():
                hatchway = self.thing(node.hatchway, at)
                return node.as_a(ir.Across, hatchway=hatchway, other=self.thing(node.other, at))
            case syntax.ListedBelow():
                raise RefusalError("missing_text", "no list follows ‘the following’", node.span)
            case syntax.WithChosen():
                raise RefusalError(
                    "unclear_layout", "it speaks of an option that no choice offers", node.span
                )
        assert_never(node)

    def amount(self, amount: syntax.Amount, at: Position = PLAIN) -> Amount:
        match amount:
            case int() | Dice() | ir.Spent() | ir.BattleRound() | ir.Hole() | ir.Tally():
                return amount
            case syntax.Characteristic():
                return self.characteristic(amount, at)
            case syntax.Roll(types=[]) if self._has_only_inflicted_wounds():
                # "That many", after mortal wounds that no roll of its own gave.
                wounds = self._latest(lambda m: m.noun == "mortal_wound", "that many", amount.span)
                return ir.Count(things=wounds.referent, span=amount.span)
            case syntax.Roll():
                return self.roll(amount, at)
            case syntax.Count():
                return amount.as_a(ir.Count, things=self.thing(amount.things, at.inner))
            case syntax.Half():
                return amount.as_a(ir.Half, amount=self.amount(amount.amount, at.inner))
            case syntax.Sum():
                return amount.as_a(ir.Sum, amounts=tuple(self.amount(a, at.inner) for a in amount.amounts))
            case syntax.Lookup():
                return amount.as_a(ir.Lookup, rows=tuple(self._lookup_row(row) for row in amount.rows))
            case syntax.FromTable():
                raise RefusalError("missing_text", "the table that it points to is missing", amount.span)
        assert_never(amount)

    def _has_only_inflicted_wounds(self) -> bool:
        nouns = [mention.noun for mention in self._reachable()]
        return "mortal_wound" in nouns and ("roll" not in nouns or self._wounds_were_rolled)

    def _lookup_row(self, row: syntax.LookupRow) -> ir.LookupRow:
        """Nothing later refers to what a row speaks of."""
        before = len(self.mentions)
        condition = self.condition(row.condition, NESTED)
        del self.mentions[before:]
        return row.as_a(ir.LookupRow, condition=condition, amount=self.amount(row.amount, NESTED))

    def characteristic(self, named: syntax.Characteristic, at: Position = PLAIN) -> ir.Characteristic:
        return named.as_a(ir.Characteristic, subject=named.subject and self._subject(named.subject, at))

    def _holds(self, holds: syntax.Holds, at: Position) -> ir.Holds:
        words = holds.subject
        if isinstance(words, syntax.Phrase) and words.bare and words.noun in ("unit", None):
            # "If units from your army have…" does not ask it of every one.
            words = words.but(quantifier="some")
        if isinstance(words, syntax.Phrase) and holds.predicate == _WARLORD and not side_of(words.filters):
            # Only a model of yours is "your WARLORD".
            words = words.but(filters=(*words.filters, FRIENDLY))
        if is_it(words) and not at.nested and asks_of_the_attack(holds.predicate, self.visible):
            self._note("it_is_the_attack", words.span, THAT_ATTACK)
            words = syntax.pointer_to("attack").but(span=words.span)
        elif is_it(words) and not at.nested:
            self._settle_it(holds.predicate)
        subject = self._subject(words, at, tested=True)
        with self._done_by(subject):
            predicate = self.condition(holds.predicate, at._replace(tested=True))
        return ir.Holds(subject=subject, predicate=predicate, span=holds.span)

    def _did(self, did: syntax.Did, at: Position) -> ir.Did:
        """A unit "that has just shot" has made attacks, even where that only describes it."""
        action = self.doing(self._of_the_destroyed(did.action), at)
        if did.just and at.nested and isinstance(action, ir.Action) and VERBS[action.verb].attacks:
            self._offer_what_it_causes(action, at._replace(nested=False))
        return did.as_a(ir.Did, action=action)

    def _of_the_destroyed(self, action: syntax.Doing) -> syntax.Doing:
        """In "the unit that destroyed that model", it is a model that is known to be destroyed."""
        match action:
            case syntax.Action(verb="destroy", object=syntax.Anaphor(pointer="that", filters=[]) as victim):
                if any(DESTROYED in m.traits and m.noun == victim.noun for m in self._reachable()):
                    return action.but(object=victim.but(filters=(DESTROYED,)))
        return action

    def _relation(self, relation: syntax.Relation, at: Position) -> ir.Relation:
        if isinstance(relation.object, syntax.Anaphor) and is_it(relation.object):
            other = self._anaphor(relation.object, at, _KEYWORD_OF_OBJECT.get(relation.relation))
        else:
            other = self.thing(relation.object, at)
        if relation.relation == "in_the_same_unit_as" and self._actor is not None and not at.nested:
            # After "it is in the same unit as X", "that unit" is the one that they share.
            own = not {self._actor, other}.isdisjoint((THIS_MODEL, THIS_UNIT))
            self._add(THIS_UNIT if own else ir.UnitOf(model=self._actor), "unit", at)
        return ir.Relation(relation=relation.relation, object=other, span=relation.span)

    def _is(self, identity: syntax.Is, at: Position) -> ir.Is:
        """In "if that unit is a TRANSPORT", the TRANSPORT is no new thing: it is more about that unit."""
        before = len(self.mentions)
        thing = self.thing(identity.thing, at)
        if isinstance(thing, ir.Named) and thing.owner is not None and thing.owner == self._actor:
            raise RefusalError("ambiguous_reference", "ambiguous: nothing shows whose that is", thing.span)
        if isinstance(thing, ir.Selector):
            known = [m for m in self.mentions[:before] if m.referent == self._actor and not at.nested]
            self.mentions[before:] = [
                replace(m, traits=m.traits | traits_of(thing.filters)) for m in known[-1:]
            ]
        return ir.Is(thing=thing, span=identity.span)

    def _not(self, negation: syntax.Not, at: Position) -> ir.Not:
        """What is said not to be there cannot be referred to."""
        before = len(self.mentions)
        condition = self.condition(negation.condition, at)
        known = {mention.referent for mention in self.mentions[:before]}
        self.mentions[before:] = [
            m
            for m in self.mentions[before:]
            if m.topic or m.referent in known or not isinstance(m.referent, ir.Ref)
        ]
        return ir.Not(condition=condition, span=negation.span)
