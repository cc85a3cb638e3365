"""The exact odds of a weapon against a unit."""

from collections.abc import Iterator, Sequence
from itertools import chain

from warlex.model.records import WeaponRecord
from warlex.model.values import OtherWeaponAbility
from warlex.play.combat.account import Notes, notes_on_abilities, notes_on_rules
from warlex.play.combat.assembly import Assembly
from warlex.play.combat.engagement import Engagement
from warlex.play.combat.hazard import hazard_of
from warlex.play.combat.rulebook import Held, find_rule, held_by
from warlex.play.dice.odds import from_zero, mean
from warlex.play.dice.sequence import resolve
from warlex.play.result import AttackOdds, RuleNote, TargetModels
from warlex.play.table.edition import Edition
from warlex.play.table.finding import find_leaders
from warlex.play.table.muster import muster
from warlex.play.table.situation import Situation
from warlex.play.table.units import Model, Unit
from warlex.store import Datasheet, NameLookupError, Rule, Weapon
from warlex.store.lookup import find
from warlex.text.diagnostics import UsageError
from warlex.text.normalise import fold

MOST_WEAPONS = 200

_DECLINED = "declined, as rolling to wound does more damage"


def attack_odds(
    unit: Datasheet,
    weapon: Weapon | str,
    target: Datasheet,
    count: int = 1,
    situation: Situation | None = None,
) -> AttackOdds:
    """The odds of `count` weapons of one profile, which belong to `unit` or one of its leaders.

    Raises UsageError for a name that fits nothing, or for an attack that the corpus cannot describe.
    """
    situation = situation or Situation()
    ours = [unit, *find_leaders(unit, situation.leaders)]
    theirs = [target, *find_leaders(target, situation.target_leaders)]
    used = [find_rule(name, ours) for name in situation.use]
    target_used = [find_rule(name, theirs) for name in situation.target_use]
    if isinstance(weapon, str):
        pools = (owner.weapons or () for owner in chain[Datasheet | Rule](ours, (rule for rule, _ in used)))
        weapon = find(weapon, pools, "weapon", unit.name)
    _check(weapon.record, count, ours, theirs, situation)

    attacker, defender = _units(ours, theirs, situation)
    # Other rules can ask whether a stratagem is being resolved.
    attacker.states.update(fold(rule.name or "") for rule, _ in used if rule.kind == "stratagem")
    assumed = [rule for name in situation.assume for rule in _assumed(name, ours, theirs)]
    held = [
        *held_by(attacker, ours, weapon.record, used, assumed),
        *held_by(defender, theirs, None, target_used, assumed),
    ]
    # A weapon that a rule brings goes to the leader, if there is one.
    part = attacker.parts[ours.index(weapon.datasheet) if weapon.datasheet in ours else -1]
    clauses = [each.clause for each in held if each.clause]
    edition = Edition.of(unit.snapshot)
    engagement = Engagement(
        weapon.record, count, Model(attacker, part), defender, situation, edition, clauses
    )
    return _odds(engagement, held, unit.snapshot.id)


def _check(
    weapon: WeaponRecord, count: int, ours: list[Datasheet], theirs: list[Datasheet], situation: Situation
) -> None:
    if len({sheet.snapshot.id for sheet in (*ours, *theirs)}) > 1:
        raise UsageError("the units of an attack must come from one snapshot")
    if not 1 <= count <= MOST_WEAPONS:
        raise UsageError(f"the count must be from 1 to {MOST_WEAPONS}, not {count}")
    if any(left is not None and left < 1 for left in (situation.wounds_left, situation.target_wounds_left)):
        raise UsageError("a model must have at least 1 wound left")
    if situation.distance is not None and not situation.distance >= 0:
        raise UsageError("the distance cannot be less than 0")
    for name in ("attacks", "skill", "strength", "ap", "damage"):
        # A skill of N/A needs no roll, and a dash for AP modifies nothing.
        if getattr(weapon, name) is None and not (name in ("skill", "ap") and name in weapon.printed):
            raise UsageError(f"no source gives a usable {name} for {weapon.name}")
    for sheet in theirs:
        if not sheet.models or any(None in (m.toughness, m.wounds) for m in sheet.models):
            raise UsageError(
                f"{sheet.name} cannot be a target: no source in {sheet.snapshot.id} gives its stat line"
            )


def _units(ours: Sequence[Datasheet], theirs: Sequence[Datasheet], situation: Situation) -> tuple[Unit, Unit]:
    switches = {"stationary": situation.stationary, "charged": situation.charged}
    states = [*situation.states, *(state for state, given in switches.items() if given)]
    return (
        muster("attacker", ours, models=situation.models, states=states, wounds_left=situation.wounds_left),
        muster(
            "target",
            theirs,
            models=situation.target_models,
            states=situation.target_states,
            wounds_left=situation.target_wounds_left,
        ),
    )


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


def _odds(engagement: Engagement, held: list[Held], snapshot: str) -> AttackOdds:
    attack, assembly = engagement.attack, Assembly(engagement)
    outcome, hazard = resolve(assembly.volley()), hazard_of(engagement)
    notes = [*_ability_notes(engagement, assembly, held), *notes_on_rules(held, engagement)]
    return AttackOdds(
        snapshot=snapshot,
        attacker=_title(attack.maker.unit),
        weapon=attack.weapon,
        count=attack.count,
        target=_title(attack.target),
        target_models=tuple(_target_models(assembly.models)),
        mean_damage=mean(outcome.damage),
        mean_wounds_lost=mean(outcome.wounds_lost),
        mean_models_destroyed=mean(outcome.models_destroyed),
        damage=from_zero(outcome.damage),
        wounds_lost=from_zero(outcome.wounds_lost),
        models_destroyed=from_zero(outcome.models_destroyed),
        hazard=hazard,
        applied=tuple(note for applied, note in notes if applied),
        not_applied=tuple(note for applied, note in notes if not applied),
        reference_values=dict(sorted(engagement.edition.borrowed.items())),
    )


def _ability_notes(engagement: Engagement, assembly: Assembly, held: list[Held]) -> Notes:
    for applied, note in notes_on_abilities(engagement.verdicts):
        declined = assembly.declines_lethal_hits and note.name.startswith("lethal hits")
        yield (False, note.model_copy(update={"reason": _DECLINED})) if declined else (applied, note)
    attack = engagement.attack
    defined = {fold(each.rule.name or "") for each in held}
    for ability in attack.weapon.abilities:
        if isinstance(ability, OtherWeaponAbility) and fold(ability.name) not in defined:
            yield (
                False,
                RuleNote(name=ability.name, side="attacker", reason="no rule in the snapshot defines it"),
            )
    if attack.situation.indirect and not attack.has("indirect fire"):
        yield False, RuleNote(name="indirect fire", side="attacker", reason="the weapon does not have it")


def _title(unit: Unit) -> str:
    first, *leaders = (part.name for part in unit.parts)
    return f"{first} led by {' and '.join(leaders)}" if leaders else first


def _target_models(models: list[Model]) -> Iterator[TargetModels]:
    for rank in filter(None, (model.rank for model in models)):
        line = rank.line
        yield TargetModels(
            name=line.name, count=rank.count, toughness=line.toughness, save=line.save, wounds=line.wounds
        )
