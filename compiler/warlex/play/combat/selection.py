"""Which weapons attack: those that the player names, or those that the unit's models would pick."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from warlex.model.records import WeaponRecord
from warlex.play.combat.matchup import Matchup, WeaponAttack
from warlex.play.combat.shooting import is_large, is_pistol
from warlex.play.dice.odds import mean_from_zero
from warlex.play.table.equipment import equipment_of
from warlex.play.table.legality import loadout_warnings
from warlex.play.table.setup import ModelSetup
from warlex.play.table.units import Model, Part, name_key
from warlex.store import Datasheet, Rule, Weapon
from warlex.store.lookup import find
from warlex.text.diagnostics import UsageError

MOST_WEAPONS = 200

# "4x Name" or "Name" for one. A pair gives the count apart.
WeaponChoice = str | Weapon | tuple[int, str | Weapon]
_COUNTED = re.compile(r"\s*(\d{1,9})\s*[x×]\s*(\S.*)", re.IGNORECASE | re.DOTALL)

Counted = tuple[int, WeaponAttack]


@dataclass
class Selection:
    attacks: list[Counted] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def split_count(choice: str) -> tuple[int | None, str]:
    counted = _COUNTED.fullmatch(choice)
    return (int(counted[1]), counted[2]) if counted else (None, choice)


def named_weapons(matchup: Matchup, choices: Sequence[WeaponChoice], *, melee: bool) -> Selection:
    selection = Selection()
    carried: dict[int, list[tuple[int, WeaponRecord]]] = {}
    for count, choice in map(_counted, choices):
        weapon = choice if isinstance(choice, Weapon) else _find(matchup, choice, melee, selection.warnings)
        if melee and weapon.kind != "melee":
            raise UsageError(f"{weapon.full_name} is a ranged weapon, so it cannot be used with --melee")
        # A weapon that a rule brings goes to the leader, if there is one.
        sheet = weapon.datasheet
        member = matchup.sheets.index(sheet) if sheet in matchup.sheets else -1
        attacking_model = Model(matchup.attacker, matchup.attacker.parts[member])
        selection.attacks.append((count, WeaponAttack(matchup, weapon.record, attacking_model, count)))
        if sheet in matchup.sheets:
            carried.setdefault(member, []).append((count, weapon.record))
    for member, weapons in carried.items():
        given = sum(each.count for each in matchup.members[member].models)
        size = given or (matchup.situation.models if member == 0 else None)
        selection.warnings += loadout_warnings(matchup.sheets[member], weapons, size)
    if len({each.weapon.kind for _, each in selection.attacks}) > 1:
        selection.warnings.append("ranged and melee weapons cannot attack together, but are added up here")
    selection.warnings += (_cannot_attack(each) for _, each in selection.attacks if each.cannot_attack)
    return selection


def carried_weapons(matchup: Matchup, *, melee: bool) -> Selection:
    """Each model picks the profiles that take the most wounds from the target."""
    picker = _Picker(matchup, "melee" if melee else "ranged")
    counts: Counter[WeaponAttack] = Counter()
    for member, part in enumerate(matchup.attacker.parts):
        for attacking_model, models in _models(matchup, part):
            for count, attack in picker.pick(member, attacking_model, models):
                counts[attack] += count * models.count
    selection = Selection([(count, attack) for attack, count in counts.items()], picker.warnings)
    if not counts:
        # Wargear that is not known may be such a weapon.
        unknown = "; ".join(dict.fromkeys(picker.warnings))
        raise UsageError(unknown or f"{matchup.sheets[0].name} carries no {picker.kind} weapon")
    if all(each.cannot_attack for each in counts):
        selection.warnings += map(_cannot_attack, counts)
    return selection


def _counted(choice: WeaponChoice) -> tuple[int, str | Weapon]:
    count, weapon = (
        split_count(choice)
        if isinstance(choice, str)
        else choice
        if isinstance(choice, tuple)
        else (1, choice)
    )
    if count is not None and not 1 <= count <= MOST_WEAPONS:
        raise UsageError(f"the count must be from 1 to {MOST_WEAPONS}, not {count}")
    return count or 1, weapon


def _cannot_attack(attack: WeaponAttack) -> str:
    return f"{attack.weapon.name} cannot attack: {attack.cannot_attack}"


def _find(matchup: Matchup, name: str, melee: bool, warnings: list[str]) -> Weapon:
    """`Datasheet/Weapon` says whose it is."""
    rules = (*(rule for rule, _ in matchup.used), *filter(None, matchup.enhancements))
    owners: list[Datasheet | Rule] = [*matchup.sheets, *rules]
    first, _, rest = name.partition("/")
    if rest and (named := [each for each in owners if name_key(each.name or "") == name_key(first)]):
        owners, name = named, rest
    pools = [each.weapons or () for each in owners]
    melee_pools = [[weapon for weapon in pool if weapon.kind == "melee"] for pool in pools] if melee else []
    weapon = find(name, [*melee_pools, *pools], "weapon", owners[0].name or "")
    for other in owners[1:] if len(owners) > 1 else ():
        if other is not weapon.owner and _has(other, weapon):
            warnings.append(
                f"both {weapon.owner.name} and {other.name} have {weapon.name}, and this is the first one’s; "
                f'give "{weapon.owner.name}/{name}" or "{other.name}/{name}"'
            )
    return weapon


def _has(owner: Datasheet | Rule, weapon: Weapon) -> bool:
    return any(
        (name_key(each.name), each.kind) == (name_key(weapon.name), weapon.kind)
        for each in owner.weapons or ()
    )


def _models(matchup: Matchup, part: Part) -> Iterator[tuple[Model, ModelSetup]]:
    for stat_group in part.stat_groups or (None,):
        for models in stat_group.models if stat_group else part.models:
            yield Model(matchup.attacker, part, stat_group), models


class _Picker:
    def __init__(self, matchup: Matchup, kind: str) -> None:
        self.kind = kind
        self.warnings: list[str] = []
        self._matchup = matchup
        self._attacks: dict[tuple[str, Model, int], WeaponAttack] = {}
        self._worth: dict[Counted, float] = {}

    def pick(self, member: int, attacking_model: Model, models: ModelSetup) -> list[Counted]:
        """The weapons that one such model attacks with."""
        weapons = [
            self._best([[(count, self._attack(each, attacking_model, count))] for each in profiles])[0]
            for count, profiles in self._carried(member, models)
        ]
        if self.kind == "melee":
            extra = [each for each in weapons if each[1].in_force.attack.has("extra attacks")]
            return self._best([[(1, each[1])] for each in weapons if each not in extra]) + extra
        if is_large(attacking_model):
            return weapons
        pistols = [each for each in weapons if is_pistol(each[1].in_force.attack)]
        return self._best([[each for each in weapons if each not in pistols], pistols])

    def _carried(self, member: int, models: ModelSetup) -> Iterator[tuple[int, list[WeaponRecord]]]:
        """Each weapon of the right kind, with its profiles."""
        sheet, equipment = self._matchup.sheets[member], equipment_of(self._matchup.sheets[member])
        if not (self._matchup.members[member].models or equipment.knows_loadout) and sheet.weapons != ():
            self.warnings.append(f"the default loadout of {sheet.name} is not wholly known; name its weapons")
        enhancement = self._matchup.enhancements[member]
        brought = [each.record for each in enhancement.weapons] if enhancement else []
        for item, count in models.wargear.items():
            profiles = equipment.profiles(item) or [w for w in brought if name_key(w.name) == name_key(item)]
            if not profiles and name_key(item) not in self._matchup.attacker.parts[member].abilities:
                self.warnings.append(
                    f"{sheet.name} has no profile or ability for ‘{item}’, which is left out"
                )
            if of_kind := [each for each in profiles if each.kind == self.kind]:
                yield count, of_kind

    def _attack(self, weapon: WeaponRecord, attacking_model: Model, count: int) -> WeaponAttack:
        if (key := (weapon.id, attacking_model, count)) not in self._attacks:
            self._attacks[key] = WeaponAttack(self._matchup, weapon, attacking_model, count)
        return self._attacks[key]

    def _best(self, choices: list[list[Counted]]) -> list[Counted]:
        """Of equal choices, the first that is not Hazardous."""
        choices = [each for each in choices if each]
        if len(choices) < 2:
            return choices[0] if choices else []

        def merit(choice: list[Counted]) -> tuple[float, bool]:
            safe = not any(attack.in_force.attack.has("hazardous") for _, attack in choice)
            return round(sum(map(self._wounds, choice)), 9), safe

        return max(choices, key=merit)

    def _wounds(self, weapon: Counted) -> float:
        if weapon not in self._worth:
            self._worth[weapon] = mean_from_zero(self._matchup.outcome([weapon]).wounds_lost)
        return self._worth[weapon]
