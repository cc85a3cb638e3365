"""Loadouts built from the compiled options of every real datasheet."""

import os
from random import Random

import pytest

from tests.army.loadouts import checked, overloaded, random_loadout, singly
from warlex import load_corpus
from warlex.army.equipment.armoury import Armoury
from warlex.army.equipment.sizes import fitting_counts

# Each datasheet gets this many random loadouts. Without the variable, one in four gets one.
TRIES = int(os.environ.get("WARLEX_FUZZ_TRIES", "1"))
STRIDE = 1 if "WARLEX_FUZZ_TRIES" in os.environ else 4


@pytest.fixture(scope="module", params=["10e", "11e"])
def factions(game_corpus, request):
    """For each faction, the datasheets whose equipment compiled, with their legal line-ups."""
    with load_corpus(game_corpus) as corpus:
        found = {}
        for faction in corpus.snapshot(request.param).factions:
            armouries = [Armoury(sheet) for sheet in faction.datasheets]
            whole = [each for each in armouries if each.lineups and each.loadouts]
            found[faction] = [(each, fitting_counts(each, {}, None)) for each in whole]
        yield found


def refused(factions, build):
    """The loadouts that are not accepted as checked, and how many were tried."""
    results = [
        result
        for faction, armouries in factions.items()
        for result in checked(faction, [(a.sheet, m) for a, lineups in armouries for m in build(a, lineups)])
        if result
    ]
    return [
        (unit.sheet.id, finding) for unit, finding in results if not unit.wargear_checked or finding
    ], len(results)


def test_every_default_loadout_passes(factions):
    wrong, count = refused(factions, lambda armoury, lineups: [singly(armoury, lineups[0])])
    assert not wrong, "\n".join(map(str, wrong))
    assert count > 950


def test_every_loadout_that_the_options_give_passes(factions):
    random = Random(1)

    def build(armoury, lineups):
        sizes = [lineups[-1], *random.choices(lineups, k=TRIES - 1)] if armoury.options else []
        return [random_loadout(armoury, counts, random) for counts in sizes]

    wrong, count = refused({faction: all_of[::STRIDE] for faction, all_of in factions.items()}, build)
    assert not wrong, "\n".join(map(str, wrong))
    assert count > 400 / STRIDE


def test_the_most_of_an_item_passes_and_one_more_is_a_problem(factions):
    wrong, count, in_doubt = [], 0, 0
    for faction, armouries in factions.items():
        whole = [
            (a, lineups)
            for a, lineups in armouries[::STRIDE]
            if not a.uncompiled("wargear_option", "loadout")
        ]
        cases = [(a.sheet, *case) for a, lineups in whole for case in overloaded(a, lineups[-1])]
        for result, (sheet, _, is_legal) in zip(
            checked(faction, [case[:2] for case in cases]), cases, strict=True
        ):
            count += bool(result)
            if result and (result[1] is None if not is_legal else result[1] is not None):
                wrong.append((sheet.id, is_legal, result[1]))
            elif result and not is_legal and result[1] not in result[0].findings.problems:
                in_doubt += 1
    assert not wrong, "\n".join(map(str, wrong))
    # An option of the source can ask for an item that no model has, and so leave its datasheet in doubt.
    assert count > max(1000 / STRIDE, 100 * in_doubt)
