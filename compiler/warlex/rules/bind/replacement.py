"""Finds the effects that an "instead" replaces."""

from typing import Any

from warlex.lower.syntax import Usually
from warlex.model.ir import (
    Act,
    Action,
    Grant,
    Holds,
    If,
    Instead,
    ModifyCharacteristic,
    OnAttack,
    OnResult,
    Roll,
    RollDice,
    walk,
)
from warlex.model.ir.scopes import is_standing
from warlex.model.refusal import RefusalError
from warlex.rules.bind.frames import Frame
from warlex.rules.bind.placement import Site


def replaced(site: Site, scopes: list[Any]) -> tuple[int, list[Any]] | None:
    """The depth of the effects that are replaced, and those effects; None if it is the core rules' outcome.

    `scopes` are the clause's own, less its conditions.
    """
    if any(isinstance(scope, OnResult) for scope in scopes):
        if isinstance(site.open[-1].scope, RollDice) and not site.open[-1].body:
            return None
        raise RefusalError("ambiguous_scope", "ambiguous: a result that replaces another")
    if site.clause.items:
        last = site.open[site.base].body[-1:]
        return (site.base, last) if last and isinstance(getattr(last[0], "scope", None), Usually) else None
    if site.effects and all(_is_attachment(effect) for effect in site.effects):
        # "It can be attached to this unit instead" offers another unit, and takes back no permission.
        return None
    wanted = _matters([*site.effects, *site.clause.replacing_too, *scopes])
    top = (site.deepest(Instead) or len(site.open)) - 1
    for depth in range(top, site.base - 1, -1):
        found = [item for item in site.open[depth].body if _matters([item]) & wanted]
        if found and depth == 0 and "roll_dice" not in wanted and site.deepest(RollDice):
            raise RefusalError(
                "ambiguous_scope", "ambiguous: ‘instead’ reaches out of the roll that it depends on"
            )
        if found:
            return _widened(site, depth, found, scopes, wanted)
    return _unmatched(site, top)


def narrows(usual: list[Any], scopes: list[Any]) -> bool:
    """Whether the replacement limits the attacks in a way that the usual effects do not."""
    earlier = [node for node in walk(Frame(body=usual).effects()) if isinstance(node, OnAttack)]
    return any(
        (new.against is not None and old.against is None) or len(new.filters) > len(old.filters)
        for new in scopes
        if isinstance(new, OnAttack)
        for old in earlier
    )


def _widened(
    site: Site, depth: int, found: list[Any], scopes: list[Any], wanted: set[Any]
) -> tuple[int, list[Any]]:
    """A clause that repeats the duration or trigger replaces the whole of that scope."""
    same = site.deepest(type(scopes[0]), above=depth + 1) if scopes else None
    if same and site.need < same:
        depth, found = same - 1, [site.open[same]]
    if depth > max(site.base, site.need) and _is_rival(site, site.open[depth], found):
        depth, found = depth - 1, [site.open[depth]]
    if not _matters(found) <= wanted and any(isinstance(item, Frame) for item in found):
        raise RefusalError(
            "ambiguous_scope", "ambiguous: ‘instead’ may replace some of the effects before it, or all"
        )
    return depth, found


def _is_rival(site: Site, frame: Frame, found: list[Any]) -> bool:
    """ "If it is A, X. If it is B, Y instead" does not ask for both A and B."""
    if not (isinstance(frame.scope, If) and isinstance(site.opener, If)) or "also" in site.clause.marks:
        return False
    earlier, later = (
        {test.subject for test in walk(scope.condition) if isinstance(test, Holds)}
        for scope in (frame.scope, site.opener)
    )
    return frame.sentence != site.sentence and len(found) == len(frame.body) and bool(earlier & later)


def _unmatched(site: Site, top: int) -> tuple[int, list[Any]] | None:
    body = site.open[top].body
    if (
        not body
        and top == 0
        and all(map(is_standing, site.effects))
        and not site.scopes
        and not site.in_stratagem
    ):
        raise RefusalError("unknown_reference", "‘instead’ has nothing to replace")
    if not body or (isinstance(body[-1], Act) and (body[-1].modality == "cannot" or _is_test(body[-1]))):
        return None
    before = [leaf for item in body for leaf in (item.leaves() if isinstance(item, Frame) else (item,))]
    if len(body) == 1 and site.effects and all(map(is_standing, (*before, *site.effects))):
        return top, list(body)
    raise RefusalError("ambiguous_scope", "ambiguous: nothing shows what ‘instead’ replaces")


def _is_attachment(effect: Any) -> bool:
    return isinstance(effect, Act) and getattr(effect.action, "verb", None) == "be_attached"


def _is_test(act: Act) -> bool:
    return isinstance(act.action, Action) and isinstance(act.action.object, Roll)


def _matters(items: list[Any]) -> set[Any]:
    """What the effects bear on: a roll, a characteristic, an ability or an action."""
    found: set[Any] = set()
    for item in items:
        if isinstance(item, Frame):
            found |= _matters([item.scope, *item.usual, *item.body])
        elif hasattr(item, "roll"):
            found |= set(item.roll.types)
        elif isinstance(item, ModifyCharacteristic):
            found.add(item.characteristic)
        elif isinstance(item, Grant):
            found.add(next((n.name for n in walk(item.granted) if hasattr(n, "name")), item.granted.kind))
        elif isinstance(item, Act):
            found.add((item.modality == "cannot", getattr(item.action, "verb", None), _object(item.action)))
        elif isinstance(item, RollDice) or not hasattr(item, "effects"):
            found.add(item.kind)
    return found


def _object(action: Any) -> Any:
    thing = getattr(action, "object", None)
    return thing.types if isinstance(thing, Roll) else getattr(thing, "noun", None)
