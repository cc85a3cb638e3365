import pytest

from warlex.diff.edits import compare_words
from warlex.diff.words import same_words


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Pick a CHARACTER , add 1.", "Pick a Character; add 1"),
        ("It can re-roll Kâra’s test.", "It can reroll Kara's test."),
        ("Take one:\n- 1 axe\n- 1 hook\n  - with a chain", "Take one:\n- 1 hook\n  - with a chain\n- 1 axe"),
        ("Take one:\n- 1 hook\n- 1 axe", "Take one: 1 hook; 1 axe."),
        ("It is hidden (see left).", "It is hidden (13.09)."),
        ("Roll D3 + 1.", "Roll D3+1."),
    ],
)
def test_these_are_the_same_words(old, new):
    assert same_words(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("It has +1 to hit.", "It has -1 to hit."),
        ("On a 4, it falls.", "On a 4+, it falls."),
        ("It has 1-2 hounds.", "It has 12 hounds."),
        ("Resolve this sequence:\n- Move.\n- Shoot.", "Resolve this sequence:\n- Shoot.\n- Move."),
    ],
)
def test_these_are_not(old, new):
    assert not same_words(old, new)


def test_runs_hold_both_texts_whole_and_mark_only_edited_words():
    old, new = 'Move up to 6":\n- then re-roll it.', 'MOVE up to 9", then reroll it.'
    cut = compare_words(old, new)
    assert ("".join(each.old for each in cut), "".join(each.new for each in cut)) == (old, new)
    assert [each.new for each in cut if each.edited] == ['9", ']
