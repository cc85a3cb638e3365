"""warlex stratagems"""

import json
from typing import Annotated, Literal

import typer

from warlex.cli.messages import note_older_snapshot, warn
from warlex.cli.options import DEFAULT_CORPUS, CorpusOption, JsonOption, SnapshotOption
from warlex.model.base import Mode

EXAMPLES = """Examples:

warlex stratagems "Ember Guard" --phase shooting --turn opponent

warlex stratagems "Kiln Marshal" --detachment "Furnace Vanguard" --snapshot 10e --json"""


def command(
    unit: Annotated[list[str], typer.Argument(metavar="UNIT", help="Name or Faction/Name.")],
    detachment: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="One of the army's detachments; without any, all of the faction's."
        ),
    ] = None,
    phase: Annotated[
        Literal["command", "movement", "shooting", "charge", "fight"] | None,
        typer.Option(case_sensitive=False, help="Only those for this phase."),
    ] = None,
    turn: Annotated[
        Literal["yours", "opponent"] | None,
        typer.Option(case_sensitive=False, help="Only those for this turn."),
    ] = None,
    mode: Annotated[
        Mode | None,
        typer.Option(help="The kind of game; standard, unless the unit or detachment is for another."),
    ] = None,
    leader: Annotated[
        list[str] | None, typer.Option(metavar="UNIT", help="A leader attached to the unit.")
    ] = None,
    state: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A state of the unit, such as engaged or 'not engaged'."),
    ] = None,
    snapshot: SnapshotOption = None,
    corpus: CorpusOption = DEFAULT_CORPUS,
    as_json: JsonOption = False,
) -> None:
    """List the stratagems that a unit may use, with what is left to check at the table."""
    from warlex.play import usable_stratagems
    from warlex.play.stratagems import stratagem_warnings
    from warlex.play.table.finding import in_newest, unit_in_detachments
    from warlex.store import load_corpus

    with load_corpus(corpus) as loaded:
        sheet, army = in_newest(
            loaded, snapshot, lambda each: unit_in_detachments(each, " ".join(unit), detachment or (), mode)
        )
        offers = usable_stratagems(
            sheet, army, phase=phase, turn=turn, mode=mode, leaders=leader or (), states=state or ()
        )
        note_older_snapshot(loaded, snapshot, sheet.snapshot)
        warnings = stratagem_warnings(sheet, army, leader or (), state or ())
        warn(warnings)
        if as_json:
            print(json.dumps([offer.model_dump(mode="json") for offer in offers], indent=2))
        else:
            from warlex.report.stratagems import show_offers
            from warlex.report.terminal import print_lines

            print_lines(show_offers(sheet, offers, warnings))
