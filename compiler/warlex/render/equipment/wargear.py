"""English for items, their holders and wargear options."""

from warlex.model.ir.base import Node
from warlex.model.ir.equipment.wargear import (
    Carries,
    Holder,
    Irreplaceable,
    Item,
    ItemLimit,
    Kit,
    NotTogether,
    OnePerModel,
    PerModels,
    UnitSize,
    WargearChange,
    WargearOption,
    WeaponLimit,
    WeaponProviso,
)
from warlex.render.english import english, listed
from warlex.text.nouns import plural, singular


def sentence(phrase: str) -> str:
    """The phrase with its capital, and a full stop unless it ends in a list."""
    last = phrase.rpartition("\n")[2].lstrip()
    return phrase[:1].upper() + phrase[1:] + ("" if last.startswith("- ") or last.endswith(".") else ".")


def bulleted(lead_in: str, lines: list[str]) -> str:
    return f"{lead_in}:" + "".join("\n- " + line.replace("\n", "\n  ") for line in lines)


def models(count: int | None, name: str | None = None) -> str:
    return f"{name + ' ' if name else ''}model{'' if count == 1 else 's'}"


def guards(*conditions: Node | None) -> str:
    return "".join(f"{english(condition)}, " for condition in conditions if condition)


@english.register
def _item(item: Item) -> str:
    name = item.name if item.count == 1 else plural(item.name)
    parts = ("up to" * item.up_to, str(item.count or ""), "additional" * item.additional, name)
    return " ".join(filter(None, parts))


def _owned(items: tuple[Item, ...]) -> str:
    return listed(i.name if i.count == 1 and singular(i.name) == i.name else english(i) for i in items)


@english.register
def _carries(carries: Carries) -> str:
    items = listed(map(english, carries.items), "and" if carries.has == "all" else "or")
    return f"{'not ' * (carries.has == 'none')}equipped with {items}"


@english.register
def _holder(holder: Holder) -> str:
    if holder.which in ("this_model", "this_unit"):
        head = holder.which.replace("_", " ")
    elif holder.which == "the":
        head = f"the {holder.name}"
    else:
        counts = {"all": "all", "any": "any number of", "up_to": f"up to {holder.count}"}
        parts = (
            counts.get(holder.which, str(holder.count)),
            holder.besides,
            models(holder.count, holder.name),
        )
        head = " ".join(filter(None, parts))
    head += f" {english(holder.carries)}" if holder.carries else ""
    return head + (
        f" added to this unit using the {holder.added_by.title()} ability" if holder.added_by else ""
    )


def is_several(holder: Holder) -> bool:
    return holder.which in ("all", "any") or (holder.count or 1) > 1


@english.register
def _per_models(every: PerModels) -> str:
    return f"for every {every.count} {models(every.count, every.name)} in this unit"


@english.register
def _unit_size(size: UnitSize) -> str:
    return f"if this unit contains {_size(size)}"


def _size(size: UnitSize) -> str:
    if size.least == size.most:
        return f"{size.most} models"
    return f"{size.least} or more models" if size.most is None else f"{size.most} or fewer models"


@english.register
def _irreplaceable(limit: Irreplaceable) -> str:
    kept = f"that model’s {_owned(limit.items)}" if limit.items else "this weapon"
    return f"{kept} cannot be replaced"


@english.register
def _item_limit(limit: ItemLimit) -> str:
    if limit.item:
        name = limit.item.name if limit.most < 2 else plural(limit.item.name)
        return f"a model cannot be equipped with {f'more than {limit.most}' if limit.most else '1'} {name}"
    if limit.unless:
        usual, larger = (
            f"you cannot select the same option more than {_times(most)} per unit"
            for most in (limit.most, limit.then_most)
        )
        return f"{usual} unless it contains {_size(limit.unless)}, in which case {larger}"
    return (
        f"maximum {limit.most} per {f'{limit.every.count} models in this unit' if limit.every else limit.per}"
    )


def _times(count: int | None) -> str:
    return "once" if count == 1 else "twice" if count == 2 else f"{count} times"


@english.register
def _not_together(limit: NotTogether) -> str:
    return f"a model cannot be equipped with both {listed(map(english, limit.items))}"


@english.register
def _one_per_model(_: OnePerModel) -> str:
    return "a model can only take one of these options"


@english.register
def _weapon_limit(limit: WeaponLimit) -> str:
    if limit.ability:
        return f"a model can only have {limit.most} {str(limit.ability).title()}"
    return f"a model cannot have more than {limit.most} {limit.type} weapon{'s' * (limit.most != 1)}"


@english.register
def _weapon_proviso(limit: WeaponProviso) -> str:
    ability = str(limit.ability).title()
    return f"a model can only have {limit.count} {limit.type} weapons if one of them is a {ability}"


@english.register
def _kit(kit: Kit) -> str:
    notes = "".join(f" ({english(limit)})" for limit in kit.limits if not isinstance(limit, OnePerModel))
    return (
        listed(map(english, kit.items))
        + notes
        + "".join("*" * (one.mark or 1) for one in _marked(kit.limits))
    )


def _marked(limits: tuple[Node, ...]) -> tuple[OnePerModel, ...]:
    """The limits that reach other options through their mark, and so must be written as footnotes."""
    return tuple(limit for limit in limits if isinstance(limit, OnePerModel))


@english.register
def _change(change: WargearChange, its: str = "its") -> str:
    given_up = (
        f"{change.replaces_any} weapon"
        if change.replaces_any
        else change.replaces and _owned(change.replaces)
    )
    if change.times != 1:
        share = f"up to {change.times}" if change.times else "each"
        return f"replace {share} of {its} {plural(change.replaces[0].name)} with {_gains(change)}"
    return (
        f"replace {its} {given_up} with {_gains(change)}"
        if given_up
        else f"be equipped with {_gains(change)}"
    )


def _gains(change: WargearChange) -> str:
    kits = [english(kit) for kit in change.kits]
    if len(kits) == 1 and change.picks == 1 and not change.up_to:
        return kits[0]
    number = {None: "any", 1: "one"}.get(change.picks, change.picks)
    terms = {None: "", True: ", and can take duplicates", False: ", but cannot take duplicates"}
    return bulleted(f"{'up to ' * change.up_to}{number} of the following{terms[change.duplicates]}", kits)


@english.register
def _option(option: WargearOption) -> str:
    lines = [guards(option.every, option.size) + f"{_subject(option)} {_deeds(option)}"]
    lines += [english(limit) for limit in option.limits if not isinstance(limit, OnePerModel)]
    limits = option.limits + tuple(limit for c in option.changes for kit in c.kits for limit in kit.limits)
    footnotes = [
        f"{'*' * (one.mark or 1)} {sentence(english(one))}" for one in dict.fromkeys(_marked(limits))
    ]
    return lines[0] if len(lines) == 1 and not footnotes else "\n".join([*map(sentence, lines), *footnotes])


def _subject(option: WargearOption) -> str:
    holder = option.holder
    if option.for_each:
        return f"for each {option.for_each.name} {english(holder)} is equipped with, it"
    if holder.carries and holder.which in ("this_model", "this_unit", "the"):
        return f"if {english(holder.but(carries=None))} is {english(holder.carries)}, it"
    return english(holder)


def _deeds(option: WargearOption) -> str:
    several = is_several(option.holder)
    deeds = []
    for change in option.changes:
        kits = tuple(kit.but(limits=kit.limits + _marked(option.limits)) for kit in change.kits)
        deeds.append(_change(change.but(kits=kits), "their" if several else "its"))
    deed = deeds[0] if len(deeds) == 1 else bulleted("do one of the following", deeds)
    return f"{'must' if option.compulsory else 'can'}{' each' * several} {deed}"
