import pytest

from warlex.readers.conventions import regroup, split_stratagem_type, wargear_options
from warlex.readers.markup import Prose


def test_rows_that_open_a_loadout_belong_to_the_composition():
    loadout = "or:\n- 2 Netmasters\n1 Netmaster is equipped with: net."
    assert regroup(["1 Netmaster"], loadout) == (
        "- 1 Netmaster\nOR\n- 2 Netmasters",
        "1 Netmaster is equipped with: net.",
    )


def test_a_footnote_moves_only_to_a_composition_that_has_its_mark():
    loadout = "*Skiffs come in pairs.\nEvery model is equipped with: oar."
    assert regroup(["2-4 Skiffs*"], loadout) == (
        "- 2-4 Skiffs*\n* Skiffs come in pairs.",
        "Every model is equipped with: oar.",
    )
    assert regroup(["2-4 Skiffs"], loadout) == ("- 2-4 Skiffs", loadout)


def test_a_mark_used_twice_means_the_next_footnote_and_a_stray_footnote_is_kept():
    texts = ["None.", "Oar.*", "* First.", "Net.*", "Gaff.**", "* Second.", "** Third.", "*** Stray."]
    assert [(group, prose.text) for group, prose in wargear_options([Prose(text) for text in texts])] == [
        ([1, 2], "Oar.*\n* First."),
        ([3, 5], "Net.*\n* Second."),
        ([4, 6], "Gaff.**\n** Third."),
        ([7], "*** Stray."),
    ]


def test_a_footnote_that_is_a_designers_note_stays_a_note():
    entries = [Prose("1 oar. *"), Prose("", notes=("Oars float.",))]
    assert list(wargear_options(entries)) == [([0], Prose("1 oar.", notes=("Oars float.",)))]


@pytest.mark.parametrize(
    ("printed", "parts"),
    [
        ("Iron Host – Battle Tactic Stratagem", ("Iron Host", "Battle Tactic")),
        ("Anvil-born - Wargear", ("Anvil-born", "Wargear")),
        ("Iron Host – Stratagem", ("Iron Host", None)),
        ("Core Stratagem", ("Core", None)),
        ("Epic Deed Stratagem", ("", "Epic Deed")),
        ("", ("", None)),
    ],
)
def test_a_stratagems_type(printed, parts):
    assert split_stratagem_type(printed) == parts
