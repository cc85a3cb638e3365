"""warlex rank"""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from warlex.cli import situation as options
from warlex.cli.listed_army import ListedArmy
from warlex.cli.messages import note_older_snapshot, warn
from warlex.cli.options import DEFAULT_CORPUS, CorpusOption, JsonOption, SnapshotOption
from warlex.text.diagnostics import UsageError

if TYPE_CHECKING:
    from warlex.play import Ranking
    from warlex.store import Snapshot

EXAMPLES = """Examples:

warlex rank --faction "Cinder Host" --target "Furnace Crawler"

warlex rank --faction "Cinder Host" --target "Ember Guard" --target "Slag Colossus" --melee --charged

warlex rank --army examples/cinder-host.txt --target "Furnace Crawler"
"""


def command(
    target: Annotated[
        list[str], typer.Option(metavar="UNIT", help="The unit that is attacked. Repeat it for a table.")
    ],
    faction: Annotated[
        str | None, typer.Option(metavar="NAME", help="A faction or chapter; without it, every unit.")
    ] = None,
    army: options.Army = None,
    melee: options.Melee = False,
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
    target_models: options.TargetModels = None,
    target_leader: options.TargetLeader = None,
    state: options.State = None,
    target_state: options.TargetState = None,
    snapshot: SnapshotOption = None,
    corpus: CorpusOption = DEFAULT_CORPUS,
    as_json: JsonOption = False,
) -> None:
    """List units by the wounds that they take from a target for each 100 points."""
    from warlex.play import Situation, rank_units
    from warlex.play.table.finding import in_newest, units_of
    from warlex.store import load_corpus

    situation = Situation(
        cover=cover,
        half_range=half_range,
        distance=distance,
        stationary=stationary,
        charged=charged,
        target_models=target_models,
        target_leaders=target_leader or (),
        states=state or (),
        target_states=target_state or (),
        use=use or (),
        target_use=target_use or (),
        detachments=detachment or (),
        target_detachments=target_detachment or (),
        assume=assume or (),
    )

    def ranked(within: "Snapshot") -> "Ranking":
        targets = [within.datasheet(name) for name in target]
        here = replace(
            situation,
            extra_rules=options.parsed(with_, within),
            target_extra_rules=options.parsed(target_with, within),
        )
        if listed:
            units, here = listed.units(within, here)
            return rank_units(units, targets, melee=melee, situation=here)
        return rank_units(units_of(within, faction), targets, melee=melee, situation=here)

    if army is not None and faction is not None:
        raise UsageError("give --army or --faction, not both")
    listed = None if army is None else ListedArmy(army)
    with load_corpus(corpus) as loaded:
        snapshot = snapshot or (listed.snapshot_id(loaded) if listed else None)
        ranking = in_newest(loaded, snapshot, ranked)
        used = loaded.snapshot(ranking.snapshot)
        note_older_snapshot(loaded, snapshot, used)
        warn(ranking.warnings)
        if as_json:
            print(ranking.model_dump_json(indent=2))
        else:
            from warlex.report.rank import show_ranking
            from warlex.report.terminal import print_lines

            print_lines(show_ranking(ranking, used))
