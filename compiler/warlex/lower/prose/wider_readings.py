"""Lowers wider_readings.lark."""

from typing import Any

from warlex.lower.forest import require
from warlex.lower.prose.conditions import any_of
from warlex.lower.prose.descriptions import gap, gap_within, has_been_targeted, was_so
from warlex.lower.prose.things import possessed
from warlex.model.ir import AllOf, AnyOf, Keyword, Role, Timing, Trigger, Within
from warlex.parser.known import CORE_KEYWORDS, KNOWN

_FACTIONS = KNOWN.keywords - CORE_KEYWORDS


def was_within(subject: Any, reach: Within, at: Trigger | None) -> Any:
    return gap(subject, was_so(gap_within(reach), at), None)


def was_targeted_by_either(owner: Any, *parts: Any) -> Any:
    *deeds, during = parts
    return any_of(*(has_been_targeted(None, possessed(owner, deed), during) for deed in deeds))


def has_been_selected(negative: bool | None, selector: Any, during: Timing) -> Any:
    require(selector == Role(role="this_ability"), "that selects no target")
    return has_been_targeted(negative, selector, during)


def parted_runs(first: str, *run: str) -> AnyOf:
    require(run[0] in _FACTIONS and first not in _FACTIONS, "that slash parts keywords")
    together = AllOf(conditions=tuple(Keyword(keyword=keyword) for keyword in run))
    return AnyOf(conditions=(Keyword(keyword=first), together))
