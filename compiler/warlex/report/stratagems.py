"""The stratagems that a unit may use, for the terminal."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from warlex.play import Offer
from warlex.report.terminal import Lines, styled, warning_lines
from warlex.report.wording import counted, credit
from warlex.store import Datasheet
from warlex.text.normalise import one_line


def show_offers(unit: Datasheet, offers: Sequence[Offer], warnings: Sequence[str] = ()) -> Lines:
    yield from warning_lines(warnings)
    yield styled(f"{unit.address.label} ({unit.snapshot.id}): {counted(len(offers), 'stratagem')}", "bold")
    for detachment, group in groupby(offers, key=lambda offer: offer.detachment):
        yield Text()
        yield styled(detachment or "Any detachment", "bold underline")
        for offer in group:
            yield from _offer(offer)
    yield Text()
    yield Text(credit(unit.snapshot), "dim")


def _offer(offer: Offer) -> Lines:
    cost = "cost unknown" if offer.cp is None else f"{offer.cp}CP"
    yield Text.assemble(
        (one_line(offer.name), "bold"), f"  {cost}", ("  uncertain" * offer.uncertain, "yellow")
    )
    if offer.when:
        yield styled(f"  when: {offer.when}")
    if offer.effect:
        yield styled(f"  effect: {offer.effect}")
    # The line for `when` already says what is left of the WHEN.
    for condition in offer.conditions:
        if condition != offer.when:
            yield styled(f"  check: {condition}", "dim")
