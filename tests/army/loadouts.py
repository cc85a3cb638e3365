"""Builds loadouts from a datasheet's compiled options by taking them one at a time, apart from the search."""

from collections import Counter

from warlex.army.checks.wargear import check_equipment
from warlex.army.equipment.defaults import default_models, holder_names, times
from warlex.army.formats.written import Entry, Line, WrittenList, WrittenUnit
from warlex.army.muster import muster
from warlex.play.table.loadouts import fits_size


def singly(armoury, counts):
    """Each model with its default wargear, and the unit itself."""
    groups = default_models(armoury, counts)
    return [(group.name, group.wargear.copy()) for group in groups for _ in range(group.count)]


def allowance(armoury, option, counts):
    if not fits_size(option.size, sum(counts.values())):
        return 0
    usual = 1 if option.every or option.holder.which == "this_unit" else sum(counts.values())
    return (option.holder.count or usual) * times(armoury, option.every, counts)


def take(armoury, option, change, kits, wargear):
    """Takes the kits, if the model has what they ask for."""
    lost = Counter(
        {armoury.of(item): item.count or wargear[armoury.of(item)] or 1 for item in change.replaces}
    )
    carries = option.holder.carries
    has = [wargear[armoury.of(item)] >= (item.count or 1) for item in (carries.items if carries else ())]
    if not lost <= wargear or (any(has) if carries and carries.has == "none" else not all(has)):
        return False
    wargear -= lost
    for item in (item for kit in kits for item in kit.items):
        wargear[armoury.of(item)] += item.count or 1
    return True


def is_plain(option):
    limits = [
        *option.limits,
        *(limit for change in option.changes for kit in change.kits for limit in kit.limits),
    ]
    return not limits and not option.for_each and not any(change.replaces_any for change in option.changes)


def holders(armoury, option, models):
    names = [None] if option.holder.which == "this_unit" else holder_names(armoury, option.holder)
    return [wargear for name, wargear in models if name in names]


def random_loadout(armoury, counts, random):
    models = singly(armoury, counts)
    options = [option for option, _ in armoury.options if is_plain(option)]
    # An option for all models goes first, while all can still take it.
    for option in sorted(
        random.sample(options, len(options)), key=lambda option: option.holder.which != "all"
    ):
        most = allowance(armoury, option, counts)
        takers = holders(armoury, option, models)
        random.shuffle(takers)
        left = random.choice([0, most]) if option.holder.which == "all" else random.randint(0, most)
        for wargear in takers:
            change = random.choice(option.changes)
            number = random.randint(1, change.picks or 1) if change.up_to else change.picks or 1
            if left and number <= len(change.kits):
                left -= take(armoury, option, change, random.sample(change.kits, number), wargear)
    return models


def overloaded(armoury, counts):
    """For each item that only one simple option gives: the most of it, and then one more."""
    sources = Counter(
        armoury.of(item)
        for option, _ in armoury.options
        for change in option.changes
        for kit in change.kits
        for item in kit.items
    )
    usual = singly(armoury, counts)
    for option, _ in armoury.options:
        change = option.changes[0]
        item = change.kits[0].items[0]
        gear = armoury.of(item)
        is_simple = is_plain(option) and change.picks == change.times == 1 and item.count
        if not is_simple or sources[gear] > 1 or option.holder.which == "this_unit":
            continue
        models, left = copied(usual), allowance(armoury, option, counts)
        takers = holders(armoury, option, models)
        wanted = min(left, len(takers))
        taken = [
            wargear for wargear in takers[:wanted] if take(armoury, option, change, change.kits[:1], wargear)
        ]
        if taken and len(taken) == wanted:
            yield copied(models), True
            taken[0][gear] += 1
            yield models, False


def copied(models):
    return [(name, wargear.copy()) for name, wargear in models]


def checked(faction, loadouts):
    """Each loadout written as the app would, read again and checked. Gives the units and their problems."""
    written = WrittenList("app", faction=Line(faction.name))
    for line, (sheet, models) in enumerate(loadouts, 1):
        entries = []
        for name, wargear in models:
            items = [Entry(gear.name, count, line) for gear, count in wargear.items()]
            entries += [Entry(name, 1, line, items, "model")] if name else items
        written.units.append(
            WrittenUnit(sheet.name + " [Legends]" * bool(sheet.legends), line, entries=entries)
        )
    army = muster(written, faction.snapshot)
    for unit, (sheet, _) in zip(army.units, loadouts, strict=True):
        # A chapter's datasheet can have the name of another.
        if unit.sheet is sheet:
            check_equipment(army, unit)
    found = {finding.line: finding for finding in (*army.findings.unchecked, *army.findings.problems)}
    return [(unit, found.get(line)) if unit.models else None for line, unit in enumerate(army.units, 1)]
