import pytest

from warlex.text.normalise import fold, normalise, slug


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        ("a CHARACTER , add\u00a01", "a CHARACTER, add 1"),
        ("the bearer's unit is within 6” of it", 'the bearer’s unit is within 6" of it'),
        ("the word 'Psychic' here", "the word ‘Psychic’ here"),
        ("on a 2–3, re\u2011roll", "on a 2-3, re-roll"),
        ("Choose:\n\n• one\n  ■ two  ", "Choose:\n- one\n  - two"),
    ],
)
def test_spellings_have_one_normal_form(written, normal):
    assert normalise(written) == normal
    assert normalise(normal) == normal


@pytest.mark.parametrize("opening", [" '", " ('", " ['"])
def test_any_number_of_quotes_is_read_in_one_pass(opening):
    """A search for the closing quote from each opening one would take an hour."""
    line = "a" + f"{opening}a" * 400_000
    assert normalise(line) == line.replace("'", "’")
    assert normalise(line + "'") == line.replace("'", "‘") + "’"


def test_names_fold_across_case_accents_and_apostrophes():
    assert fold("KA’RA WALKER") == fold("Ka'râ  walker")
    assert slug("Ka’ra Walker (Aura)") == "kara-walker-aura"
