"""English for what an army can include."""

from warlex.model.ir import Selector
from warlex.model.ir.armies import (
    ActiveFor,
    AddPoints,
    ByBattleSize,
    ChapterKeyword,
    DetachmentBan,
    ExclusiveTag,
    Exempt,
    FactionBan,
    LostIfEmpty,
    OneChapter,
    PointsLimit,
    RaiseLimit,
    RangeLimit,
    SelectionLimit,
    SingleChapter,
    SkipStep,
    Unique,
    UnitLimit,
    UseMajority,
)
from warlex.model.ir.army_conditions import (
    FromBook,
    FromChapter,
    Mixed,
    PricedUnder,
    SameDatasheet,
    UsesDetachment,
)
from warlex.model.ir.descriptions import Thing
from warlex.render.english import english, predicate
from warlex.render.things import amount_text, enclosed, is_plural, nominal, owning, spelt, titled

_Origin = FromBook | FromChapter | PricedUnder | SameDatasheet


@english.register
def _by_battle_size(node: ByBattleSize) -> str:
    return "\n".join(f"- {titled(spelt(size))}: up to {getattr(node, size)}" for size in node.DEFAULTS)


@english.register
def _exclusive_tag(node: ExclusiveTag) -> str:
    return f"this detachment has the {node.tag} tag and cannot be taken with another {node.tag} detachment"


@english.register
def _one_chapter(node: OneChapter) -> str:
    barred = f"any {node.among} units drawn from any other Chapter"
    return f"your army can include {node.chapter} units, but it cannot include {barred}"


@english.register
def _points_limit(node: PointsLimit) -> str:
    cost = f"the combined points cost of {enclosed(node.units)}"
    if isinstance(node.points, int):
        return f"{cost} cannot exceed {node.points} points"
    return f"{cost} depends on the battle size:\n{english(node.points)}"


@english.register
def _selection_limit(node: SelectionLimit) -> str:
    return f"the maximum number you can select depends on the battle size:\n{english(node.most)}"


@english.register
def _active_for(node: ActiveFor) -> str:
    return f"this option is active for {enclosed(node.subject)}"


@english.register
def _chapter_keyword(node: ChapterKeyword) -> str:
    second = f"if an {node.among} unit has a second Faction keyword on its datasheet"
    return f"{second}, that Faction keyword is the name of that unit’s Chapter"


@english.register
def _single_chapter(_: SingleChapter) -> str:
    return "you cannot include units from more than one Chapter in your army"


@english.register
def _faction_ban(node: FactionBan) -> str:
    return f"you cannot select {node.keyword} as your Army Faction"


@english.register
def _detachment_ban(node: DetachmentBan) -> str:
    return f"you cannot use the {titled(node.name)} Detachment"


@english.register
def _skip_step(node: SkipStep) -> str:
    return f"ignore the {titled(spelt(node.step))} step"


def _counted(things: Thing) -> str:
    return nominal(things, plural=True) if isinstance(things, Selector) else f"of {enclosed(things)}"


@english.register
def _unit_limit(node: UnitLimit) -> str:
    most = f"the maximum number of {_counted(node.units)} your army can include"
    if isinstance(node.most, ByBattleSize):
        return f"{most} depends on the battle size:\n{english(node.most)}"
    return f"{most} is {amount_text(node.most)}"


@english.register
def _raise_limit(node: RaiseLimit) -> str:
    return f"increase the maximum number of {_counted(node.units)} your army can include by {node.amount}"


@english.register
def _exempt(node: Exempt) -> str:
    if node.measure == "points":
        limit = f"the combined points limit for {enclosed(node.limit_on)}"
        return f"{owning(node.subject)} points cost does not count towards {limit}"
    verb = "do" if is_plural(node.subject) else "does"
    issued = isinstance(node.limit_on, Selector) and node.limit_on.noun == "order"
    counted = f"the number of {_counted(node.limit_on)}" + ("" if issued else " your army can include")
    return f"{enclosed(node.subject)} {verb} not count towards {counted}"


@english.register
def _range_limit(node: RangeLimit) -> str:
    return f'{titled(node.name)} cannot be greater than {node.most}"'


@english.register
def _lost_if_empty(node: LostIfEmpty) -> str:
    return (
        f"each of {enclosed(node.transports)} must start the battle with one or more units embarked within "
        "it, or it cannot be deployed for that battle and will count as having been destroyed during the "
        "first battle round"
    )


@english.register
def _use_majority(node: UseMajority) -> str:
    name = titled(spelt(node.characteristic))
    return (
        f"use the {name} characteristic of the majority of the models in {enclosed(node.unit)} "
        "when determining what roll is required for that attack to successfully wound"
    ) + (f" (or the {node.ties} in a tie)" if node.ties else "")


@english.register
def _uses_detachment(node: UsesDetachment) -> str:
    if node.name:
        return f"you are using the {titled(node.name)} Detachment"
    return f"you are using {'one of the Detachments from this book' if node.same_book else 'this Detachment'}"


@english.register(FromBook)
@english.register(FromChapter)
@english.register(PricedUnder)
@english.register(SameDatasheet)
def _origin(node: _Origin) -> str:
    if isinstance(node, SameDatasheet):
        return "from the same datasheet"
    if isinstance(node, FromBook):
        return f"from Codex: {titled(node.book)}"
    if isinstance(node, FromChapter):
        return f"drawn from the {node.chapter} Chapter"
    return f"priced under {'/'.join(node.factions)}"


@predicate.register(FromBook)
@predicate.register(FromChapter)
@predicate.register(PricedUnder)
@predicate.register(SameDatasheet)
def _has_origin(node: _Origin, plural: bool, negative: bool = False) -> str:
    return f"{'are' if plural else 'is'}{' not' * negative} {english(node)}"


@predicate.register
def _is_mixed(node: Mixed, plural: bool, negative: bool = False) -> str:
    differing = f"models with different {titled(spelt(node.characteristic))} characteristics"
    text = f"contain{'' if plural else 's'} {differing}"
    return f"not {{{text}}}" if negative else text


@english.register
def _mixed(node: Mixed) -> str:
    return predicate(node, False)


@english.register
def _add_points(node: AddPoints) -> str:
    return f"increase the points cost of {enclosed(node.subject)} by the amount shown"


@english.register
def _unique(node: Unique) -> str:
    return f"{enclosed(node.things)} must be unique"
