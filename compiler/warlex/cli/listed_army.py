"""The `--army` option of `attack` and `rank`."""

from typing import TYPE_CHECKING

from warlex.cli.messages import warn

if TYPE_CHECKING:
    from warlex.play import Situation, UnitSetup
    from warlex.store import Corpus, Snapshot


class ListedArmy:
    """A list that is read once, as standard input must be, and then fielded in any snapshot."""

    def __init__(self, path: str) -> None:
        from warlex.army.formats import open_list

        self._written = open_list(path)

    def snapshot_id(self, corpus: "Corpus") -> str:
        from warlex.army.stages import likely_snapshot

        return likely_snapshot(self._written, corpus).id

    def attacker(
        self, snapshot: "Snapshot", name: str, situation: "Situation"
    ) -> tuple["UnitSetup", "Situation"]:
        from warlex.army import attacks, stages

        army = stages.check_list(self._written, snapshot)
        unit, warnings = attacks.find_unit(army, name)
        warn([*warnings, *attacks.setup_warnings(army, attacks.members(army, unit))])
        return attacks.unit_setup(army, unit), attacks.army_situation(army, situation)

    def units(self, snapshot: "Snapshot", situation: "Situation") -> tuple[list["UnitSetup"], "Situation"]:
        from warlex.army import attacks, stages

        army = stages.check_list(self._written, snapshot)
        warn(dict.fromkeys(attacks.setup_warnings(army, list(army.units))))
        return attacks.army_setups(army), attacks.army_situation(army, situation)
