"""Which old price is which new one, between two formats."""

from tests.diff.invented import datasheet, price, rule
from tests.diff.test_doubts import compare
from warlex.model.records import UNSTATED_CONDITION


def limited(points, limit, tier=None, **changes):
    condition = ", ".join(filter(None, (tier, limit)))
    return price(points, description=f"5 models ({limit})", condition=condition, **changes)


def unstated(*points, models=5):
    return tuple(price(each, models, condition=UNSTATED_CONDITION) for each in points)


def test_a_price_keeps_its_condition_when_it_gains_tiers():
    old = limited(100, "Home Guard"), limited(115, "Ally")
    new = (
        price(90, first_unit=1, last_unit=2),
        limited(105, "Ally", first_unit=1, last_unit=2),
        price(100, condition="3rd+ unit", first_unit=3),
        limited(115, "Ally", "3rd+ unit", first_unit=3),
    )
    (summary,), _ = compare([datasheet(prices=old)], [datasheet(prices=new)])
    assert "(5 models) 100 -> 90" in summary
    assert "(5 models (Ally)) 115 -> 105" in summary


def test_a_new_least_size_is_reported_even_at_the_price_of_the_next():
    old, new = datasheet(), datasheet(prices=(price(90, 4), price(90)))
    sizes = [
        rule(None, text, sheet, "composition")
        for text, sheet in (("- 5 Sentries", old), ("- 4-5 Sentries", new))
    ]
    assert "Sentries: gains a price of 90 points (4 models)." in compare([old, sizes[0]], [new, sizes[1]])[0]
    assert compare([old], [new])[0] == []


def test_prices_of_one_size_are_told_apart_by_the_side_that_describes_them():
    old = datasheet(
        prices=(price(60, description="2 Sentries and 3 Hounds"), price(90, description="5 Sentries"))
    )
    near, far = datasheet(prices=unstated(90, 65)), datasheet(prices=unstated(90, 95))
    assert compare([old], [near])[0] == ["Sentries: points (2 Sentries and 3 Hounds) 60 -> 65."]
    assert compare([near], [old])[0] == ["Sentries: points (2 Sentries and 3 Hounds) 65 -> 60."]
    assert "60 or 90 -> 90 or 95" in compare([old], [far])[0][0]


def test_a_rival_price_that_is_the_general_datasheets_says_so():
    old = datasheet(id="iron-host/ash-wing/sentries", subfaction="Ash Wing", prices=(price(100),))
    new = old.model_copy(update={"prices": unstated(90, 95)})
    assert compare([datasheet(), old], [datasheet(), new])[0] == [
        "Sentries: points (5 models) 100 -> 90 or 95 "
        "(the source lists both; 90 is the price of the general datasheet of this name)."
    ]
