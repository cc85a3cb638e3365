"""Coverage must not fall. Raise a floor when the grammar has grown past it."""

import pytest

from tests.rules.game import ELEVENTH, TENTH
from warlex import load_corpus
from warlex.report.coverage import measure_coverage

# The least percentage of distinct texts that is compiled: in 10th edition, and in 11th.
FLOORS = {
    "when": (97, 98),
    "target": (98, 98),
    "core_stratagem": (100, 100),
    "stratagem": (93, 95),
    "ability": (93, 94),
    "enhancement": (93, 95),
    "detachment_rule": (87, 85),
    "army_rule": (87, 75),
    "damaged": (97, 96),
    "wargear_option": (99, 99),
    "composition": (99, 99),
    "loadout": (99, 99),
    "leader": (94, 100),
    "transport": (93, 98),
    "new_in_11e": (None, 93),
}


@pytest.mark.parametrize(("column", "snapshot"), list(enumerate([TENTH, ELEVENTH])))
def test_coverage_keeps_its_floors(game_corpus, column, snapshot):
    with load_corpus(game_corpus) as corpus:
        (measured,) = measure_coverage(corpus, [corpus.snapshot(snapshot)]).snapshots
    floors = {name: both[column] for name, both in FLOORS.items() if both[column] is not None}
    assert measured.groups.keys() == floors.keys()
    assert {name: s.percent for name, s in measured.groups.items() if s.percent < floors[name]} == {}
