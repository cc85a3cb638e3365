"""One unit against another, with the rules that each side brings."""

from collections.abc import Sequence
from functools import cached_property

from warlex.model.records import WeaponRecord
from warlex.play.combat.allocation_order import AllocationGroups
from warlex.play.combat.in_force import RulesInForce
from warlex.play.combat.rulebook import RuleInPlay, by_hand, find_rule, rules_in_play
from warlex.play.combat.shooting import why_cannot_shoot
from warlex.play.combat.volley_builder import VolleyBuilder
from warlex.play.dice.sequence import Outcome, Procedure
from warlex.play.dice.volley import Volley
from warlex.play.table.build import build_unit
from warlex.play.table.edition import Edition
from warlex.play.table.finding import find_detachment, find_leaders
from warlex.play.table.setup import UnitSetup, as_setup
from warlex.play.table.situation import Situation
from warlex.play.table.units import Model
from warlex.store import Datasheet, Detachment, NameLookupError, Rule
from warlex.text.diagnostics import UsageError
from warlex.text.normalise import fold


class Matchup:
    def __init__(self, unit: UnitSetup, target: UnitSetup, situation: Situation) -> None:
        self.situation = situation
        self.members = _members(unit, situation.leaders)
        self.target_members = _members(target, situation.target_leaders)
        self.sheets = [each.datasheet for each in self.members]
        self.target_sheets = [each.datasheet for each in self.target_members]
        _check(self.sheets, self.target_sheets, situation)
        self.detachments = _detachments(unit.datasheet, situation.detachments)
        self.target_detachments = _detachments(target.datasheet, situation.target_detachments)
        self.used = [find_rule(name, self.sheets, self.detachments) for name in situation.use]
        self.target_used = [
            find_rule(name, self.target_sheets, self.target_detachments) for name in situation.target_use
        ]
        self.assumed = [_assumed(name, self.sheets, self.target_sheets) for name in situation.assume]
        self.enhancements = _enhancements(self.members)
        self.target_enhancements = _enhancements(self.target_members)

        switches = {"stationary": situation.stationary, "charged": situation.charged}
        states = [*situation.states, *(state for state, given in switches.items() if given)]
        self.attacker = build_unit(
            "attacker",
            self.members,
            models=situation.models,
            states=states,
            wounds_left=situation.wounds_left,
        )
        self.target = build_unit(
            "target",
            self.target_members,
            models=situation.target_models,
            states=situation.target_states,
            wounds_left=situation.target_wounds_left,
        )
        # Other rules can ask whether a stratagem is being resolved.
        self.attacker.states.update(
            fold(rule.name or "") for rule, _ in self.used if rule.kind == "stratagem"
        )
        self.by_hand = [
            *by_hand(self.attacker, situation.extra_rules),
            *by_hand(self.target, situation.target_extra_rules),
        ]
        self.edition = Edition.of(unit.datasheet.snapshot)
        self.groups = AllocationGroups(self.target, self.edition)
        self._assumed = [rule for rules in self.assumed for rule in rules]
        self._target_rules = rules_in_play(
            self.target,
            self.target_sheets,
            None,
            self.target_used,
            self._assumed,
            self.target_enhancements,
            self.target_detachments,
        )

    def rules_for(self, weapon: WeaponRecord) -> list[RuleInPlay]:
        own = rules_in_play(
            self.attacker,
            self.sheets,
            weapon,
            self.used,
            self._assumed,
            self.enhancements,
            self.detachments,
            self.situation.army,
        )
        return [*own, *self._target_rules, *self.by_hand]

    def outcome(self, attacks: Sequence[tuple[int, "WeaponAttack"]]) -> Outcome:
        """Of so many of each weapon, in turn. There must be one, though it need not be able to attack."""
        able = [(count, each) for count, each in attacks if not each.cannot_attack]
        volleys = [each.volley(count, alone=len(able) == 1) for count, each in able]
        save_order = mortal_wounds = None
        if len(self.groups.groups) > 1 or any(each.single_uses for each in volleys):
            save_order = self.edition.get("save_order.direction")
        if len(volleys) > 1:
            mortal_wounds = self.edition.get("mortal_wounds.inflicted_after")
        return Outcome(
            volleys, attacks[0][1].builder.wounds(), Procedure(save_order, mortal_wounds == "unit")
        )


class WeaponAttack:
    """The attacks of one weapon profile in the hands of one sort of model."""

    def __init__(self, matchup: Matchup, weapon: WeaponRecord, attacking_model: Model, count: int) -> None:
        """`count` is how many of the weapon the rules are to see on the model."""
        _check_weapon(weapon)
        self.weapon = weapon
        self.attacking_model = attacking_model
        self.held = matchup.rules_for(weapon)
        clauses = [each.clause for each in self.held if each.clause]
        self.in_force = RulesInForce(
            weapon, count, attacking_model, matchup.target, matchup.situation, matchup.edition, clauses
        )
        self.builder = VolleyBuilder(self.in_force, matchup.groups)
        self.cannot_attack = why_cannot_shoot(
            self.in_force.attack, matchup.edition, self.in_force.start.modifiers
        )

    @cached_property
    def dice(self) -> Volley:
        return self.builder.volley()

    def volley(self, count: int, *, alone: bool) -> Volley:
        weakened = () if alone else tuple(self.builder.weakened())
        return self.dice._replace(weapons=((count, self.dice.weapons[0][1]),), weakened=weakened)


def _members(unit: UnitSetup, named: Sequence[Datasheet | str]) -> list[UnitSetup]:
    if not (unit.leaders or named):
        return [unit]
    return [unit, *map(as_setup, (*unit.leaders, *find_leaders(unit.datasheet, named)))]


def _detachments(unit: Datasheet, named: Sequence[Detachment | str]) -> list[Detachment]:
    return list(
        dict.fromkeys(find_detachment(unit, each) if isinstance(each, str) else each for each in named)
    )


def _enhancements(members: Sequence[UnitSetup]) -> list[Rule | None]:
    return [
        each.datasheet.faction.rule(each.enhancement, "enhancement")
        if isinstance(each.enhancement, str)
        else each.enhancement
        for each in members
    ]


def _check(ours: list[Datasheet], theirs: list[Datasheet], situation: Situation) -> None:
    if len({sheet.snapshot.id for sheet in (*ours, *theirs)}) > 1:
        raise UsageError("the units of an attack must come from one snapshot")
    check_situation(situation)
    for sheet in theirs:
        check_target(sheet)


def check_situation(situation: Situation) -> None:
    if any(left is not None and left < 1 for left in (situation.wounds_left, situation.target_wounds_left)):
        raise UsageError("a model must have at least 1 wound left")
    if situation.distance is not None and not situation.distance >= 0:
        raise UsageError("the distance cannot be less than 0")


def check_target(sheet: Datasheet) -> None:
    if not sheet.models or any(None in (line.toughness, line.wounds) for line in sheet.models):
        raise UsageError(
            f"{sheet.name} cannot be a target: no source in {sheet.snapshot.id} gives its stat line"
        )


def _check_weapon(weapon: WeaponRecord) -> None:
    values = {"attacks": weapon.attacks, "skill": weapon.skill, "strength": weapon.strength}
    for name, value in (values | {"ap": weapon.ap, "damage": weapon.damage}).items():
        # A skill of N/A needs no roll, and a dash for AP modifies nothing.
        if value is None and not (name in ("skill", "ap") and name in weapon.printed):
            raise UsageError(f"no source gives a usable {name} for {weapon.name}")


def _assumed(name: Rule | str, ours: Sequence[Datasheet], theirs: Sequence[Datasheet]) -> list[Rule]:
    """The rule of that name as each side would find it."""
    found, errors = [], []
    for sheets in (ours, theirs):
        try:
            found.append(find_rule(name, sheets)[0])
        except NameLookupError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    return found
