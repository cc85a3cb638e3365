"""Gives a moment to "if any models are destroyed by those attacks", after a clause about each attack."""

from warlex.lower import syntax
from warlex.lower.syntax import Anaphor, Clause, Phrase
from warlex.model import ir
from warlex.model.ir.base import Tree, map_children

_THOSE_ATTACKS = Anaphor(pointer="that", noun="attack", plural=True)


def asked_after_the_attacks(clause: Clause, previous: Clause | None) -> Clause:
    """The question is asked once, when the unit has made them all, and only of the attacks described."""
    scopes = [scope for scope in previous.openers if isinstance(scope, syntax.OnAttack)] if previous else []
    opener = clause.openers[0] if clause.openers else None
    if len(scopes) != 1 or not isinstance(opener, syntax.If) or _THOSE_ATTACKS not in ir.walk(opener):
        return clause
    (scope,) = scopes
    unit = _unit_of(scope.by)
    if scope.plural or unit is None or any(isinstance(part, Anaphor) for part in ir.walk(scope.but(by=None))):
        return clause
    aimed = (syntax.Relation(relation="targeting", object=scope.against),) if scope.against else ()
    filters = (syntax.Relation(relation="belonging_to", object=unit), *aimed, *scope.filters)
    attacks = Phrase(noun="attack", quantifier="some", filters=filters, plural=True)

    def described(node: Tree) -> Tree:
        if isinstance(node, syntax.Does):
            node = node.as_a(syntax.Did)
        return attacks.but(span=node.span) if _is_those_attacks(node) else map_children(node, described)

    done = syntax.Event(moment="after", subject=unit, action=syntax.Action(verb="attack"))
    when = syntax.When(triggers=(syntax.Trigger(events=(done,)),), span=opener.span)
    return clause.but(openers=(when, map_children(opener, described), *clause.openers[1:]))


def _unit_of(attacker: syntax.Thing | None) -> syntax.Thing | None:
    """The unit in "a model in your unit"."""
    match attacker:
        case Phrase(
            noun="model", filters=[syntax.Relation(relation="in", object=Anaphor(pointer="your") as unit)]
        ):
            return unit
    return None


def _is_those_attacks(node: Tree) -> bool:
    some_of_them = (syntax.Relation(relation="among", object=_THOSE_ATTACKS),)
    return node == _THOSE_ATTACKS or (
        isinstance(node, Phrase) and node.filters == some_of_them and node.quantifier == "some"
    )
