"""Which claim, in which core rule and under which conditions, gives each parameter."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from warlex.lower.parameters.claims import Claim

Value = Callable[[Claim], Any]

_ROLLS = ("hit_roll", "wound_roll", "save_roll")
# The headings that do not confine what is said under them to one ability or state.
_GENERAL = (None, *_ROLLS)


@dataclass(frozen=True)
class Source:
    """One way to state a parameter. Kinds of claim and of condition are separated by spaces."""

    name: str
    claims: str
    # Gives None when the claim is about something else.
    value: Value
    # The conditions that the claim must have, and the only others that it may have.
    needs: str = ""
    allows: str = ""
    # The rule to look in, when that is not the one after which the parameter is named.
    topic: str | None = None
    # For a sentence that names its own subject, and so needs no heading of its own.
    anywhere: bool = False

    @property
    def home(self) -> str:
        return self.topic or self.name.partition(".")[0]

    def concerns(self, topic: str | None, claim: Claim) -> bool:
        general = self.anywhere and topic in _GENERAL
        if not (general or topic == self.home) or claim.kind not in self.claims.split():
            return False
        mentioned = {condition.kind.removeprefix("not_") for condition in claim.conditions}
        return mentioned >= {kind.removeprefix("not_") for kind in self.needs.split()}

    def read(self, topic: str | None, claim: Claim) -> Any:
        """The value, or None when the claim has a condition that the parameter cannot hold."""
        kinds = [condition.kind for condition in claim.conditions]
        needed = set(self.needs.split())
        # In its own rule, that the rule applies goes without saying.
        implied = {topic, "this_ability"} if topic == self.home else set()
        fits = needed <= set(kinds) <= needed | implied | set(self.allows.split())
        return self.value(claim) if fits and len(kinds) == len(set(kinds)) else None


def _nth(index: int, condition: str | None = None) -> Value:
    return lambda claim: (claim.given(condition) if condition else claim.values)[index]


def _is(kind: str) -> Value:
    return lambda claim: claim.kind == kind


def _always(value: object) -> Value:
    return lambda claim: value


def _has(claim: Claim, kind: str) -> bool:
    return any(condition.kind == kind for condition in claim.conditions)


def _results(roll: str) -> Value:
    """The results that a sentence or a table row names, if they are of this roll."""

    def results(claim: Claim) -> list[int] | None:
        if _has(claim, "unmodified"):
            named, found = next(iter(claim.values), None), claim.given("unmodified")[0]
        else:
            named, found = claim.values[0]
        return sorted(set(found)) if named in (None, roll) else None

    return results


def _threshold(roll: str) -> Value:
    """The least of some results that run up to 6."""

    def threshold(claim: Claim) -> int | None:
        found = _results(roll)(claim)
        return found[0] if found and found == list(range(found[0], 7)) else None

    return threshold


def _modifier(claim: Claim) -> int:
    amount: int = claim.values[0]
    return -amount if claim.kind == "subtract" else amount


def _effect(claim: Claim) -> dict[str, Any]:
    effect: dict[str, Any] = {"kind": "cover"}
    if claim.kind in ("add", "subtract"):
        roll = claim.values[1]
        roll = "armour_save" if roll == "save_roll" and _has(claim, "armour_only") else roll
        effect = {"kind": "roll_modifier", "roll": roll.removesuffix("_roll"), "value": _modifier(claim)}
    elif claim.kind in ("worsen", "improve"):
        skill, amount = claim.values
        effect = {"kind": "characteristic_modifier", "characteristic": skill.upper()}
        effect |= {"operation": claim.kind, "value": amount}
    elif claim.kind == "improve_ap":
        effect = {"kind": "characteristic_modifier", "characteristic": "AP"}
        effect |= {"operation": "improve", "value": claim.values[0]}
    attacks = [kind for kind in ("melee", "ranged") if _has(claim, kind)]
    return effect | {"attacks": attacks[0]} if attacks else effect


def _conditions(kinds: str) -> Value:
    def conditions(claim: Claim) -> list[dict[str, Any]]:
        found = sorted(c for c in claim.conditions if c.kind in kinds.split())
        return [{"kind": kind, "inches": values[0]} if values else {"kind": kind} for kind, values in found]

    return conditions


def _wounds(claim: Claim) -> int | str:
    count = claim.values[0]
    return count if isinstance(count, int) else str(count)


def _dice(claim: Claim) -> str:
    return str(claim.values[0])


def _distances() -> Iterator[Source]:
    for axis, index in (("horizontal", 0), ("vertical", 1)):
        reach = _nth(index, "reach")
        yield Source(f"engagement_range.{axis}", "engagement_range", reach, "reach", anywhere=True)
        yield Source(f"engagement_range.{axis}", "engaged", reach, "reach", "of_enemy of_it", anywhere=True)
        near = "of_objective of_it"
        yield Source(f"objective_range.{axis}", "in_objective_range", reach, "reach", near, anywhere=True)
        yield Source(f"coherency.{axis}", "near_some", reach, "reach", "unit_size")
    yield Source("coherency.neighbours", "near_some", _nth(0), "reach")
    yield Source("coherency.large_unit", "near_some", _large_unit, "reach unit_size")
    yield Source("coherency.spread", "near_all", _nth(0, "reach"), "reach")
    yield Source("hidden.detection_range", "detection_range", _nth(0))
    for ability in ("deep_strike", "infiltrators"):
        yield Source(f"{ability}.distance", "set_up_beyond", _nth(0), allows="setting_up opted")
    for kinds, within in (
        ("targeted_only", "attacker_within"),
        ("hidden hidden_from", "not_attacker_within"),
    ):
        yield Source("lone_operative.range", kinds, _nth(0, within), within, "not_attached indirect_fire")


def _large_unit(claim: Claim) -> dict[str, int]:
    return {"models": claim.given("unit_size")[0], "neighbours": claim.values[0]}


def _rolls() -> Iterator[Source]:
    for roll in _ROLLS:
        # A table says what becomes of the attack, which succeeds when the save fails.
        row = "attack_succeeds" if roll == "save_roll" else "attack_fails"
        yield Source(f"{roll}.fails_on", "roll_fails", _results(roll))
        yield Source(f"{roll}.fails_on", row, _results(roll), "unmodified")
    for roll in ("hit_roll", "wound_roll"):
        yield Source(f"{roll}.critical_on", "roll_critical", _threshold(roll))
        yield Source(f"{roll}.critical_on", "row_critical", _threshold(roll), "unmodified")
        yield Source(f"{roll}.modifier_cap", "modifier_cap", _cap(roll, sorted), anywhere=True)
    yield Source("save_order.direction", "save_order", _nth(0), topic="save_roll")
    yield Source("save_roll.improvement_cap", "improvement_cap", _cap("save_roll", max), anywhere=True)


def _cap(roll: str, value: Callable[[tuple[int, ...]], object]) -> Value:
    return lambda claim: value(claim.values[1:]) if roll in claim.values[0] else None


def _effects() -> Iterator[Source]:
    modifiers, attacks = "add subtract worsen improve", "melee ranged armour_only"
    yield Source("cover.effect", modifiers, _effect, allows=attacks)
    yield Source("cover.exception", "no_cover", lambda c: dict(zip(("save", "ap"), c.values, strict=True)))
    yield Source("stealth.effect", f"{modifiers} cover", _effect, allows=attacks)
    yield Source("damaged.effect", modifiers, _effect, allows=attacks)
    movement = "charged moved_at_most not_set_up own_shooting_phase remained_stationary unengaged"
    for ability in ("heavy", "lance"):
        yield Source(f"{ability}.effect", modifiers, _effect, allows=f"{movement} {attacks}")
        yield Source(
            f"{ability}.conditions", modifiers, _conditions(movement), allows=f"{movement} {attacks}"
        )
    yield Source("lethal_hits.optional", "auto_wound may_auto_wound", _is("may_auto_wound"), "critical_hit")
    yield Source("psychic.ignores_modifiers", "ignores_modifiers", _always(True))
    yield Source("blast.models_per_attack", "extra_attacks", _models_per_attack(1))
    yield Source("cleave.models_per_attack", "extra_attacks", _models_per_attack("x"), allows="one_target")


def _models_per_attack(extra: int | str) -> Value:
    return lambda claim: claim.values[1] if claim.values[0] == extra else None


def _mortal_wounds() -> Iterator[Source]:
    failed = "result failed model_selected"
    yield Source(
        "hazardous.fails_on", "fails mortal_wounds", lambda c: sorted(c.given("result")[0]), "result"
    )
    yield Source("hazardous.mortal_wounds", "mortal_wounds", _wounds, allows=failed)
    yield Source("hazardous.mortal_wounds_monster_vehicle", "mortal_wounds", _for_large, "keywords", failed)
    critical = "critical_wound"
    yield Source("devastating_wounds.ignores_saves", "no_save", _always(True), critical)
    yield Source("devastating_wounds.mortal_wounds", "mortal_damage", _always(True), allows=critical)
    excess, kept = "excess_lost excess_kept", _is("excess_kept")
    for ability in ("devastating_wounds", "hazardous"):
        name = f"{ability}.spills_over"
        yield Source(name, excess, kept, allows=f"{critical} model_destroyed")
        yield Source(name, excess, _from(ability, kept), "source", "model_destroyed", topic="mortal_wounds")
    yield Source("mortal_wounds.spill_over", excess, kept, allows="model_destroyed")


def _for_large(claim: Claim) -> int | str | None:
    return _wounds(claim) if claim.given("keywords") == (("monster", "vehicle"),) else None


def _from(ability: str, value: Value) -> Value:
    return lambda claim: value(claim) if ability in claim.given("source")[0] else None


def _shooting() -> Iterator[Source]:
    unseen, fails = "target_not_visible", _results("hit_roll")
    yield Source("indirect_fire.fails_on", "roll_fails", fails, allows=unseen)
    yield Source("indirect_fire.fails_on_when_spotted", "roll_fails", fails, "remained_stationary spotted")
    yield Source("indirect_fire.hit_modifier", "add subtract", _to_hit(_modifier), allows=unseen)
    yield Source("indirect_fire.grants_cover", "cover", _always(True), allows=unseen)
    yield Source("indirect_fire.rerolls", "no_reroll", _to_hit(_always(False)), allows=unseen)
    yield Source("indirect_fire.conditions", "roll_fails add subtract cover", _conditions(unseen), "", unseen)
    setting = "this_phase ranged"
    for topic in ("overwatch", "snap_shooting"):
        yield Source("overwatch.hits_on", "roll_required", _threshold("hit_roll"), "", setting, topic)
        yield Source("overwatch.range", "shoots_within", _nth(0), topic=topic)
        yield Source("overwatch.rerolls", "no_reroll", _to_hit(_always(False)), "", setting, topic)


def _to_hit(value: Value) -> Value:
    return lambda claim: value(claim) if claim.values[-1] == "hit_roll" else None


def _engaged_shooting() -> Iterator[Source]:
    """Each penalty is stated with the weapons that it spares."""
    rules = (
        ("engaged_shooting", "engaged_shooting", "attacker_keywords", "attacker_engaged"),
        ("engaged_target", "engaged_shooting", "such_a_target", ""),
        ("engaged_target", "engaged_target", "such_a_target", ""),
    )
    for name, topic, needs, more in rules:
        allows = f"ranged not_pistol not_pistol_at_opponent {more}"
        for aspect, value in (("hit_modifier", _modifier), ("exempt", _exempt)):
            yield Source(f"{name}.{aspect}", "add subtract", _of_large(_to_hit(value)), needs, allows, topic)


def _exempt(claim: Claim) -> str:
    if _has(claim, "not_pistol"):
        return "pistols"
    return "pistols_at_opponent" if _has(claim, "not_pistol_at_opponent") else "none"


def _of_large(value: Value) -> Value:
    def of_large(claim: Claim) -> object:
        named = [each.values for each in claim.conditions if each.kind == "attacker_keywords"]
        return value(claim) if named in ([], [(("monster", "vehicle"),)]) else None

    return of_large


def _plunging_fire() -> Iterator[Source]:
    """One edition has it among the rules of a terrain feature."""
    claims, setting = "improve improve_ap", "ranged in_terrain target_on_ground"
    for name, value in (("effect", _effect), ("height", _nth(0, "height"))):
        yield Source(f"plunging_fire.{name}", claims, value, "height", setting, anywhere=True)
    yield Source("plunging_fire.towering_range", claims, _nth(0, "towering"), "towering", setting)
    yield Source("plunging_fire.affects_aircraft", "no_effect", _spares_aircraft, anywhere=True)


def _spares_aircraft(claim: Claim) -> bool | None:
    return False if claim.values == ("plunging_fire", ("aircraft",)) else None


def _allocation() -> Iterator[Source]:
    picks, seen = "picks_model picks_group", "character_visible"
    for name, value in (("needs_attached_unit", _at_attached_unit), ("picks_once", _is("picks_group"))):
        yield Source(f"precision.{name}", picks, value, seen, "target_attached")
    name = "attached_unit.leader_toughness"
    yield Source(name, "bodyguard_toughness", _always(False), "whole_unit target_attached", anywhere=True)
    yield Source(name, "leader_toughness", _always(True), "only_leaders", anywhere=True)
    yield Source("mortal_wounds.inflicted_after", "after_unit", _always("unit"))
    yield Source(
        "mortal_wounds.inflicted_after", "after_normal_damage", _always("attack_dice"), "attack_dice"
    )
    yield Source("extra_attacks.modifiable", "fixed_attacks", _always(False))


def _at_attached_unit(claim: Claim) -> bool:
    return _has(claim, "target_attached")


def _battle_shock() -> Iterator[Source]:
    for topic in ("battle_shock", "leadership"):
        yield Source("battle_shock.dice", "dice", _dice, topic=topic)
    yield Source(
        "battle_shock.tests_at_half_strength", "tests_at_half tests_below_half", _is("tests_at_half")
    )
    lasts = "until_command_phase"
    yield Source("battle_shock.ends", "battle_shocked", _always("next_command_phase"), lasts, "passed failed")
    yield Source("battle_shock.ends", "recovers", _always("passed_test"), "passed", "battle_shocked")
    yield Source("battle_shock.objective_control", "objective_control", _nth(0), "battle_shocked")
    yield Source("battle_shock.blocks_stratagems", "no_stratagems", _always(True), "battle_shocked")


SOURCES = (
    *_distances(),
    *_rolls(),
    *_effects(),
    *_mortal_wounds(),
    *_shooting(),
    *_engaged_shooting(),
    *_plunging_fire(),
    *_allocation(),
    *_battle_shock(),
)
