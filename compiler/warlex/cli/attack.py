"""warlex attack"""

import json
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from warlex.cli.messages import note_older_snapshot
from warlex.cli.options import DEFAULT_CORPUS, CorpusOption, JsonOption, SnapshotOption
from warlex.text.diagnostics import UsageError

if TYPE_CHECKING:
    from warlex.play import AttackOdds
    from warlex.store import Snapshot

EXAMPLES = """Examples:

warlex attack "Ember Guard" --weapon "Cinder rifle" --count 5 --target "Ashwing Lancers" --half-range

warlex attack "Ember Guard" --weapon "Slag caster" --count 2 --target "Furnace Crawler" --compare 10e 11e

warlex attack "Ember Guard" --weapon "Slag caster" --target "Ember Guard" --target-use "Tempered Plate"
"""


def _option(panel: str, metavar: str | None, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel)


_rules = partial(_option, "Rules (each can be repeated)", "RULE")
_table = partial(_option, "Situation")
Names = list[str] | None


def command(
    unit: Annotated[list[str], typer.Argument(metavar="UNIT", help="The attacker: Name or Faction/Name.")],
    weapon: Annotated[
        str, typer.Option(metavar="NAME", help="A weapon of the unit or its leader, with its profile.")
    ],
    target: Annotated[str, typer.Option(metavar="UNIT", help="The unit that is attacked.")],
    count: Annotated[int, typer.Option(metavar="N", help="How many of that weapon attack.")] = 1,
    use: Annotated[
        Names, _rules("A rule that the attacker uses. RULE=OPTION picks one of its options.")
    ] = None,
    target_use: Annotated[Names, _rules("A rule that the target uses.")] = None,
    assume: Annotated[Names, _rules("Take this rule's unknown conditions as met.")] = None,
    cover: Annotated[bool, _table(None, "The target has the benefit of cover.", "--cover")] = False,
    half_range: Annotated[bool, _table(None, "The target is within half range.", "--half-range")] = False,
    distance: Annotated[float | None, _table("INCHES", "How far apart the units are.")] = None,
    stationary: Annotated[bool, _table(None, "The attacker remained stationary.", "--stationary")] = False,
    charged: Annotated[bool, _table(None, "The attacker charged this turn.", "--charged")] = False,
    indirect: Annotated[
        bool, _table(None, "Indirect Fire at a target that is not visible.", "--indirect")
    ] = False,
    models: Annotated[int | None, _table("N", "The attacker's size; its smallest by default.")] = None,
    target_models: Annotated[
        int | None,
        _table("N", "The target's size; its smallest by default.", "--target-models", "--target-size"),
    ] = None,
    wounds_left: Annotated[int | None, _table("N", "The attacking model's remaining wounds.")] = None,
    target_wounds_left: Annotated[
        int | None, _table("N", "The remaining wounds of the target's first model.")
    ] = None,
    leader: Annotated[Names, _table("UNIT", "A leader attached to the attacker.")] = None,
    target_leader: Annotated[Names, _table("UNIT", "A leader attached to the target.")] = None,
    state: Annotated[Names, _table("NAME", "A state of the attacker, such as 'on objective'.")] = None,
    target_state: Annotated[Names, _table("NAME", "A state of the target, such as afflicted.")] = None,
    compare: Annotated[
        tuple[str, str] | None, typer.Option(metavar="OLD NEW", help="Show two snapshots side by side.")
    ] = None,
    snapshot: SnapshotOption = None,
    corpus: CorpusOption = DEFAULT_CORPUS,
    as_json: JsonOption = False,
) -> None:
    """Give the exact odds of a weapon against a unit."""
    from warlex.play import Situation, attack_odds
    from warlex.play.table.finding import in_newest
    from warlex.store import load_corpus

    if compare and snapshot:
        raise UsageError("give --compare or --snapshot, not both")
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
        assume=assume or (),
    )

    def odds(within: "Snapshot") -> "AttackOdds":
        return attack_odds(
            within.datasheet(" ".join(unit)), weapon, within.datasheet(target), count, situation
        )

    with load_corpus(corpus) as loaded:
        results = [in_newest(loaded, name, odds) for name in compare or (snapshot,)]
        used = [loaded.snapshot(each.snapshot) for each in results]
        if not compare:
            note_older_snapshot(loaded, snapshot, used[0])
        _print(results, used, as_json)


def _print(results: list["AttackOdds"], snapshots: list["Snapshot"], as_json: bool) -> None:
    if as_json:
        plain = [each.model_dump(mode="json", exclude={"weapon": {"provenance"}}) for each in results]
        print(json.dumps(plain if len(plain) > 1 else plain[0], indent=2))
    else:
        from warlex.report.attack import show_attacks
        from warlex.report.terminal import print_lines

        print_lines(show_attacks(results, snapshots))
