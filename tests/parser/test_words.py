import pytest

from warlex.parser.words import split_words, word_texts


def spelt(sentence):
    return " ".join(word.text for word in split_words(sentence))


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ('Add 2D3+1" to it.', 'add 2d3 + 1 " to it'),
        ("Re-roll 1-3, at -1", "re roll 1 - 3 , at - 1"),
        ("the Warden’s and the Sentries’ oars", "the warden ’s and the sentries ’s oars"),
        ("KA’RA Kâra", "ka’ra kara"),
        ("gain 1CP (07.02)", "gain 1 cp"),
        ("one unit (excluding BEASTS)", "one unit ( excluding beasts )"),
    ],
)
def test_words(sentence, words):
    assert spelt(sentence) == words


@pytest.mark.parametrize("name", ["Reed  Guard ", "MIRE WARDENS", "D", "Mk II hook", "Kâra", "Bog-oak", ""])
def test_a_name_has_the_words_that_it_would_have_in_a_sentence(name):
    assert " ".join(word_texts(name)) == spelt(name)


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("do:\n- a.\n- b.", "do : ⟨ • a • b ⟩"),
        ("do:\n- a:\n  - b\n  - c\n- d", "do : ⟨ • a : ⟨ • b • c ⟩ • d ⟩"),
        ("do:\n- a:\n- b", "do : ⟨ • a : ⟨ • b ⟩ ⟩"),
        ("do:\na", "do : ⟨ • a ⟩"),
    ],
)
def test_lists_become_markers(sentence, words):
    assert spelt(sentence) == words


def test_each_word_points_at_what_is_written():
    sentence = "Kâra’s Fen-Wardens:\n- Heal D3+1."
    assert all(sentence[word.start : word.end] == word.written for word in split_words(sentence))


def test_a_name_has_the_same_words_with_either_apostrophe():
    assert word_texts("Ka'ra's Oar") == word_texts("KA’RA’S OAR") == ("ka’ra", "’s", "oar")
