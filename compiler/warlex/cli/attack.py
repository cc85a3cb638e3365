"""warlex attack"""

import json
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from warlex.cli import situation as options
from warlex.cli.listed_army import ListedArmy
from warlex.cli.messages import note_older_snapshot, warn
from warlex.cli.options import DEFAULT_CORPUS, CorpusOption, JsonOption, SnapshotOption
from warlex.cli.situation import table_option
from warlex.text.diagnostics import UsageError

if TYPE_CHECKING:
    from collections.abc import Sequence

    from warlex.play import AttackOdds
    from warlex.play.combat.selection import WeaponChoice
    from warlex.store import Snapshot

EXAMPLES = """Examples:

warlex attack "Ember Guard" --leader "Kiln Marshal" --target "Ashwing Lancers" --melee

warlex attack "Kiln Marshal" --army examples/cinder-host.txt --target "Furnace Crawler"

warlex attack "Ember Guard" --weapon "4x Cinder rifle" --weapon "Slag caster" --target "Ashwing Lancers"

warlex attack "Ember Guard" --weapon "Slag caster" --count 2 --target "Furnace Crawler" --compare 10e 11e

warlex attack "Ember Guard" --weapon "Slag caster" --target "Ember Guard" --target-use "Tempered Plate"
"""


def command(
    unit: Annotated[list[str], typer.Argument(metavar="UNIT", help="The attacker: Name or Faction/Name.")],
    target: Annotated[str, typer.Option(metavar="UNIT", help="The unit that is attacked.")],
    weapon: Annotated[
        options.Names,
        typer.Option(
            metavar="[Nx ]NAME",
            help="A weapon of the unit or its leader, with its profile. It can be repeated. "
            "Without it, every model attacks with its default loadout.",
        ),
    ] = None,
    count: Annotated[
        int | None, typer.Option(metavar="N", help="How many of a single --weapon attack.")
    ] = None,
    melee: options.Melee = False,
    army: options.Army = None,
    use: options.Use = None,
    target_use: options.TargetUse = None,
    detachment: options.Detachment = None,
    target_detachment: options.TargetDetachment = None,
    with_: options.With = None,
    target_with: options.TargetWith = None,
    assume: options.Assume = None,
    cover: options.Cover = False,
    half_range: options.HalfRange = False,
    distance: options.Distance = None,
    stationary: options.Stationary = False,
    charged: options.Charged = False,
    indirect: Annotated[
        bool, table_option(None, "Indirect Fire at a target that is not visible.", "--indirect")
    ] = False,
    models: Annotated[int | None, table_option("N", "The attacker's size; its smallest by default.")] = None,
    target_models: options.TargetModels = None,
    wounds_left: Annotated[int | None, table_option("N", "The attacking model's remaining wounds.")] = None,
    target_wounds_left: Annotated[
        int | None, table_option("N", "The remaining wounds of the target's first model.")
    ] = None,
    leader: Annotated[options.Names, table_option("UNIT", "A leader attached to the attacker.")] = None,
    target_leader: options.TargetLeader = None,
    state: options.State = None,
    target_state: options.TargetState = None,
    compare: Annotated[
        tuple[str, str] | None, typer.Option(metavar="OLD NEW", help="Show two snapshots side by side.")
    ] = None,
    snapshot: SnapshotOption = None,
    corpus: CorpusOption = DEFAULT_CORPUS,
    as_json: JsonOption = False,
) -> None:
    """Give the exact odds of a unit, or of some of its weapons, against a unit."""
    from warlex.play import Situation, UnitSetup, unit_attack_odds
    from warlex.play.table.finding import in_newest, unit_in_detachments
    from warlex.store import load_corpus

    if compare and snapshot:
        raise UsageError("give --compare or --snapshot, not both")
    weapons = _weapons(weapon or [], count)
    situation = Situation(
        cover=cover,
        half_range=half_range,
        distance=distance,
        stationary=stationary,
        charged=charged,
        indirect=indirect,
        models=models,
        target_models=target_models,
        wounds_left=wounds_left,
        target_wounds_left=target_wounds_left,
        leaders=leader or (),
        target_leaders=target_leader or (),
        states=state or (),
        target_states=target_state or (),
        use=use or (),
        target_use=target_use or (),
        target_detachments=target_detachment or (),
        assume=assume or (),
    )

    def odds(within: "Snapshot") -> "AttackOdds":
        if listed:
            ours, here = listed.attacker(
                within, " ".join(unit), replace(situation, detachments=detachment or ())
            )
        else:
            sheet, detachments = unit_in_detachments(within, " ".join(unit), detachment or ())
            ours, here = UnitSetup(sheet), replace(situation, detachments=detachments)
        theirs = within.datasheet(target)
        here = replace(
            here,
            extra_rules=options.parsed(with_, ours.datasheet),
            target_extra_rules=options.parsed(target_with, theirs),
        )
        return unit_attack_odds(ours, theirs, weapons=weapons, melee=melee, situation=here)

    listed = None if army is None else ListedArmy(army)
    with load_corpus(corpus) as loaded:
        snapshot = snapshot or (listed.snapshot_id(loaded) if listed else None)
        results = [in_newest(loaded, name, odds) for name in compare or (snapshot,)]
        used = [loaded.snapshot(each.snapshot) for each in results]
        if not compare:
            note_older_snapshot(loaded, snapshot, used[0])
        warn(dict.fromkeys(warning for each in results for warning in each.warnings))
        _print(results, used, as_json)


def _weapons(names: list[str], count: int | None) -> "Sequence[WeaponChoice]":
    from warlex.play.combat.selection import split_count

    if count is None:
        return names
    if len(names) != 1 or split_count(names[0])[0] is not None:
        raise UsageError(
            '--count goes with a single --weapon; or give each its own, as in --weapon "4x Name"'
        )
    return [(count, names[0])]


def _print(results: list["AttackOdds"], snapshots: list["Snapshot"], as_json: bool) -> None:
    if as_json:
        places = {"weapon": {"provenance": True}}
        plain = [
            each.model_dump(mode="json", exclude={**places, "weapons": {"__all__": places}})
            for each in results
        ]
        print(json.dumps(plain if len(plain) > 1 else plain[0], indent=2))
    else:
        from warlex.report.attack import show_attacks
        from warlex.report.terminal import print_lines

        print_lines(show_attacks(results, snapshots))
