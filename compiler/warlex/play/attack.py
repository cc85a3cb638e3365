"""The exact odds of some weapons, or of a whole unit, against a unit."""

from collections.abc import Iterator, Sequence

from warlex.play.combat.hazard import hazard_of
from warlex.play.combat.matchup import Matchup
from warlex.play.combat.selection import Selection, WeaponChoice, carried_weapons, named_weapons
from warlex.play.combat.summary import rule_notes, weapon_line
from warlex.play.combat.warnings import attacker_warnings, name_warnings, target_warnings, unapplied_rules
from warlex.play.dice.odds import mean_from_zero
from warlex.play.result import AttackOdds, TargetModels
from warlex.play.table.setup import UnitSetup, as_setup
from warlex.play.table.situation import Situation
from warlex.play.table.units import Model
from warlex.store import Datasheet, Weapon

_NOTHING_KNOWN = Situation()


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
    return unit_attack_odds(unit, target, weapons=[(count, weapon)], situation=situation)


def unit_attack_odds(
    unit: Datasheet | UnitSetup,
    target: Datasheet | UnitSetup,
    *,
    weapons: Sequence[WeaponChoice] = (),
    melee: bool = False,
    situation: Situation | None = None,
) -> AttackOdds:
    """The odds of a unit and its leaders shooting, or fighting, with all that they carry.

    `weapons`, such as ["4x Cinder rifle", "Slag caster"], attack in that order instead. Raises UsageError
    as `attack_odds` does, and for a unit that has nothing to attack with.
    """
    matchup = Matchup(as_setup(unit), as_setup(target), situation or _NOTHING_KNOWN)
    if weapons:
        return _odds(
            matchup, named_weapons(matchup, [weapons] if isinstance(weapons, str) else weapons, melee=melee)
        )
    return _odds(matchup, carried_weapons(matchup, melee=melee))


def _odds(matchup: Matchup, selection: Selection) -> AttackOdds:
    attacks = selection.attacks
    outcome = matchup.outcome(attacks)
    lines = [weapon_line(*each, matchup.outcome([each]) if len(attacks) > 1 else outcome) for each in attacks]
    notes = rule_notes(matchup, attacks)
    warnings = [
        *filter(None, unapplied_rules(matchup, notes).values()),
        *name_warnings(matchup, attacks),
        *selection.warnings,
        *attacker_warnings(matchup, attacks),
        *target_warnings(matchup),
    ]
    return AttackOdds(
        warnings=tuple(dict.fromkeys(warnings)),
        snapshot=matchup.sheets[0].snapshot.id,
        attacker=matchup.attacker.title,
        weapon=lines[0].weapon,
        count=lines[0].count,
        weapons=tuple(lines),
        target=matchup.target.title,
        target_models=tuple(
            _target_models(matchup.groups.in_order(attacks[0][1].builder.order(attacks[0][1].in_force.start)))
        ),
        mean_damage=mean_from_zero(outcome.damage),
        mean_wounds_lost=mean_from_zero(outcome.wounds_lost),
        mean_models_destroyed=mean_from_zero(outcome.models_destroyed),
        damage=outcome.damage,
        wounds_lost=outcome.wounds_lost,
        models_destroyed=outcome.models_destroyed,
        hazard=hazard_of([(count, each.in_force) for count, each in attacks if not each.cannot_attack]),
        applied=tuple(note for applied, note in notes if applied),
        not_applied=tuple(note for applied, note in notes if not applied),
        reference_values=dict(sorted(matchup.edition.reference_used.items())),
    )


def _target_models(groups: list[tuple[Model, int]]) -> Iterator[TargetModels]:
    for line, count in ((model.stat_group.line, count) for model, count in groups if model.stat_group):
        yield TargetModels(
            name=line.name, count=count, toughness=line.toughness, save=line.save, wounds=line.wounds
        )
