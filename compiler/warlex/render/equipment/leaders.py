"""English for leader text."""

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
from warlex.render.english import english
from warlex.render.equipment.filters import such
from warlex.render.equipment.wargear import bulleted


def _a_unit(unit: ModelFilter | None) -> str:
    return f"a {such(unit, 'unit')}" if unit else "a unit it can lead"


def _within(limit: LeaderLimit | None) -> str:
    return f" ({english(limit)})" if limit else ""


@english.register
def _leads(leads: Leads) -> str:
    return bulleted("this model can be attached to the following units", list(leads.units))


@english.register
def _co_leader(present: CoLeader) -> str:
    noun = f"{'' if present.leaders.any_of else 'Leader '}unit{'' if present.count else 's'}"
    return (
        f"{'one' if present.count else 'one or more'}{' other' * present.other} {such(present.leaders, noun)}"
    )


@english.register
def _leader_limit(limit: LeaderLimit) -> str:
    if not limit.leaders:
        return f"you cannot attach more than {limit.most} of the same Leader to the same unit"
    leaders = such(limit.leaders, "unit" if limit.most == 1 else "units")
    return (
        f"a unit cannot have {'' if limit.exclusive else 'more than '}{limit.most} {leaders} attached to it"
    )


@english.register
def _attachment(rule: Attachment) -> str:
    return (
        f"{'if this model is not already attached to a unit, ' * rule.only_if_unattached}"
        f"you {'must' if rule.compulsory else 'can'} attach this model to {_a_unit(rule.to)}, even if "
        f"{english(rule.despite)} {'has' if rule.despite.count else 'have'} already been attached to it"
        f"{_within(rule.limit)}"
    )


@english.register
def _attachment_needs(rule: AttachmentNeeds) -> str:
    return f"this model cannot be attached to {_a_unit(rule.to)} unless it is {english(rule.carries)}"


@english.register
def _leader_slots(slots: LeaderSlots) -> str:
    phrase = f"this unit can have up to {slots.most} Leader units attached to it"
    if not slots.limit:
        return phrase
    return (
        f"{phrase}, provided no more than {slots.limit.most} of those units is {_a_unit(slots.limit.leaders)}"
    )


@english.register
def _leaders_separate(_: LeadersSeparate) -> str:
    return (
        "in such cases, if that Bodyguard unit is destroyed, the Leader units attached to it become separate "
        "units with their original Starting Strengths"
    )


@english.register
def _lost_if_unattached(rule: LostIfUnattached) -> str:
    return (
        f"if you cannot attach this model to {_a_unit(rule.to)}, it cannot be deployed and counts as having "
        f"been destroyed{' during the first battle round' if rule.during else ''}"
    )


@english.register
def _loses_keyword(rule: LosesKeyword) -> str:
    return f"while attached to {_a_unit(rule.attached_to)}, this model loses the {rule.keyword} keyword"


@english.register
def _merger(rule: Merger) -> str:
    return (
        "at the start of the Declare Battle Formations step, if this unit is not an Attached unit, "
        f"this unit can join one friendly {such(rule.to, 'unit')}{_within(rule.limit)}"
    )


@english.register
def _merges_into(_: MergesInto) -> str:
    return (
        "if it does, until the end of the battle, its models count as part of that Bodyguard unit, "
        "and that unit’s Starting Strength is increased accordingly"
    )
