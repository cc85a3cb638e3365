"""Units in the order of the wounds that they take from a target for their points."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from warlex.play.combat.matchup import Matchup, check_situation, check_target
from warlex.play.combat.selection import Counted, Selection, carried_weapons
from warlex.play.combat.summary import rule_notes
from warlex.play.combat.warnings import attacker_warnings, states_asked, target_warnings, unapplied_rules
from warlex.play.dice.odds import mean_from_zero
from warlex.play.result import LeftOut, RankedUnit, Ranking
from warlex.play.table.equipment import equipment_of
from warlex.play.table.setup import UnitSetup, as_setup
from warlex.play.table.situation import Situation
from warlex.play.table.states import state_warnings
from warlex.store import Datasheet
from warlex.text.diagnostics import UsageError


def rank_units(
    units: Iterable[Datasheet | UnitSetup],
    targets: Sequence[Datasheet | UnitSetup],
    *,
    melee: bool = False,
    situation: Situation | None = None,
) -> Ranking:
    """Each unit attacks each target as in `unit_attack_odds`. The best against the first target comes first.

    A datasheet is taken at its smallest size that has a price. A unit that has no price, or cannot attack,
    is in `left_out`.
    """
    if not targets:
        raise UsageError("give at least one target")
    ranker = _Ranker([as_setup(each) for each in targets], melee, situation or Situation())
    ranked, left_out = [], []
    for unit in map(as_setup, units):
        try:
            ranked.append(ranker.row(unit))
        except _UnrankableError as error:
            left_out.append(
                LeftOut(name=unit.datasheet.name, datasheet_id=unit.datasheet.id, reason=str(error))
            )
    ranked.sort(key=lambda row: (-round(row.per_100_points[0], 9), row.name, row.datasheet_id))
    return Ranking(
        warnings=ranker.warnings(),
        snapshot=ranker.targets[0].datasheet.snapshot.id,
        targets=tuple(ranker.titles),
        melee=melee,
        units=tuple(ranked),
        left_out=tuple(left_out),
    )


class _UnrankableError(Exception):
    """Something about one unit, which does not stop the others."""


class _Ranker:
    def __init__(self, targets: list[UnitSetup], melee: bool, situation: Situation) -> None:
        check_situation(situation)
        for each in targets:
            check_target(each.datasheet)
        self.targets = targets
        self.titles = [each.datasheet.name for each in targets]
        self._melee = melee
        self._situation = situation
        self._warnings: dict[str, None] = {}
        # For each rule that the player named, why it was not applied; None once it has been for some unit.
        self._unapplied: dict[str, str | None] = {}
        self._attacks: list[Counted] = []
        self._sheets: list[Datasheet] = []

    def warnings(self) -> tuple[str, ...]:
        states = (
            warning
            for given in (self._situation.states, self._situation.target_states)
            for warning in state_warnings(given, lambda: states_asked(self._attacks), self._sheets)
        )
        return (*filter(None, self._unapplied.values()), *states, *self._warnings)

    def row(self, unit: UnitSetup) -> RankedUnit:
        unit = _priced(unit, self._situation.models)
        means, weapons, warnings = [], [], []
        for number, target in enumerate(self.targets):
            matchup = Matchup(unit, target, self._situation)
            self.titles[number] = matchup.target.title
            self._warnings.update(dict.fromkeys(target_warnings(matchup)))
            try:
                selection = carried_weapons(matchup, melee=self._melee)
                means.append(mean_from_zero(matchup.outcome(selection.attacks).wounds_lost))
            except UsageError as error:
                raise _UnrankableError(error) from error
            names = (
                (count, " – ".join(filter(None, (e.weapon.name, e.weapon.profile))))
                for count, e in selection.attacks
            )
            weapons.append(tuple(f"{count}x {name}" for count, name in names))
            warnings += [*selection.warnings, *attacker_warnings(matchup, selection.attacks)]
            self._note_rules(matchup, selection)
        points = sum(
            _points(each, sum(m.count for m in part.models))
            for each, part in zip(matchup.members, matchup.attacker.parts, strict=True)
        )
        if points <= 0:
            raise _UnrankableError("it costs no points")
        return RankedUnit(
            name=matchup.attacker.title,
            datasheet_id=unit.datasheet.id,
            faction=unit.datasheet.subfaction or unit.datasheet.faction.name,
            legends=unit.datasheet.legends,
            models=sum(each.count for part in matchup.attacker.parts for each in part.models),
            points=points,
            per_100_points=tuple(100 * each / points for each in means),
            mean_wounds_lost=tuple(means),
            weapons=tuple(weapons),
            warnings=tuple(dict.fromkeys(warnings)),
        )

    def _note_rules(self, matchup: Matchup, selection: Selection) -> None:
        """A rule or state need only bear on one of the units."""
        if matchup.used or matchup.target_used or matchup.assumed or matchup.by_hand:
            for name, warning in unapplied_rules(matchup, rule_notes(matchup, selection.attacks)).items():
                self._unapplied[name] = warning and self._unapplied.get(name, warning)
        self._attacks += selection.attacks if self._situation.states or self._situation.target_states else ()
        self._sheets += (*matchup.sheets, *matchup.target_sheets)


def _prices(sheet: Datasheet) -> dict[int | None, int]:
    """By size, the price of the army's first such unit. Of several for one size, the plain or the lowest."""
    prices = (each for each in sheet.prices or () if not each.per_item and each.first_unit in (None, 1))
    worst_first = sorted(prices, key=lambda each: (each.condition is None, -each.points))
    return {each.models: each.points for each in worst_first}


def _priced(unit: UnitSetup, size: int | None) -> UnitSetup:
    """The unit at the smallest size that has a price."""
    sizes = [each for each in _prices(unit.datasheet) if each]
    if unit.models or size or not sizes or unit.points is not None:
        return unit
    equipment = equipment_of(unit.datasheet)
    if (
        sum(each.count for each in equipment.default_models(None)) >= min(sizes)
        or not equipment.knows_loadout
    ):
        return unit
    return replace(unit, models=equipment.default_models(min(sizes)))


def _points(unit: UnitSetup, size: int) -> int:
    """A size between two prices pays the higher."""
    if unit.points is not None:
        return unit.points
    prices = _prices(unit.datasheet)
    enough = min((each for each in prices if each and each >= size), default=None)
    if enough not in prices:
        raise _UnrankableError(
            f"no source gives the price of {unit.datasheet.name} with {size} model{'s' * (size != 1)}"
        )
    enhancement = unit.enhancement
    if isinstance(enhancement, str):
        enhancement = unit.datasheet.faction.rule(enhancement, "enhancement")
    return prices[enough] + ((enhancement and enhancement.points) or 0)
