"""What the datasheets cannot tell about an attack."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from warlex.model.compiled import CompiledText
from warlex.store import Datasheet, Detachment, Rule


class HasCompiledText(Protocol):
    """What `parse_rule` gives."""

    @property
    def compiled(self) -> CompiledText: ...


class SettlesConditions(Protocol):
    """An army list."""

    def settled(self, rule: Rule) -> CompiledText | None:
        """The rule with its conditions on the army made true or false, or None if it has none."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Situation:
    """The state of the table. Each `target_` field is the target's counterpart of the attacker's."""

    cover: bool = False
    half_range: bool = False
    # Inches between the two units.
    distance: float | None = None
    stationary: bool = False
    charged: bool = False
    # The target is not visible, and is shot at with Indirect Fire.
    indirect: bool = False
    # The size of the unit without its leaders; None for the smallest that its datasheet allows.
    models: int | None = None
    target_models: int | None = None
    # What is left to the attacking model, and to the target's first model; None for all its Wounds.
    wounds_left: int | None = None
    target_wounds_left: int | None = None
    leaders: Sequence[Datasheet | str] = ()
    target_leaders: Sequence[Datasheet | str] = ()
    # Such as "afflicted" or "below half-strength". "not afflicted" denies one; any other is unknown.
    states: Sequence[str] = ()
    target_states: Sequence[str] = ()
    # The rules that each player uses. "Rule=option" picks one of a rule's options, by name or number.
    use: Sequence[Rule | str] = ()
    target_use: Sequence[Rule | str] = ()
    # Each army's detachments. They put in force their own rules and the army's, but for any choice in them.
    detachments: Sequence[Detachment | str] = ()
    target_detachments: Sequence[Detachment | str] = ()
    # The attacker's army, which `warlex.army.army_situation` sets.
    army: SettlesConditions | None = None
    # Any further rules that the unit has, such as parse_rule("This unit's attacks have +1 to hit rolls.").
    extra_rules: Sequence[HasCompiledText] = ()
    target_extra_rules: Sequence[HasCompiledText] = ()
    # The rules whose unknown conditions the player vouches for.
    assume: Sequence[Rule | str] = ()
