"""What range, height and engagement do to a ranged attack, and when it cannot be made at all."""

from collections.abc import Iterator

from warlex.play.changes import Bonus
from warlex.play.combat.abilities import AbilityResult, changes_from
from warlex.play.combat.modifiers import Modifiers
from warlex.play.table.attack import Attack
from warlex.play.table.edition import Edition
from warlex.play.table.states import ALLOWED_TO_SHOOT
from warlex.play.table.units import Model, Unit, name_key, unit_has_keyword
from warlex.play.truth import Truth, every, negated, some

_TOWERING = name_key("TOWERING")
_LARGE = ("MONSTER", "VEHICLE")


def is_large(model: Model) -> Truth:
    return some(model.has_keyword(keyword) for keyword in _LARGE)


def is_pistol(attack: Attack) -> bool:
    return attack.has("pistol") or attack.has("close-quarters")


def shooting_results(attack: Attack, edition: Edition, *, spared: bool) -> Iterator[AbilityResult]:
    """`spared` says that a rule lifts the penalty for shooting while engaged."""
    if attack.weapon.kind == "ranged":
        if _is_engaged(attack.attacking_model.unit) or _is_engaged(attack.target):
            yield from _engaged_penalties(attack, edition, spared)
        yield from _plunging_fire(attack, edition)


def why_cannot_shoot(attack: Attack, edition: Edition, defences: dict[Model, Modifiers]) -> str | None:
    """What the situation is known to forbid. `defences` are the changes in force for each target model."""
    if attack.weapon.kind != "ranged":
        return None
    if (distance := attack.situation.distance) is not None:
        if attack.weapon.range and distance > (reach := attack.weapon.range + attack.extra_range):
            return f'the target is {distance:g}" away, and its Range is {reach}"'
        if (limit := lone_operative_range(attack.target, edition, defences)) and distance > limit:
            return (
                f'the target is {distance:g}" away, and as a Lone Operative can be shot only within {limit}"'
            )
    if (ban := _ban_while_engaged(attack)) and attack.attacking_model.unit.state(
        ALLOWED_TO_SHOOT
    ) is not True:
        return f'{ban} (if a rule allows it, give --state "{ALLOWED_TO_SHOOT}")'
    return None


def lone_operative_range(target: Unit, edition: Edition, defences: dict[Model, Modifiers]) -> int | None:
    if target.attached:
        return None
    ranges = []
    for model, modifiers in defences.items():
        own = [each for each in model.part.core_abilities if each.name == "lone operative"]
        own_and_gained = [*own, *(gain.ability for gain in modifiers.gained("lone operative"))]
        if not own_and_gained:
            return None
        values = (each.value or edition.get("lone_operative.range") for each in own_and_gained)
        ranges.append(min((value for value in values if isinstance(value, int)), default=0))
    return max(ranges)


def _is_engaged(unit: Unit) -> bool:
    return "engaged" in unit.states


def _at_opponent(attack: Attack) -> bool:
    """Two engaged units are taken to be engaged with each other, and a model that can shoot only at its
    opponent to be doing so."""
    if not _is_engaged(attack.attacking_model.unit):
        return False
    state = attack.target.state("engaged")
    return state is True or (state is not False and is_large(attack.attacking_model) is False)


def _large_target(attack: Attack) -> Truth:
    return some(unit_has_keyword(attack.target, keyword) for keyword in _LARGE)


def _ban_while_engaged(attack: Attack) -> str | None:
    if not (_is_engaged(attack.attacking_model.unit) or _is_engaged(attack.target)):
        return None
    if _is_engaged(attack.attacking_model.unit) and is_large(attack.attacking_model) is False:
        if not is_pistol(attack):
            return "an engaged model that is no MONSTER or VEHICLE can shoot only Pistols"
        if not _at_opponent(attack):
            return "an engaged model can shoot its Pistols only at a unit that it is engaged with"
    if not (_is_engaged(attack.target) or _at_opponent(attack)):
        return None
    if attack.has("blast"):
        return "a Blast weapon cannot target an engaged unit"
    if not _at_opponent(attack) and _large_target(attack) is False:
        return "the target is engaged, and is no MONSTER or VEHICLE"
    return None


def _engaged_penalties(attack: Attack, edition: Edition, spared: bool) -> Iterator[AbilityResult]:
    penalties = []
    if _is_engaged(attack.attacking_model.unit) and not spared:
        penalties.append(("engaged_shooting", "Shooting while engaged", is_large(attack.attacking_model)))
    if _is_engaged(attack.target) or _at_opponent(attack):
        penalties.append(("engaged_target", "Shooting at an engaged unit", _large_target(attack)))
    for topic, name, large in penalties:
        if large is False or not (modifier := edition.get(f"{topic}.hit_modifier")):
            continue
        exempt = edition.get(f"{topic}.exempt") if is_pistol(attack) else None
        if exempt == "pistols" or (exempt == "pistols_at_opponent" and _at_opponent(attack)):
            yield AbilityResult(name, "attacker", False, words="a Pistol takes no penalty")
        else:
            yield AbilityResult(name, "attacker", large, (Bonus("hit", modifier),))


def _plunging_fire(attack: Attack, edition: Edition) -> Iterator[AbilityResult]:
    """The target is on the ground unless it is said to be elevated."""
    unit = attack.attacking_model.unit
    truth: Truth = "elevated" in unit.states
    if not truth:
        towering = (
            _TOWERING in attack.attacking_model.part.keyword_bearers
            and attack.attacking_model.has_keyword(_TOWERING) is True
        )
        if not (towering and (reach := edition.get("plunging_fire.towering_range"))):
            return
        truth = attack.within(reach)
    words = None
    if truth is False:
        words = "the target is too far away"
    elif attack.target.state("elevated") is True:
        truth, words = False, "the target is not on the ground"
    elif attack.situation.indirect and attack.has("indirect fire"):
        truth, words = False, "the target is not visible"
    elif (aircraft := some(unit_has_keyword(each, "AIRCRAFT") for each in (unit, attack.target))) is True:
        truth = every((truth, edition.get("plunging_fire.affects_aircraft", True) or negated(aircraft)))
        words = "it does nothing for attacks by or against AIRCRAFT" if truth is False else None
    changes = changes_from(edition.get("plunging_fire.effect"), attack)
    yield AbilityResult("Plunging Fire", "attacker", truth, changes, words)
