"""What the core rules' own abilities do to an attack. Where editions differ, their parameters decide."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from warlex.model.values import WeaponAbility
from warlex.play.changes import (
    Adjust,
    Automatic,
    Bonus,
    Change,
    CountsAs,
    Cover,
    Ignore,
    Lose,
    NoReroll,
    Reroll,
    results_from,
)
from warlex.play.combat.modifiers import Modifiers
from warlex.play.dice.odds import mean, odds_of
from warlex.play.table.attack import Attack
from warlex.play.table.edition import Edition
from warlex.play.table.units import Side, unit_has_keyword
from warlex.play.truth import Doubt, Truth, Unknown, every, negated, some, unknown

_SKILLS = {"BS": "ballistic_skill", "WS": "weapon_skill"}
_CHARACTERISTICS = _SKILLS | {"AP": "armour_penetration"}
# These shape the sequence itself, so `volley_builder` reads them from the weapon's abilities.
_IN_THE_SEQUENCE = {
    "devastating wounds": "a critical wound allows no save",
    "hazardous": "the attacker makes hazard rolls",
    "lethal hits": "a critical hit wounds automatically",
    "sustained hits": "a critical hit scores extra hits",
}
_VALUED = ("anti", "cleave", "melta", "rapid fire", "sustained hits")


class AbilityResult(NamedTuple):
    """What became of an ability that has no IR of its own. `words` stand for what `changes` do not say."""

    name: str
    side: Side
    truth: Truth
    changes: tuple[Change, ...] = ()
    words: str | None = None


def cannot(words: str) -> Unknown:
    return Unknown((Doubt("unsupported", words=words),))


def works_against(ability: WeaponAbility, attack: Attack) -> Truth:
    if ability.against is None:
        return True
    found = some(unit_has_keyword(attack.target, keyword) for keyword in ability.against.keywords)
    return negated(found) if ability.against.negated else found


def best_of_each(abilities: Sequence[WeaponAbility], attack: Attack) -> tuple[WeaponAbility, ...]:
    """Two of one ability are not cumulative, so the better is kept. Each Anti is an ability of its own."""
    if len({each.name for each in abilities}) == len(abilities):
        return tuple(sorted(abilities, key=attrgetter("name")))

    def worth(ability: WeaponAbility) -> tuple[bool, float]:
        return works_against(ability, attack) is True, mean(odds_of(ability.value or 0))

    best = {a if a.name == "anti" else a.name: a for a in sorted(abilities, key=worth)}
    return tuple(sorted(best.values(), key=str))


def weapon_results(
    abilities: Iterable[WeaponAbility], attack: Attack, edition: Edition
) -> Iterator[AbilityResult]:
    for ability in abilities:
        if ability.name in _VALUED and ability.value is None:
            yield AbilityResult(str(ability), "attacker", cannot("its value is not given"))
        elif found := _weapon_ability(ability, attack, edition):
            truth = every((works_against(ability, attack), found[0])) if ability.against else found[0]
            words = _IN_THE_SEQUENCE.get(ability.name) if truth else _why_not(ability, attack)
            yield AbilityResult(str(ability), "attacker", truth, found[1], words)


def _why_not(ability: WeaponAbility, attack: Attack) -> str:
    if works_against(ability, attack) is False:
        return f"the target is not {str(ability.against).upper()}"
    return "its condition does not hold"


def _weapon_ability(
    ability: WeaponAbility, attack: Attack, edition: Edition
) -> tuple[Truth, tuple[Change, ...]] | None:
    """Whether it applies, and its changes. None for one that has no bearing here."""
    value = ability.value or 1
    match ability.name:
        case "anti" if isinstance(value, int):
            return True, (CountsAs("wound", results_from(value), "critical"),)
        case "blast" | "cleave":
            if not (per := edition.get(f"{ability.name}.models_per_attack")):
                return cannot("this edition does not define it"), ()
            return attack.target.size >= per, (Adjust("attacks", "add", value),) * (attack.target.size // per)
        case "rapid fire":
            return attack.within_half_range(), (Adjust("attacks", "add", value),)
        case "melta":
            return attack.within_half_range(), (Adjust("damage", "add", value),)
        case "heavy" | "lance":
            truth = _conditions(edition.get(f"{ability.name}.conditions", []), attack)
            return truth, changes_from(edition.get(f"{ability.name}.effect"), attack)
        case "torrent":
            return True, (Automatic("hit"),)
        case "twin-linked":
            return True, (Reroll("wound"),)
        case "ignores cover":
            return True, (Lose("cover"),)
        case "indirect fire":
            return (
                (True, _indirect_fire(attack, edition))
                if attack.situation.indirect
                else (unknown("indirect"), ())
            )
        case "psychic" if edition.get("psychic.ignores_modifiers"):
            return True, (Ignore("hit"), *(Ignore(f"{skill} characteristic") for skill in _SKILLS.values()))
    return (True, ()) if ability.name in _IN_THE_SEQUENCE else None


def _conditions(conditions: list[dict[str, Any]], attack: Attack) -> Truth:
    unit = attack.attacking_model.unit

    def holds(kind: str) -> Truth:
        match kind:
            case "charged":
                return unit.state("charged")
            case "remained_stationary":
                return unit.state("stationary")
            case "moved_at_most":
                return (
                    unit.state("barely moved") is True
                    or unit.state("stationary")
                    or unknown("states", "stationary")
                )
            # These three are the usual case of a unit that shoots, so they hold unless they are denied.
            case "not_set_up" | "unengaged" | "own_shooting_phase":
                state = {"not_set_up": "set up", "unengaged": "engaged", "own_shooting_phase": "overwatch"}[
                    kind
                ]
                return unit.state(state) is not True
        return cannot(f"its condition {kind} is not supported")

    return every(holds(condition["kind"]) for condition in conditions)


def _indirect_fire(attack: Attack, edition: Edition) -> tuple[Change, ...]:
    spotted = every((attack.attacking_model.unit.state("stationary"), attack.target.state("seen")))
    fails = (spotted and edition.get("indirect_fire.fails_on_when_spotted")) or edition.get(
        "indirect_fire.fails_on"
    )
    modifier = edition.get("indirect_fire.hit_modifier")
    changes: tuple[Change | None, ...] = (
        CountsAs("hit", frozenset(fails), "failure") if fails else None,
        Bonus("hit", modifier) if modifier else None,
        Cover() if edition.get("indirect_fire.grants_cover") else None,
        None if edition.get("indirect_fire.rerolls", True) else NoReroll("hit"),
    )
    return tuple(filter(None, changes))


def changes_from(effect: dict[str, Any] | None, attack: Attack) -> tuple[Change, ...]:
    """The changes of a parameter's effect."""
    if effect is None or effect.get("attacks", attack.weapon.kind) != attack.weapon.kind:
        return ()
    if effect["kind"] == "roll_modifier":
        return (Bonus(effect["roll"], effect["value"]),)
    if effect["kind"] == "characteristic_modifier":
        operation: Any = "add" if effect["operation"] == "worsen" else "subtract"
        return (Adjust(_CHARACTERISTICS[effect["characteristic"]], operation, effect["value"]),)
    return (Cover(),) if effect["kind"] == "cover" else ()


def attacker_results(attack: Attack, edition: Edition) -> Iterator[AbilityResult]:
    """Overwatch, and the Damaged core ability."""
    unit = attack.attacking_model.unit
    if "overwatch" in unit.states and attack.phase == "shooting":
        hits = CountsAs("hit", results_from(edition.get("overwatch.hits_on")), "success", only=True)
        rerolls = () if edition.get("overwatch.rerolls", True) else (NoReroll("hit"),)
        yield AbilityResult("Overwatch", "attacker", True, (hits, *rerolls))
    for ability in attack.attacking_model.part.core_abilities:
        if ability.name == "damaged" and isinstance(ability.value, int):
            damaged = unit.wounds_left is not None and unit.wounds_left <= ability.value
            changes = changes_from(edition.get("damaged.effect"), attack) if damaged else ()
            yield AbilityResult(
                str(ability), "attacker", damaged, changes, None if damaged else "the model is not damaged"
            )


def stealth_result(attack: Attack, edition: Edition, everyone: list[Modifiers]) -> AbilityResult | None:
    having = [bool(each.gained("stealth")) for each in everyone]
    if not any(having) or not (changes := changes_from(edition.get("stealth.effect"), attack)):
        return None
    return AbilityResult(
        "Stealth", "target", all(having), changes, None if all(having) else "not every model has it"
    )


def cover_result(
    attack: Attack, edition: Edition, own: Modifiers, everyone: list[Modifiers]
) -> AbilityResult | None:
    """Cover that changes the saving throw is the model's own; any other needs the whole unit to have it."""
    if not own.of(Cover):
        return None
    effect = edition.get("cover.effect")
    changes = changes_from(effect, attack)
    words = None
    if not changes:
        words = f"it does nothing against a {attack.weapon.kind} attack"
    elif own.lacks("cover"):
        words = "the attack ignores cover"
    elif "save" not in effect.get("roll", "") and not all(each.of(Cover) for each in everyone):
        words = "not every model has it"
    elif (
        (unless := effect.get("except"))
        and attack.target_model.stat_group
        and attack.target_model.stat_group.line.save
    ):
        save = own.fixed("save", attack.target_model.stat_group.line.save)
        if save <= unless["save"] and own.fixed("armour_penetration", attack.weapon.ap or 0) == unless["ap"]:
            words = f"it does nothing for a {save}+ Save against AP {unless['ap']}"
    return AbilityResult("Benefit of Cover", "target", words is None, changes, words)
