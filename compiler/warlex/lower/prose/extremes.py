"""Lowers extremes.lark."""

from warlex.lower.forest import amend, require
from warlex.lower.prose.conditions import negated
from warlex.lower.syntax import Amount, Characteristic, Compare, Condition, Exists, Phrase
from warlex.model.ir.vocabulary import LOWER_IS_BETTER, CharacteristicName, Comparison

# For each extreme and comparison with it: whether some thing must pass a test, or none, and that test.
_TESTS: dict[tuple[Comparison, Comparison], tuple[bool, Comparison]] = {
    ("at_least", "less_than"): (True, "greater_than"),
    ("at_least", "at_most"): (True, "at_least"),
    ("at_least", "greater_than"): (False, "at_least"),
    ("at_least", "at_least"): (False, "greater_than"),
    ("at_most", "greater_than"): (True, "less_than"),
    ("at_most", "at_least"): (True, "at_most"),
    ("at_most", "less_than"): (False, "at_most"),
    ("at_most", "at_most"): (False, "less_than"),
}


def against_the_extreme(
    value: Amount, comparison: Comparison, extreme: Comparison, name: CharacteristicName, things: Phrase
) -> Condition:
    """To be less than the highest of them is to be less than one of them."""
    require(things.plural and things.bare, "the highest or lowest must be of several things")
    require(name not in LOWER_IS_BETTER, "ambiguous: ‘highest’ may mean the best value or the largest")
    require((extreme, comparison) in _TESTS, "that comparison with the highest or lowest is not supported")
    some, test = _TESTS[extreme, comparison]
    passes = Compare(left=Characteristic(characteristic=name), comparison=test, right=value)
    found = Exists(things=amend(things, quantifier="some", bare=False, filters=(*things.filters, passes)))
    return found if some else negated(found)
