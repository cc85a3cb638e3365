import pytest

from warlex.text.nouns import plural, singular


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("mud axe", "mud axes"),
        ("peat knife", "peat knives"),
        ("fen sentry", "fen sentries"),
        ("mire wolf", "mire wolves"),
        ("torch", "torches"),
        ("bog marksman", "bog marksmen"),
        ("hag of the marshes", "hags of the marshes"),
    ],
)
def test_a_name_goes_to_its_plural_and_back(one, many):
    assert (plural(one), singular(many), singular(one)) == (many, one, one)


@pytest.mark.parametrize("name", ["cutlass", "ignis fatuus", "chrysalis"])
def test_a_singular_that_ends_in_s_is_left_alone(name):
    assert singular(name) == name


def test_a_plural_is_not_made_plural_again():
    assert plural("paired claws") == "paired claws"
