"""Decides the facts about an attack, its weapon and the numbers of its models."""

from warlex.model.values import OtherWeaponAbility
from warlex.modifiers import Fact
from warlex.play.applying.clauses import Clause
from warlex.play.table.attack import Attack
from warlex.play.table.units import Model, name_key
from warlex.play.truth import Truth, every, negated, unknown
from warlex.text.normalise import fold


def decide(fact: Fact, attack: Attack, clause: Clause) -> Truth:
    weapon, value = attack.weapon, str(fact.value)
    match fact.fact:
        case "melee" | "ranged":
            return weapon.kind == fact.fact
        case "shooting_phase":
            return weapon.kind == "ranged" and attack.attacking_model.unit.state("overwatch") is not True
        case "attackers_turn" if weapon.kind == "ranged":
            return attack.attacking_model.unit.state("overwatch") is not True
        case "attackers_turn":
            opponents = attack.attacking_model.unit.state("opponents turn")
            return (
                negated(opponents)
                if isinstance(opponents, bool)
                else attack.attacking_model.unit.state("own turn")
            )
        case "weapon":
            return name_key(value) in (name_key(weapon.name), name_key(f"{weapon.name} {weapon.profile}"))
        case "weapon_family":
            return f" {fold(value)}" in f" {fold(weapon.name)}" or unknown()
        case "weapon_ability":
            others = (each for each in weapon.abilities if isinstance(each, OtherWeaponAbility))
            return value in map(str, others) or any(
                value in (each.name, str(each)) for each in attack.abilities
            )
        case "weapon_has_rule":
            return clause.of_weapon
        case "critical_hit":
            return "hit" in attack.critical
        case "critical_wound":
            return "wound" in attack.critical
        case "mortal_wound":
            return attack.mortal
        case "stronger" | "weaker" if attack.strength and attack.toughness:
            return (
                attack.strength > attack.toughness
                if fact.fact == "stronger"
                else attack.strength < attack.toughness
            )
        case "within":
            return within(attack, fact.value)
        case "half_range":
            return attack.within_half_range()
        case "visible":
            return not attack.situation.indirect
        case "at_least":
            numbers = {"strength": attack.strength, "armour_penetration": weapon.ap, "damage": weapon.damage}
            if isinstance(number := numbers.get(str(fact.stat).removeprefix("unmodified_")), int):
                return number >= int(value)
    return unknown()


def within(attack: Attack, reach: int | str | None) -> Truth:
    """Whether the attacker and the target are that near each other."""
    if reach == "engagement_range":
        engaged = every(unit.state("engaged") for unit in (attack.attacking_model.unit, attack.target))
        return attack.phase == "fight" or engaged
    return attack.within(reach) if isinstance(reach, int) else unknown()


def measure(fact: Fact, model: Model, attack: Attack | None) -> int | None:
    """A number of a model or its unit, or None if it is not known."""
    unit = model.unit
    if fact.stat == "toughness" and attack and unit is attack.target:
        return attack.toughness
    if fact.stat == "wounds_remaining" and (unit.wounds_left or not attack):
        return unit.wounds_left
    if fact.stat in ("models", "starting_strength"):
        return unit.size if attack else None
    lines = [
        stat_group.line
        for stat_group in ((model.stat_group,) if model.stat_group else model.part.stat_groups)
    ]
    field = {
        "wounds_remaining": "wounds",
        "objective_control": "oc",
        "unmodified_toughness": "toughness",
    }.get(str(fact.stat), str(fact.stat))
    numbers: set[int | None] = {vars(line).get(field) for line in lines}
    return numbers.pop() if len(numbers) == 1 else None


def is_equipped(model: Model, item: str, attack: Attack | None) -> Truth:
    """`item` is a weapon's name, after its number if there are several."""
    number, _, rest = item.partition(" ")
    count, name = (int(number), rest) if number.isdecimal() else (1, item)
    if count == 1 and model.part.carries(name, on_every_model=True):
        return True
    if (
        not attack
        or model.unit is not attack.attacking_model.unit
        or name_key(name) != name_key(attack.weapon.name)
    ):
        return unknown()
    return count == 1 or (model.unit.size == 1 and attack.count == count) or unknown()


def attacking_model(attack: Attack) -> Model:
    """The attacking model, with its stat line if only models of one line carry the weapon."""
    model, weapon = attack.attacking_model, name_key(attack.weapon.name)
    if model.stat_group or len(model.part.stat_groups) < 2:
        return model
    groups = [
        group
        for group in model.part.stat_groups
        if any(weapon in map(name_key, each.wargear) for each in group.models)
    ]
    return Model(model.unit, model.part, groups[0]) if len(groups) == 1 else model
