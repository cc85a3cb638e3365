"""English for what an army can include."""

from warlex.model.ir.armies import (
    ActiveFor,
    ByBattleSize,
    ExclusiveTag,
    OneChapter,
    PointsLimit,
    SelectionLimit,
)
from warlex.render.english import english
from warlex.render.things import enclosed, spelt, titled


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
