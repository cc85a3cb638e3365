"""Lowers keywords.lark."""

from warlex.lower.forest import MisfitError, require
from warlex.lower.prose._shared import conjuncts
from warlex.lower.prose.conditions import all_of, any_of
from warlex.lower.syntax import AllOf, AnyOf, Condition, Keyword
from warlex.parser.known import CORE_KEYWORDS, FACTION_KEYWORDS

_ALLEGIANCES = frozenset({"CHAOS", "IMPERIUM"})
_UNIT_TYPES = CORE_KEYWORDS - _ALLEGIANCES
_UNCLEAR_SLASH = "ambiguous: the slash may separate single keywords or runs of them"
# Capitals mark an unknown keyword, but these are ordinary words in capitals.
_PRONOUNS = frozenset(
    {"NOTHING", "NONE", "NOBODY", "ANYTHING", "ANYONE", "EVERYTHING", "EVERYONE", "SOMETHING", "SOMEONE"}
    | {"ALL", "ANY", "BOTH", "NEITHER", "THEM", "THIS", "THAT", "THESE", "THOSE"}
)


def keyword_of(keyword: str) -> str:
    """A few datasheets put a core keyword in the plural, but it is the same keyword."""
    if keyword in _PRONOUNS:
        raise MisfitError(f"‘{keyword}’ is in capitals, but is not a keyword")
    return keyword[:-1] if keyword.endswith("S") and keyword[:-1] in CORE_KEYWORDS else keyword


def keyword_slot(*keywords: str) -> Condition:
    return any_of(*(Keyword(keyword=keyword) for keyword in keywords))


def keyword_choice(*options: Condition) -> Condition:
    """In "ORKS INFANTRY or MOUNTED", both are ORKS."""
    runs = list(map(conjuncts, options))
    head, *rest = runs[0]
    lone = [at for at, run in enumerate(runs) if at and len(run) == 1 and _name(run[0]) in _UNIT_TYPES]
    if rest and lone and _name(head) not in _UNIT_TYPES:
        shared = _name(head) in FACTION_KEYWORDS | _ALLEGIANCES and len(rest) == 1
        require(shared, "ambiguous: the first keywords may cover every choice")
        return any_of(*(all_of(head, option) if at in lone else option for at, option in enumerate(options)))
    tail = not rest and len(runs[-1]) > 1 and {_name(head), _name(runs[-1][0])} <= _UNIT_TYPES
    require(not tail, "ambiguous: the last keyword may cover every choice")
    return any_of(*options)


def keyword_run(*slots: Condition) -> Condition:
    """A slot is a keyword, or several with slashes. "A B/A C" repeats a keyword, so its slash parts runs."""
    if len(slots) == 1:
        return slots[0]
    runs: list[list[Condition]] = [[]]
    for slot in slots:
        first, *others = _options(slot)
        runs[-1].append(first)
        runs += [[other] for other in others]
    for run in runs[1:]:
        heads_a_run = len(run) > 1 and _name(run[0]) in FACTION_KEYWORDS
        alone = len(runs[0]) == 1 and _name(runs[0][0]) not in FACTION_KEYWORDS
        require(not (heads_a_run and alone), _UNCLEAR_SLASH)
    if len(runs) > 1 and all(len(run) > 1 for run in runs):
        ends = {run[0] for run in runs}, {run[-1] for run in runs}
        require(any(len(end) == 1 for end in ends), _UNCLEAR_SLASH)
        return AnyOf(conditions=tuple(AllOf(conditions=tuple(run)) for run in runs))
    if len(slots) == 2 and _name(slots[0]) in FACTION_KEYWORDS and _is_mixed(slots[1]):
        # A faction's own keyword picks the same units with that faction as without it.
        first, *others = _options(slots[1])
        return keyword_choice(all_of(slots[0], first), *others)
    # "PSYKER/DAEMON" offers two of a sort. A sort and a unit's name are not such a pair.
    require(not any(map(_is_mixed, slots)), _UNCLEAR_SLASH)
    return AllOf(conditions=slots)


def _name(slot: Condition) -> str | None:
    return slot.keyword if isinstance(slot, Keyword) else None


def _options(slot: Condition) -> tuple[Condition, ...]:
    return slot.conditions if isinstance(slot, AnyOf) else (slot,)


def _is_mixed(slot: Condition) -> bool:
    return len({_name(option) in CORE_KEYWORDS for option in _options(slot)}) > 1
