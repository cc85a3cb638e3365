"""The states that a player can give a unit, and warnings about those that nothing asks about."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import get_args

from warlex.model import ir
from warlex.modifiers import Fact, RuleModifiers
from warlex.modifiers.conditions import atoms
from warlex.modifiers.facts import StateFact
from warlex.store import Datasheet, Rule
from warlex.text.normalise import fold

# The player's word that some rule lifts a ban on shooting.
ALLOWED_TO_SHOOT = "allowed to shoot"

# What follows from each state, so that the player need give only one.
_IMPLIED = {
    "below half strength": ("below starting strength", "not at starting strength", "not at half strength"),
    "at half strength": ("below starting strength", "not at starting strength", "not below half strength"),
    "below starting strength": ("not at starting strength",),
    "at starting strength": (
        "not below starting strength",
        "not below half strength",
        "not at half strength",
    ),
    "stationary": ("not advanced", "not fell back", "not moved", "not disembarked", "not set up"),
    "advanced": ("not stationary",),
    "fell back": ("not stationary",),
    "moved": ("not stationary",),
    "set up from reserves": ("set up",),
    "overwatch": ("fire overwatch",),
    "fire overwatch": ("overwatch",),
    "on own objective": ("on objective",),
    "on enemy objective": ("on objective",),
    "not on objective": ("not on own objective", "not on enemy objective"),
}

# These need no rule to name them. The last are the keywords that the core rules ask about.
_GENERAL = frozenset(
    [
        *map(fold, get_args(StateFact)),
        *(state.removeprefix("not ") for state in _IMPLIED),
        *(f"round {number}" for number in range(1, 6)),
        *("barely moved", "own turn", "opponents turn", "test passed", "ordered", "leading", "invulnerable"),
        *("elevated", "obscured", "seen", "fully visible", "in terrain", "embarked", ALLOWED_TO_SHOOT),
        *("aircraft", "character", "monster", "towering", "vehicle"),
    ]
)
# How each fact's value is given as a state.
_AS_STATE = {
    "state": "{}",
    "ability": "{}",
    "keyword": "{}",
    "model_keyword": "{}",
    "near": "{}",
    "moved": "made {} move",
    "disembarked": "disembarked from {}",
    "set_up": "set up from {}",
    "in_area": "in {}",
    "on_objective": "on {} objective",
    "army_faction": "army faction {}",
}


def with_implied(states: Iterable[str]) -> frozenset[str]:
    given = set(map(fold, states))
    return frozenset(given.union(*(_IMPLIED.get(state, ()) for state in given)))


def state_warnings(
    given: Sequence[str], asked: Callable[[], set[str]], sheets: Sequence[Datasheet]
) -> Iterator[str]:
    """`asked` gives the states of the rules in play. The factions of `sheets` are searched for any other."""
    held = with_implied(given)
    for state in sorted(each for each in held if f"not {each}" in held):
        yield f"the states that are given make a unit both ‘{state}’ and ‘not {state}’; the first is taken"
    particular = [each for each in given if fold(each).removeprefix("not ") not in _GENERAL]
    in_play = asked() if particular else set()
    for state in particular:
        if (key := fold(state).removeprefix("not ")) in in_play:
            continue
        factions = dict.fromkeys(sheet.faction for sheet in sheets)
        rules = (rule for each in factions for rule in each.rules_of("army_rule", "detachment_rule"))
        known = _GENERAL.union(in_play, *map(states_of, rules))
        if key in known:
            yield f"no rule in play asks about the state ‘{state}’; its rule may need --use or --detachment"
        else:
            nearest = get_close_matches(key, sorted(known), 3) or get_close_matches(key, sorted(known), 1, 0)
            yield f"unknown state ‘{state}’; the nearest known: {', '.join(nearest)}"


def states_of(rule: Rule) -> set[str]:
    """The names that a rule asks about or gives."""
    names = (node.name for node in ir.walk(rule.ir) if isinstance(node, ir.Called | ir.Named))
    keywords = (node.keyword for node in ir.walk(rule.ir) if isinstance(node, ir.Keyword))
    return {*map(fold, (*names, *keywords)), *states_in(rule.flattened)}


def states_in(flat: RuleModifiers) -> set[str]:
    rows = [*flat.modifiers, *(each.row for each in flat.omissions if each.row)]
    facts = (atom for row in rows for atom in atoms(row.when) if isinstance(atom, Fact))
    return {fold(_AS_STATE[each.fact].format(each.value)) for each in facts if each.fact in _AS_STATE}
