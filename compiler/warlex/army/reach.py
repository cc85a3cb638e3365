"""Which rules reach a unit: its own, and those of its partners, its detachments and its army."""

from warlex.army.muster import Unit
from warlex.army.mustering.clauses import Clause
from warlex.army.mustering.judge import Judge
from warlex.model import ir
from warlex.store import Rule


def rules_reaching(judge: Judge, unit: Unit) -> tuple[Rule, ...]:
    army = judge.army
    if unit.sheet is None:
        return tuple(unit.enhancements)
    guard = unit.bodyguard or unit
    partners = [each for each in (guard, *army.attached_to(guard)) if each is not unit]
    shared = [rule for each in partners for rule in own_rules(each) if _speaks_of_its_unit(rule)]
    detachments = [rule for each in army.header.detachments for rule in each.detachment_rules]
    linked = [link.target for link in unit.sheet.army_rules or () if link.target]
    army_rules = [rule for rule in linked if not _is_for_another_army(judge, rule)]
    reaching = [rule for rule in detachments if _may_reach(judge, rule, [unit, *partners])]
    return tuple(dict.fromkeys([*own_rules(unit), *shared, *reaching, *army_rules]))


def own_rules(unit: Unit) -> list[Rule]:
    """Its abilities, but for those of wargear that it does not carry, and its enhancement."""
    if unit.armoury is None:
        return unit.enhancements
    missing = {gear.ability for gear in unit.armoury.all_gear if not unit.wargear[gear]}
    rules = [rule for rule in unit.armoury.sheet.rules if rule.kind in ("ability", "damaged")]
    return [*(rule for rule in rules if rule not in missing), *unit.enhancements]


def _speaks_of_its_unit(rule: Rule) -> bool:
    """What did not compile may."""
    return rule.kind != "damaged" and (
        rule.status != "compiled"
        or any(
            node == ir.Role(role="this_unit")
            or isinstance(node, ir.UnitOf)
            or (isinstance(node, ir.Relation) and node.relation in ("leading", "led_by", "attached_to"))
            for node in ir.walk(rule.ir)
        )
    )


def _is_for_another_army(judge: Judge, rule: Rule) -> bool:
    """Whether all of it depends on a condition that is false of this army."""
    effects = [e for e in (rule.ir.effects if rule.ir else ()) if not isinstance(e, ir.Remark)]
    return bool(effects) and all(
        isinstance(effect, ir.If | ir.While)
        and ir.Named(name="army faction") in ir.walk(effect.condition)
        and judge.holds(effect.condition, Clause(effect, rule, None)) is False
        for effect in effects
    )


def _may_reach(judge: Judge, rule: Rule, units: list[Unit]) -> bool:
    """False only if it compiled, and no friendly unit that it describes can be one of these."""
    friendly = [
        node
        for node in ir.walk(rule.ir)
        if isinstance(node, ir.Selector) and ir.State(state="friendly") in node.filters
    ]
    clause = Clause(rule.ir or ir.RuleIR(), rule, None)
    fitting = (judge.fits(each, unit, clause) is not False for each in friendly for unit in units)
    return rule.status != "compiled" or not friendly or any(fitting)
