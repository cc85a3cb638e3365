"""Lowers leaders.lark."""

from typing import Literal

from warlex.lower.equipment.names import canonical_model
from warlex.lower.equipment.options import Modal
from warlex.lower.forest import amend
from warlex.model.ir.equipment.filters import ModelFilter
from warlex.model.ir.equipment.leaders import (
    Attachment,
    AttachmentNeeds,
    CoLeader,
    LeaderLimit,
    LeaderSlots,
    LeadersSeparate,
    Leads,
    LosesKeyword,
    LostIfUnattached,
    Merger,
    MergesInto,
)
from warlex.model.ir.equipment.wargear import Carries


def leads(*units: str) -> Leads:
    return Leads(units=tuple(canonical_model(unit, many=False) for unit in units))


def attachment(
    modal: Modal, to: ModelFilter | None, despite: CoLeader, limit: LeaderLimit | None
) -> Attachment:
    return Attachment(despite=despite, to=to, compulsory=modal == "must", limit=limit)


def unattached_only(attached: Attachment) -> Attachment:
    return amend(attached, only_if_unattached=True)


def co_leader(number: Literal["one", "any"], other: bool | None, leaders: ModelFilter) -> CoLeader:
    return CoLeader(leaders=leaders, count=1 if number == "one" else None, other=bool(other))


def any_leader(excluding: ModelFilter | None) -> ModelFilter:
    return ModelFilter(excluding=excluding)


def named_co_leader(leader: ModelFilter) -> CoLeader:
    return CoLeader(leaders=leader)


def leader_limit(most: int, leaders: ModelFilter | None = None) -> LeaderLimit:
    return LeaderLimit(most=most, leaders=leaders)


def leader_limit_below(number: int, leaders: ModelFilter) -> LeaderLimit:
    return LeaderLimit(most=number, leaders=leaders, exclusive=True)


def attachment_needs(to: ModelFilter, carries: Carries) -> AttachmentNeeds:
    return AttachmentNeeds(to=to, carries=carries)


def leader_slots(most: int, limit: LeaderLimit | None) -> LeaderSlots:
    return LeaderSlots(most=most, limit=limit)


def leaders_separate() -> LeadersSeparate:
    return LeadersSeparate()


def lost_if_unattached(
    to: ModelFilter | None, during: Literal["first_battle_round"] | None
) -> LostIfUnattached:
    return LostIfUnattached(to=to, during=during)


def loses_keyword(attached_to: ModelFilter, keyword: str) -> LosesKeyword:
    return LosesKeyword(keyword=keyword, attached_to=attached_to)


def merger(to: ModelFilter, limit: LeaderLimit | None) -> Merger:
    return Merger(to=to, limit=limit)


def merges_into() -> MergesInto:
    return MergesInto()
