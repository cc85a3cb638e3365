"""A rule's options: their names, how many can be picked, and whom those of a defined set apply to."""

from collections.abc import Iterator

from warlex.model import ir
from warlex.model.ir.base import map_children
from warlex.model.ir.descriptions import Thing
from warlex.modifiers.rows import Choice
from warlex.modifiers.view import name_of
from warlex.text.normalise import fold
from warlex.text.nouns import singular

_THE_ONE_SELECTED = (
    ir.SuchThat(
        condition=ir.Holds(
            subject=ir.Role(role="you"),
            predicate=ir.Did(action=ir.Action(verb="select", object=ir.Role(role="the_same"))),
        )
    ),
)


def option_names(members: tuple[ir.Node, ...]) -> tuple[str, ...]:
    """The names of the options, or of the abilities, that the player picks from."""

    def name(member: ir.Node) -> str | None:
        if isinstance(member, ir.Ability):
            return str(member.ability).lower()
        return member.name if isinstance(member, ir.Option) else name_of(member)

    return tuple(name(member) or str(number) for number, member in enumerate(members, 1))


def choices_of(rule: ir.RuleIR) -> Iterator[Choice]:
    for node in ir.walk(rule):
        if isinstance(node, ir.Group) and node.conjunction == "or":
            if any(isinstance(member, ir.Ability | ir.Benefit | ir.Named) for member in node.members):
                yield Choice(options=option_names(node.members))
        elif isinstance(node, ir.Scope) and (
            options := [e for e in node.effects if isinstance(e, ir.Option)]
        ):
            yield Choice(options=option_names(tuple(options)), most=_most(node, rule) or len(options))


def states_of_options(rule: ir.RuleIR) -> Iterator[tuple[str, str]]:
    """Each named option, with a state by which other rules can ask whether it is active."""
    for scope in (node for node in ir.walk(rule) if isinstance(node, ir.Scope)):
        for name in (each.name for each in scope.effects if isinstance(each, ir.Option) and each.name):
            yield name, name
            if isinstance(scope, ir.DefineOptions) and _key(scope.name) == "order":
                yield name, "ordered"


def with_options_in_place(rule: ir.RuleIR) -> ir.RuleIR:
    """The rule with each defined set of options moved to the effects that give one of them to a unit.

    A set that no effect gives stays where it is, and is then of the unit that has the rule.
    """
    for defined in [node for node in ir.walk(rule) if isinstance(node, ir.DefineOptions)]:
        rule = _OptionSet(defined, rule).placed()
    return rule


class _OptionSet:
    def __init__(self, defined: ir.DefineOptions, rule: ir.RuleIR) -> None:
        self._defined = defined
        self._rule = rule
        self._nodes = list(ir.walk(rule))

    def names(self, thing: object) -> bool:
        """Whether the thing is one or more of the set's options."""
        if isinstance(thing, ir.Ref):
            return any(
                self.names(n) for n in self._nodes if isinstance(n, ir.Selector) and n.label == thing.label
            )
        if isinstance(thing, ir.Selector):
            called = (each.name for each in thing.filters if isinstance(each, ir.Called))
            return any(_key(name) == _key(self._defined.name) for name in (thing.noun, *called) if name)
        return isinstance(thing, ir.Named) and _key(thing.name) == _key(self._defined.name)

    def placed(self) -> ir.RuleIR:
        if not any(map(self._receiver, self._nodes)):
            return self._rule
        return map_children(self._rule, self._moved)

    def _moved(self, node: ir.Node) -> ir.Node:
        if node is self._defined:
            return ir.NoEffect(span=node.span)
        if receiver := self._receiver(node):
            return ir.GrantRule(subject=self._not_denied(receiver), effects=(self._defined,), span=node.span)
        return map_children(node, self._moved)

    def _receiver(self, effect: object) -> Thing | None:
        match effect:
            case ir.SetState(subject=given, state=ir.Relation(relation="active_for", object=whom)):
                pass
            case ir.SetState(subject=whom, state=ir.Relation(relation="affected_by", object=given)):
                pass
            case ir.Grant(subject=whom, granted=given, operation="gain"):
                pass
            case _:
                return None
        return self._resolved(whom) if self.names(given) else None

    def _resolved(self, whom: Thing) -> Thing:
        """The rule's one `select` of a unit gives "the unit you selected" its meaning."""
        picks = (node.selected for node in self._nodes if isinstance(node, ir.Select))
        labels = [
            each.label
            for each in picks
            if isinstance(each, ir.Selector) and each.noun == "unit" and each.label
        ]
        if isinstance(whom, ir.Selector) and whom.filters == _THE_ONE_SELECTED and len(labels) == 1:
            return ir.Ref(label=labels[0], noun="unit")
        return whom

    def _not_denied(self, receiver: Thing) -> Thing:
        denials = (
            n
            for n in self._nodes
            if isinstance(n, ir.Grant) and n.operation == "deny" and self.names(n.granted)
        )
        if not (excluded := [ir.Not(condition=ir.Is(thing=each.subject)) for each in denials]):
            return receiver
        return ir.Selector(noun="model", quantifier="all", filters=(ir.Is(thing=receiver), *excluded))


def _most(scope: ir.Scope, rule: ir.RuleIR) -> int | None:
    """How many of a scope's options can apply at once; None for all of them."""
    if isinstance(scope, ir.Choose):
        return None if scope.quantifier == "at_least" or scope.dice else scope.count
    if not isinstance(scope, ir.DefineOptions):
        return 1
    names, nodes = _OptionSet(scope, rule).names, list(ir.walk(rule))
    limits = [node.most for node in nodes if isinstance(node, ir.LimitAtOnce) and names(node.rules)]
    # Where options are performed, each performer picks its own.
    performed = ir.Role(role="the_performer") in nodes
    picks = (node.count for node in nodes if isinstance(node, ir.Selector) and names(node) and not performed)
    return max(limits or [count for count in picks if isinstance(count, int)], default=None)


def _key(name: str | None) -> str:
    return singular(fold(name or ""))
