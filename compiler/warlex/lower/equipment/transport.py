"""Lowers transport.lark."""

from typing import Literal

from warlex.lower.equipment.names import canonical_model
from warlex.lower.forest import amend, require
from warlex.model.ir.equipment.filters import KeywordSet, ModelFilter
from warlex.model.ir.equipment.transport import (
    Berths,
    Bulk,
    CannotEmbark,
    CannotTransport,
    Capacity,
    SpaceByWounds,
    SplitEmbarks,
    SplitsEvenly,
    SplitUnit,
)
from warlex.model.ir.equipment.wargear import Carries


def capacity(role: Literal["main", "instead"], all_berths: tuple[Berths, ...]) -> Capacity:
    return Capacity(berths=all_berths, role=role)


def either_capacity(main: Berths, other: Berths) -> tuple[Capacity, ...]:
    return capacity("main", (main,)), capacity("instead", (other,))


def capacity_with(carries: Carries, all_berths: tuple[Berths, ...]) -> Capacity:
    return Capacity(berths=all_berths, carries=carries)


def extra_capacity(extra: Berths, leaves: Berths | None) -> Capacity:
    return Capacity(berths=(extra,), role="also", leaves=leaves)


def berths(of: Literal["models", "units"], count: int, passengers: ModelFilter) -> Berths:
    return Berths(count=count, passengers=passengers, of=of)


def listed_kinds(*units: KeywordSet) -> ModelFilter:
    return ModelFilter(any_of=units)


def extra_berths(extra: Berths, space: int | SpaceByWounds | None) -> Berths:
    return amend(extra, space=space)


def one_of_kinds(*kinds: KeywordSet) -> Berths:
    return Berths(count=1, passengers=ModelFilter(any_of=kinds))


def space_by_wounds(example: int | None) -> SpaceByWounds:
    return SpaceByWounds(example=example)


def wounds_example(*parts: str | int) -> str | int:
    require(parts[-1] == parts[-2], "the example contradicts the rule")
    return parts[-1]


def bulk(groups: tuple[ModelFilter, ...], space: int) -> tuple[Bulk, ...]:
    return tuple(Bulk(passengers=group, space=space) for group in groups)


def all_bulks(*clauses: tuple[Bulk, ...]) -> tuple[Bulk, ...]:
    return tuple(each for clause in clauses for each in clause)


def own_bulk(name: str, space: int) -> Bulk:
    named = KeywordSet(keywords=(canonical_model(name, many=False),))
    return Bulk(passengers=ModelFilter(any_of=(named,)), space=space, anywhere=True)


def cannot_transport(groups: tuple[ModelFilter, ...]) -> tuple[CannotTransport, ...]:
    return tuple(CannotTransport(passengers=group) for group in groups)


def only_transports(passengers: ModelFilter) -> CannotTransport:
    return CannotTransport(passengers=ModelFilter(excluding=passengers))


def cannot_embark(transport: ModelFilter) -> CannotEmbark:
    return CannotEmbark(transport=transport)


def split_unit(unit: ModelFilter, unsplit: bool | None) -> SplitUnit:
    return SplitUnit(unit=unit, only_if_unsplit=bool(unsplit))


def splits_evenly(into: int, undivided: str | None) -> SplitsEvenly:
    return SplitsEvenly(into=into, undivided=undivided)


def split_embarks() -> SplitEmbarks:
    return SplitEmbarks()
