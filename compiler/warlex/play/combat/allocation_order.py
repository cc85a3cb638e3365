"""The groups of the target's models, and the order in which they take wounds."""

from functools import cached_property

from warlex.play.dice.volley import Order
from warlex.play.table.edition import Edition
from warlex.play.table.units import Model, Unit


class AllocationGroups:
    """Each CHARACTER model is a group of its own. The others are grouped by their stat line.

    The defender keeps its characters for last, and loses its commonest models first.
    """

    def __init__(self, target: Unit, edition: Edition) -> None:
        self._target = target
        self._edition = edition
        # A model of each group, and the group's size.
        self.groups: list[tuple[Model, int]] = []
        self._characters: list[int] = []
        others: list[int] = []
        for model in target.models:
            size = model.stat_group.count if model.stat_group else 1
            known = model.has_keyword("CHARACTER")
            is_character = known is True or (known is not False and model.part.leader)
            for each in [1] * size if is_character else [size]:
                (self._characters if is_character else others).append(len(self.groups))
                self.groups.append((model, each))
        # Models with the same Wounds and saves are one group in a sequence that has groups.
        if len(others) > 2:
            keys = [_defences(model) for model, _ in self.groups]
            others.sort(key=lambda group: keys.index(keys[group]))
        self._others = tuple(others)
        self.usual: Order = tuple(filter(None, (self._others, tuple(self._characters))))

    @cached_property
    def precise(self) -> Order:
        """The attacker picks the CHARACTER with the most Wounds."""
        if len(self.groups) == 1 or not self._characters:
            return self.usual
        if not self._target.attached and self._edition.get("precision.needs_attached_unit"):
            return self.usual
        picked, *rest = sorted(self._characters, key=lambda group: -_defences(self.groups[group][0])[0])
        if self._edition.get("precision.picks_once"):
            tiers = ((picked,), self._others, tuple(sorted(rest)))
        else:
            tiers = ((picked,), tuple(rest), self._others)
        return tuple(filter(None, tiers))

    def in_order(self, order: Order) -> list[tuple[Model, int]]:
        """With neighbours of one stat line joined."""
        joined: list[tuple[Model, int]] = []
        for model, size in (self.groups[group] for tier in order for group in tier):
            joined.append((model, size + (joined.pop()[1] if joined and joined[-1][0] == model else 0)))
        return joined


def _defences(model: Model) -> tuple[int, object]:
    line = model.stat_group.line if model.stat_group else None
    return (line.wounds or 0, (line.save, line.invulnerable_saves)) if line else (0, None)
