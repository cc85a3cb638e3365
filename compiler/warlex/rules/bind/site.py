"""A clause whose words are bound, and the scopes that are open when it comes."""

from dataclasses import dataclass

from warlex.lower.syntax import Clause
from warlex.model import ir
from warlex.model.ir.scopes import Effect, is_standing
from warlex.model.refusal import RefusalError
from warlex.rules.bind.frames import Frame, Item
from warlex.rules.bind.mentions import YOU

_AGAIN = ir.Manner(manner="again")


@dataclass
class Site:
    clause: Clause
    # The clause before it, if there is one.
    previous: Clause | None
    # Its own scopes, outermost first, and its effects.
    scopes: list[ir.Scope]
    effects: list[Effect]
    open: list[Frame]
    # Depths, counted in `open`: of the list or block that it is in, and of the deepest thing it refers to.
    base: int
    min_depth: int
    sentence: int
    starts_item: bool
    starts_paragraph: bool
    in_stratagem: bool

    @property
    def top(self) -> int:
        return len(self.open) - 1

    @property
    def refers_back(self) -> bool:
        """Whether it speaks of something that only an open scope has."""
        return self.min_depth > self.base

    def deepest(self, *kinds: type[ir.Scope], above: int | None = None) -> int | None:
        depths = range((above or len(self.open)) - 1, self.base, -1)
        return next((depth for depth in depths if isinstance(self.open[depth].scope, kinds)), None)

    @property
    def opener(self) -> ir.Scope | None:
        return self.scopes[0] if self.clause.openers or (self.scopes and not self.clause.closers) else None

    @property
    def setting(self) -> ir.Scope | None:
        """The first opening scope that says more than "if"."""
        written = self.scopes[: len(self.clause.openers)]
        return next((scope for scope in written if not isinstance(scope, ir.If | ir.ByDefault)), None)

    @property
    def has_duration(self) -> bool:
        return any(isinstance(scope, ir.Until) for scope in self.scopes)

    @property
    def stands(self) -> bool:
        """Whether it states something that stays in force, with no end of its own."""
        setting = self.setting
        if self.has_duration and not isinstance(setting, ir.When | ir.OnAttack | ir.While | ir.Limited):
            return False
        if isinstance(setting, ir.When):
            return not is_one_off(setting)
        if setting is not None:
            return isinstance(setting, ir.OnAttack | ir.While | ir.Limited)
        if any(map(_sets_wounds, self.effects)):
            return False
        inner = self.scopes[len(self.clause.openers) + len(self.clause.closers) :]
        return bool(self.effects or inner) and all(map(is_standing, (*inner, *self.effects)))

    @property
    def only_permits_or_forbids(self) -> bool:
        return bool(self.effects) and all(isinstance(effect, ir.Act | ir.LimitAct) for effect in self.effects)

    def ambiguous(self, doubt: str) -> RefusalError:
        return RefusalError("ambiguous_scope", f"ambiguous: {doubt}", self.clause.span)

    def may_be_covered_by(self, scope: str) -> RefusalError:
        return self.ambiguous(f"the {scope} before it may or may not cover it")


def is_one_off(scope: ir.When) -> bool:
    """ "At the end of the phase" and "when resolving those attacks" follow on from what came before."""
    trigger = scope.triggers[0]
    return any(timing.which in ("current", "next") for timing in trigger.timings) or any(
        (event.moment in ("after", "during") or is_a_return(event))
        and not isinstance(event.subject, ir.Selector)
        for event in trigger.events
    )


def is_a_return(event: ir.Event) -> bool:
    action = event.action
    return isinstance(action, ir.Action) and action.verb == "be_set_up" and _AGAIN in action.details


def _sets_wounds(effect: Effect) -> bool:
    """A model is given its wounds once, as it is set up."""
    return isinstance(effect, ir.ModifyCharacteristic) and effect.characteristic == "wounds_remaining"


def forbids(item: Item | None) -> bool:
    return isinstance(item, ir.Act) and item.modality == "cannot"


def cancels_a_step(item: Item | None) -> bool:
    """Whether it is an order not to do something: "do not remove it", "do not make an Advance roll"."""
    return isinstance(item, ir.Act) and forbids(item) and item.subject == YOU
