"""Whether a unit, outside any attack, fits what a stratagem says of its target."""

from warlex.model import ir
from warlex.modifiers import RuleModifiers
from warlex.modifiers.conditions import Formula, as_condition
from warlex.modifiers.descriptions import labelled, view_from
from warlex.modifiers.view import SUBJECT
from warlex.play.applying.clauses import Clause, Script
from warlex.play.applying.facts import Facts
from warlex.play.table.units import Model, Unit
from warlex.play.truth import Truth, Unknown, every, some

_YOUR_UNIT = ir.Role(role="your_unit")
_IN_USE = Clause(Script(RuleModifiers(rule_id="")), "stratagem", "attacker", used=True)


class Judge:
    """Each doubt names the condition of the IR that it is about."""

    def __init__(self, rule: ir.RuleIR, unit: Unit) -> None:
        self.definitions = labelled(rule)
        self._unit = unit
        self._view = view_from("friendly", self.definitions).with_roles(
            your_unit=SUBJECT.unit, your_model=SUBJECT.unit
        )

    def fits(self, thing: ir.Node) -> Truth:
        """Whether the unit is such a thing, or has a model that is."""
        if not isinstance(thing, ir.Selector) or thing.noun not in ("unit", "model", None):
            return self._decided(self._view.fits(thing, SUBJECT.unit), None, self._unit.models[0])
        body = SUBJECT if thing.noun == "model" else SUBJECT.unit
        view = self._view.with_labels({thing.label: body} if thing.label else {})
        filters = [
            (view.test(part, body), ir.Holds(subject=_YOUR_UNIT, predicate=part)) for part in thing.filters
        ]
        models = self._unit.models if thing.noun == "model" else self._unit.models[:1]
        return some(
            every(self._decided(formula, node, model) for formula, node in filters) for model in models
        )

    def test(self, condition: ir.Node) -> Truth:
        return self._decided(self._view.test(condition), condition, self._unit.models[0])

    def _decided(self, formula: Formula, node: ir.Node | None, model: Model) -> Truth:
        truth = Facts(_IN_USE, self._unit, self._unit.parts, subject=model).holds(as_condition(formula))
        if isinstance(truth, Unknown):
            return Unknown(tuple(dict.fromkeys(doubt._replace(node=node) for doubt in truth.doubts)))
        return truth
