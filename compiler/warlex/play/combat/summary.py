"""What an answer says besides its odds: each weapon's profile, and the rules that applied."""

from collections.abc import Sequence

from warlex.model.values import OtherWeaponAbility
from warlex.play.combat.matchup import Matchup, WeaponAttack
from warlex.play.combat.notes import Notes, notes_on_abilities, notes_on_rules
from warlex.play.combat.selection import Counted
from warlex.play.combat.shooting import lone_operative_range
from warlex.play.dice.odds import mean_from_zero
from warlex.play.dice.sequence import Outcome
from warlex.play.dice.volley import FAILED, Roll
from warlex.play.result import RuleNote, WeaponLine
from warlex.text.normalise import fold

_DECLINED = "declined, as rolling to wound does more damage"


def weapon_line(count: int, attack: WeaponAttack, alone: Outcome) -> WeaponLine:
    weapon, in_force, dice = attack.weapon, attack.in_force, attack.dice
    modifiers = in_force.first
    wound_rolls = dice.on_hit.wound_rolls
    others = [each for each in weapon.abilities if type(each) is OtherWeaponAbility]
    return WeaponLine(
        weapon=weapon,
        count=count,
        datasheet=attack.attacking_model.part.name,
        attacks=modifiers.shown("attacks", weapon.attacks or 0),
        skill=attack.builder.skill,
        strength=modifiers.shown("strength", weapon.strength or 1),
        ap=attack.builder.ap,
        damage=modifiers.shown("damage", weapon.damage or 0),
        abilities=tuple(map(str, (*in_force.start.abilities, *others))),
        hits_on=_least_success(dice.hit_roll),
        wounds_on=_least_success(wound_rolls[0][0]) if len(wound_rolls) == 1 else None,
        mean_damage=mean_from_zero(alone.damage),
        mean_wounds_lost=mean_from_zero(alone.wounds_lost),
        cannot_attack=attack.cannot_attack,
    )


def _least_success(roll: Roll) -> int | None:
    if len(roll.faces) == 1:
        return None
    return next((shows for shows, face in enumerate(roll.faces, 1) if face.value != FAILED), 7)


def rule_notes(matchup: Matchup, attacks: Sequence[Counted]) -> list[tuple[bool, RuleNote]]:
    """Each note once. One that is not true of every weapon names those that it is true of."""
    able = [attack for _, attack in attacks if not attack.cannot_attack] or [attacks[0][1]]
    if len(able) == 1:
        return list(_notes(matchup, able[0]))
    weapons: dict[tuple[bool, RuleNote], dict[str, None]] = {}
    for attack in able:
        for note in _notes(matchup, attack):
            weapons.setdefault(note, {})[_label(attack, able)] = None
    every = len({_label(attack, able) for attack in able})
    return [
        (applied, note if len(names) == every else note.model_copy(update={"weapons": tuple(names)}))
        for (applied, note), names in weapons.items()
    ]


def _label(attack: WeaponAttack, among: Sequence[WeaponAttack]) -> str:
    name, part = attack.weapon.name, attack.attacking_model.part
    shared = any(each.weapon.name == name and each.attacking_model.part is not part for each in among)
    return f"{part.name}/{name}" if shared else name


def _notes(matchup: Matchup, weapon: WeaponAttack) -> Notes:
    # The rules for critical rolls are met only as the dice are put together.
    in_force, _ = weapon.in_force, weapon.dice
    attack = in_force.attack
    for applied, note in notes_on_abilities(in_force.ability_results):
        declined = weapon.builder.declines_lethal_hits and note.name.startswith("lethal hits")
        yield (False, note.model_copy(update={"reason": _DECLINED})) if declined else (applied, note)
    if "precision" in in_force.start.working and len(matchup.groups.groups) > 1:
        if picks := matchup.groups.precise != matchup.groups.usual:
            model = matchup.groups.in_order(matchup.groups.precise)[0][0]
            name = model.stat_group.line.name if model.stat_group else model.part.name
            reason = f"attacks are allocated to {name} first"
        else:
            reason = "the target has no CHARACTER that it can pick"
        yield picks, RuleNote(name="precision", side="attacker", reason=reason)
    for ability in attack.weapon.abilities:
        if type(ability) is OtherWeaponAbility and not _is_defined(ability, weapon):
            yield (
                False,
                RuleNote(name=ability.name, side="attacker", reason="no rule in the snapshot defines it"),
            )
    if attack.situation.indirect and not attack.has("indirect fire"):
        yield False, RuleNote(name="indirect fire", side="attacker", reason="the weapon does not have it")
    if attack.weapon.kind == "ranged" and attack.situation.distance is None:
        limit = lone_operative_range(attack.target, matchup.edition, in_force.start.modifiers)
        if limit and attack.within(limit) is not True:
            reason = f'needs --distance, as it can be shot only within {limit}"'
            yield False, RuleNote(name="Lone Operative", side="target", reason=reason)
    yield from notes_on_rules(weapon.held, in_force)


def _is_defined(ability: OtherWeaponAbility, weapon: WeaponAttack) -> bool:
    return any(fold(each.rule.name or "") == fold(ability.name) for each in weapon.held)
