"""The declaring rules: the ways in which a text shows that a phrase is a term, and of which sort."""

import re
from collections.abc import Callable

from warlex.parser.terms.candidates import COPULAS, OWNERS, Candidate
from warlex.parser.terms.core import CORE_TERMS, in_core_words
from warlex.parser.terms.term import Sort

_IS = f"(?:{'|'.join(sorted(COPULAS))})"
_OWNER = f"(?:{'|'.join(sorted(OWNERS))})"
_COUNTER = re.compile(r"(?:tokens?|dice|points?|tally)\b")
_MARKER = re.compile(r"markers?\b")
_COPULA = re.compile(rf" {_IS}(?: also| now)?$")
_CONDITIONAL_CLAUSE = re.compile(r"[.:,(] (?:and |but )?(?:if|unless|when|after|each time) [^.:,(]*$")
_CLAUSE_END = re.compile(r"[.:,;(]|(?:until|and|or|while|for|as)\b")
_DESIGNATION = re.compile(rf" {_IS} (?:(?:\w+ ){{1,3}}’s|your|its)(?: new)?$")
_PLACE = re.compile(rf" (?:within|on) (?:your army )?{_OWNER}$")
_OFFER = re.compile(r" of the(?: following)?$")
_BELOW = re.compile(r"(?:abilities )?(?:listed |shown )?below\b")
_PICK = re.compile(r" (?:select|activate)(?: up to)? (?:one|two|three)(?: of the other)?$")
_ACTION = re.compile(r" (?:can|(?:make|makes|perform|performs) (?:a|an|one))$")
_LINE_START = re.compile(r"[.:|-]$")
_HEADING_END = re.compile(r"[.:(\[]")


def counted(found: Candidate) -> bool:
    """You gain 1 Cinder token."""
    return _is_named_before(_COUNTER, found)


def marker(found: Candidate) -> bool:
    """Place one Ember marker."""
    return _is_named_before(_MARKER, found)


def given_state(found: Candidate) -> bool:
    """That unit is scorched. While a unit is scorched, it cannot shoot.

    "If that unit is scorched" only asks, so it declares nothing.
    """
    return bool(
        _COPULA.search(found.before)
        and _CLAUSE_END.match(found.after)
        and not _CONDITIONAL_CLAUSE.search(found.before)
        and not (found.capitalised and in_core_words(found.words))
    )


def designation(found: Candidate) -> bool:
    """That unit becomes your Ember target. Select one unit to be this model’s quarry."""
    return bool(_DESIGNATION.search(found.before)) and not in_core_words(found.words)


def named_range(found: Candidate) -> bool:
    """That unit is within Furnace Range."""
    return found.capitalised and found.words[-1] == "range" and not in_core_words(found.words)


def named_area(found: Candidate) -> bool:
    """That unit is within your army’s Pall of Smoke."""
    return bool(_PLACE.search(found.before)) and not in_core_words(found.words)


def offered_set(found: Candidate) -> bool:
    """Select one of the Hymns listed below. Select one of the following Hymns."""
    offer = _OFFER.search(found.before) if found.capitalised else None
    return bool(offer and (offer[0].endswith("following") or _BELOW.match(found.after)))


def picked_from(found: Candidate) -> bool:
    """You can activate up to two Hymns. Select one Hymn."""
    is_whole = not in_core_words(found.words) and not found.after.startswith(("unit", "model", "weapon"))
    return found.capitalised and is_whole and bool(_PICK.search(found.before))


def named_action(found: Candidate) -> bool:
    """This unit can Stoke the Furnace. It can make a Cinder Pact."""
    is_whole = not in_core_words(found.words) and not found.after.startswith(("move ", "roll ", "test "))
    return found.capitalised and is_whole and bool(_ACTION.search(found.before))


def named_choice(found: Candidate) -> bool:
    """You can choose to risk it. If you chose to risk it, add 1 to the Hit roll."""
    return found.before.endswith(" can choose to") and not found.capitalised


def heading(found: Candidate) -> bool:
    """Hymn of Ash: Add 1 to the Hit roll."""
    stands_alone = _LINE_START.search(found.before) and _HEADING_END.match(found.after)
    return (
        found.capitalised and bool(stands_alone) and (len(found.words) > 1 or not in_core_words(found.words))
    )


def capitals(found: Candidate) -> bool:
    """Re-roll the result of Rite of Cinders.

    The core rules capitalise their own words too, and any sentence its first.
    """
    is_first_word = len(found.words) == 1 and _LINE_START.search(found.before)
    return found.capitalised and not is_first_word and not in_core_words(found.words)


def possession(found: Candidate) -> bool:
    """Each time this model attacks with its gaping jaws."""
    return not found.capitalised and found.before.rpartition(" ")[2] in OWNERS


def _is_named_before(noun: re.Pattern[str], found: Candidate) -> bool:
    following = noun.match(found.after) if found.capitalised else None
    if following is None or (len(found.words) == 1 and _LINE_START.search(found.before)):
        return False
    return (*found.words, following[0]) not in CORE_TERMS


# Where several fire for one name, the earliest here gives its sort.
DECLARING_RULES: tuple[tuple[Callable[[Candidate], bool], Sort | None], ...] = (
    (counted, "resource"),
    (named_range, "range"),
    (offered_set, "option_set"),
    (designation, "state"),
    (given_state, "state"),
    (named_area, "area"),
    (picked_from, "option_set"),
    (named_action, "verb"),
    (named_choice, "verb"),
    (marker, None),
    (heading, None),
    (capitals, None),
    (possession, None),
)
