"""Binds a rule's roles: who has it, and what the parts of the attack are."""

from typing import Any

from warlex.model.ir.descriptions import members_of
from warlex.play.interpreter.clauses import Clause
from warlex.play.interpreter.judge import Judge
from warlex.play.table.scene import Absent, Attack, Entity
from warlex.play.table.units import Model, Unit


def judge_for(clause: Clause, attack: Attack, *, elsewhere: bool = False) -> Judge:
    """A rule that is used, but that the unit cannot have, belongs to something elsewhere on the table."""
    units = (attack.maker.unit, attack.target)
    roles: dict[str, Entity] = {
        "that_attack": attack,
        "those_attacks": attack,
        "the_attacking_weapon": attack,
        "the_attacking_model": attack.maker,
        "the_attacking_unit": attack.maker.unit,
        "the_target": attack.target,
        "the_wounded_model": attack.wounded,
    }
    roles["this_weapon"] = attack if clause.of_weapon else Absent()
    script = clause.script
    judge = Judge(clause.side, units, attack, roles, script.definitions, {}, script.picked, clause.used)
    own = next(unit for unit in units if unit.side == clause.side)
    model = Absent(own.side) if elsewhere else _owner(clause, judge, own)
    unit = model.unit if isinstance(model, Model) else model
    return judge.with_roles(this_model=model, this_unit=unit, your_model=model, your_unit=unit)


def _owner(clause: Clause, judge: Judge, unit: Unit) -> Model | Absent:
    if clause.part:
        return Model(unit, clause.part)
    if clause.kind in ("ability", "damaged"):
        return Absent(unit.side)
    rule = clause.script.rule
    wanted: tuple[Any, ...] = members_of(rule.bearer) if rule.bearer else rule.targets[:1]
    # Leaders come first for an enhancement, and last for anything else.
    parts = sorted(unit.parts, key=lambda part: part.leader != (clause.kind == "enhancement"))
    for model in (Model(unit, part) for part in parts):
        if not wanted or any(judge.fits(thing, model) is not False for thing in wanted):
            return model
    return Absent(unit.side)
