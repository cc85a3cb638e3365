"""Lowers options.lark."""

from typing import Literal, NamedTuple

from warlex.lower.equipment._names import Name
from warlex.lower.equipment._pending import Mark
from warlex.lower.equipment.names import Quantifier, counted_item
from warlex.lower.forest import amend, require
from warlex.model.ir.equipment.wargear import (
    Carries,
    Holder,
    Item,
    ItemLimit,
    Kit,
    WargearChange,
    WargearLimit,
    WargearOption,
)

Changes = tuple[WargearChange, ...]
Items = tuple[Item, ...]
# Limits, and the marks that stand for those of a footnote.
Notes = tuple[WargearLimit | Mark, ...]
Modal = Literal["can", "must"]
WeaponType = Literal["ranged", "melee"]
# Whether several items are replaced as one, or each by itself.
Replaced = Literal["together", "each"]
Terms = Literal["duplicates", "none_each", "in_addition"]


class Allowed(NamedTuple):
    """The changes of which a model can, or must, make one."""

    compulsory: bool
    changes: Changes


class Losses(NamedTuple):
    """A model gives up one of the sets of items, as often as `times` says."""

    alternatives: tuple[Items, ...]
    times: int | None = 1


class Replacement(NamedTuple):
    owned: tuple[Items, ...]
    each: bool
    changes: Changes


class Picks(NamedTuple):
    number: int | None
    up_to: bool = False
    duplicates: bool | None = None


def option(holder: Holder, offer: Allowed) -> WargearOption:
    if holder.which in ("each", "a"):
        holder = holder.but(which="all" if offer.compulsory else "any")
    elif holder.which == "up_to" and holder.count == 1 and not offer.compulsory:
        holder = holder.but(which="exactly")
    return WargearOption(holder=holder, changes=offer.changes, compulsory=offer.compulsory)


def unit_option(offer: Allowed) -> WargearOption:
    return option(Holder(which="this_unit"), offer)


def owners_option(holder: Holder, swap: Replacement) -> WargearOption:
    given_up = Losses(swap.owned)
    if holder.which in ("any", "all") or (holder.count or 1) > 1:
        # The plural, and any "each", are the models': one item apiece.
        apiece = (tuple(item.but(count=item.count or 1) for item in items) for items in swap.owned)
        given_up = Losses(tuple(apiece))
    elif swap.each:
        (item, *others), *alternatives = swap.owned
        require(not others and not alternatives, "‘each’ is said of several different items")
        given_up = Losses(((item.but(count=1),),), item.count)
    return option(holder, Allowed(False, replacing(given_up, swap.changes)))


def any_weapon_option(holder: Holder, type: WeaponType, changes: Changes) -> WargearOption:
    return option(holder, Allowed(False, replacing_any(type, changes)))


def shared_option(
    share: Quantifier, holder: Holder, name: Name, how: Replaced, changes: Changes
) -> WargearOption:
    if how == "each" and share.which == "exactly":
        share = Quantifier("up_to", share.number)
    return option(holder, Allowed(False, replacing(shared_losses(share, name), changes)))


def carriers_option(holder: Holder, carries: Carries, offer: Allowed) -> WargearOption:
    return option(_carrier(holder, carries), offer)


def carriers_replacement(holder: Holder, carries: Carries, swap: Replacement) -> WargearOption:
    return owners_option(_carrier(holder, carries), swap)


def _carrier(holder: Holder, carries: Carries) -> Holder:
    require(holder.carries is None, "a condition is given twice")
    require(
        holder.which in ("this_model", "this_unit", "the", "a"), "‘it’ must stand for a single model or unit"
    )
    return holder.but(carries=carries)


def option_for_each(item: Item, holder: Holder, offer: Allowed) -> WargearOption:
    return option(holder, offer).but(for_each=item)


def allowed(modal: Modal, *alternatives: Changes) -> Allowed:
    return Allowed(modal == "must", tuple(change for changes in alternatives for change in changes))


def either_change(modal: Modal, first: Changes, other_modal: Modal | None, second: Changes) -> Allowed:
    require(other_modal in (modal, None), "one alternative is compulsory and the other is not")
    return allowed(modal, first, second)


def replacing(given_up: Losses, changes: Changes) -> Changes:
    return tuple(
        amend(change, replaces=items, times=given_up.times)
        for items in given_up.alternatives
        for change in changes
    )


def replacing_any(type: WeaponType, changes: Changes) -> Changes:
    return tuple(amend(change, replaces_any=type) for change in changes)


def whole_losses(owned: tuple[Items, ...]) -> Losses:
    return Losses(owned)


def either_losses(first: Items, second: Items) -> Losses:
    return Losses((first, second))


def shared_losses(share: Quantifier, name: Name) -> Losses:
    if share.which == "exactly":
        return Losses(((Item(name=name.one, count=share.number),),))
    return Losses(((Item(name=name.one, count=1),),), share.number)


def counted_losses(count: int, name: Name) -> Losses:
    return Losses(((counted_item(count, None, name),),))


def each_loss(name: Name) -> Losses:
    return shared_losses(Quantifier("any", None), name)


def one_owned(*items: Item) -> tuple[Items, ...]:
    return tuple((item,) for item in items)


def both() -> Quantifier:
    return Quantifier("exactly", 2)


def replacement(owned: tuple[Items, ...], how: Replaced, changes: Changes) -> Replacement:
    return Replacement(owned, how == "each", changes)


def kit(items: Items, noted: Notes | None = None) -> Kit:
    # The IR has no type for a footnote's mark. Binding replaces each by the footnote's limits.
    return Kit(items=items).but(limits=noted or ())


def kit_of(item: Item, noted: Notes | None = None) -> Kit:
    return kit((item,), noted)


def one_kit(only: Kit) -> Changes:
    return (WargearChange(kits=(only,)),)


def either_kit(*kits: Kit) -> Changes:
    return (WargearChange(kits=kits),)


def evident_choice(*kits: Kit) -> Changes:
    """A list of additions could mean all of them. It is a choice if a line has "and", or a name repeats."""
    names = [item.name for each in kits for item in each.items]
    require(
        len(names) > len(kits) or len(set(names)) < len(names),
        "ambiguous: the list may give all of its items or a choice of one",
    )
    return either_kit(*kits)


def item_or_choice(item: Item, change: WargearChange) -> Changes:
    return (*one_kit(kit_of(item)), change)


def items_and_choice(items: Items, change: WargearChange) -> Changes:
    require(change.picks == 1, "items are added to a choice of several")
    return (amend(change, kits=tuple(each.but(items=items + each.items) for each in change.kits)),)


def choice(
    picked: Picks, terms: Terms | ItemLimit | None, noted: Notes | None, kits: tuple[Kit, ...]
) -> WargearChange:
    duplicates, limits = picked.duplicates, noted or ()
    if isinstance(terms, ItemLimit) and picked.number == 1:
        # Where a model picks only one, it is the unit that can have no duplicates.
        limits += (terms,)
    elif terms and terms != "in_addition":
        require(picked.number != 1 and duplicates is None, "the terms do not fit the number of picks")
        duplicates = terms == "duplicates"
    kits = tuple(each.but(limits=each.limits + limits) for each in kits)
    return WargearChange(kits=kits, picks=picked.number, up_to=picked.up_to, duplicates=duplicates)


def once_in_unit() -> ItemLimit:
    return ItemLimit(most=1, per="unit")


def marked_choice(
    picked: Picks, terms: Terms | ItemLimit | None, noted: Notes | None, mark: Mark, kits: tuple[Kit, ...]
) -> WargearChange:
    return choice(picked, terms, (*(noted or ()), mark), kits)


def picks(bound: Literal["exactly", "up_to", "any"], number: int | None = None) -> Picks:
    require(number != 0, "picks are counted from one")
    return Picks(number, bound == "up_to")


def different_picks(bound: Literal["exactly", "up_to", "any"], number: int) -> Picks:
    require(number > 1, "‘different’ needs more than one pick")
    return picks(bound, number)._replace(duplicates=False)


def notes(*groups: Notes) -> Notes:
    return tuple(note for group in groups for note in group)
