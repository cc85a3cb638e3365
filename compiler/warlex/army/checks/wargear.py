"""Settles a unit's models and what each carries, and checks both against its datasheet."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from warlex.army.equipment.armoury import Armoury, Gear
from warlex.army.equipment.defaults import Models, Wargear, default_models
from warlex.army.equipment.search import Listed, find_models
from warlex.army.equipment.sizes import Counts, describe_sizes, fitting_counts
from warlex.army.equipment.variants import Budget, TooManyWaysError
from warlex.army.formats.written import Entry
from warlex.army.muster import Muster, Unit
from warlex.army.names import listed, stem
from warlex.link.spelling import closest_name
from warlex.store import Rule

# Steps of the search for one unit, which bound the time that any options can take.
STEPS = 300_000


def check_equipment(army: Muster, unit: Unit) -> None:
    contents = unit.contents
    shown = contents.named.total() + sum(entry.count for entry in contents.others)
    unit.size = max(shown, unit.written.models or 0) or None
    unit.models = _as_listed(unit)
    if unit.armoury is None:
        return
    before = len(unit.findings.unchecked)
    extra, wargear = _sort_wargear(army, unit, unit.armoury)
    if lineups := _check_size(unit, unit.armoury):
        _check_wargear(army, unit, unit.armoury, lineups, wargear)
        if extra:
            unit.models.append(Models(None, 1, extra))
        unit.wargear_checked = len(unit.findings.unchecked) == before
    elif unit.size is None:
        sizes = {price.models for price in unit.armoury.sheet.prices or () if price.models}
        unit.size = sizes.pop() if len(sizes) == 1 else None


def _as_listed(unit: Unit) -> list[Models]:
    """Until the search shares it out, all wargear is the unit's."""
    contents = unit.contents
    models = [Models(name, count, Counter()) for name, count in contents.named.items()]
    models += [Models(entry.name, entry.count, Counter()) for entry in contents.others]
    return [*models, Models(None, 1, _totals(contents.wargear))]


def _totals(wargear: Listed) -> Wargear:
    totals: Wargear = Counter()
    for (_, gear), count in wargear.items():
        totals[gear] += count
    return totals


def _pooled(wargear: Listed) -> Listed:
    return {(None, gear): count for gear, count in _totals(wargear).items()}


def _check_size(unit: Unit, armoury: Armoury) -> list[Counts]:
    """The line-ups that the unit can be, the likeliest first."""
    rule = next((rule for rule in armoury.sheet.rules if rule.kind == "composition"), None)
    if not armoury.lineups:
        unit.findings.doubt(
            "unit_size", "its composition is not compiled, so neither size nor wargear is", _id(rule)
        )
        return []
    prices = armoury.sheet.prices or ()
    if lineups := fitting_counts(armoury, unit.contents.named, unit.size):
        priced = {price.models for price in prices if price.points == unit.written.points}
        return sorted(lineups, key=lambda counts: sum(counts.values()) not in priced)
    assert unit.size
    count = f"{unit.size} model{'s' * (unit.size != 1)}"
    if fitting_counts(armoury, {}, unit.size):
        models = listed(f"{number} {name.title()}" for name, number in unit.contents.named.items())
        unit.findings.doubt(
            "unit_size", f"it can have {count}, but its composition has no {models}", _id(rule)
        )
        return []
    message = f"it has {count}, and its composition allows {describe_sizes(armoury)}"
    # An entry that was not understood may be the missing models, and a model that was not may be wargear.
    in_doubt = any(entry.sort != "model" for entry in unit.contents.others) or (
        not unit.contents.is_nested and unit.written.models is None and unit.contents.strays
    )
    if in_doubt or armoury.uncompiled("composition") or any(price.models == unit.size for price in prices):
        unit.findings.doubt("unit_size", message, _id(rule))
    else:
        unit.findings.problem("unit_size", message, _id(rule))
    return []


def _sort_wargear(army: Muster, unit: Unit, armoury: Armoury) -> tuple[Wargear, Listed]:
    """Parts the weapons that no rule of the datasheet names from those that can be searched for."""
    wargear = Counter(
        {place: n for place, n in unit.contents.wargear.items() if place[1] not in armoury.unnamed}
    )
    extra = _totals(unit.contents.wargear - wargear)
    if extra and not _are_its_own(armoury, extra):
        names = listed(gear.name for gear in extra)
        unit.findings.doubt("wargear", f"no compiled loadout or option says who can have {names}")
    for entry in unit.contents.strays:
        _judge_stray(army, unit, armoury, entry)
    return extra, wargear


def _are_its_own(armoury: Armoury, extra: Wargear) -> bool:
    """A datasheet with no options has all its weapons, and an ability can bring one."""
    if max(extra.values()) > 1:
        return False
    if not armoury.options and not armoury.uncompiled("wargear_option", "loadout"):
        return True
    gear, *others = extra
    return not others and any(stem(gear.name) in stem(rule.text) for rule in armoury.sheet.abilities)


def _judge_stray(army: Muster, unit: Unit, armoury: Armoury, entry: Entry) -> None:
    name, sheet = entry.name, armoury.sheet
    if any(stem(weapon.name) == stem(name) for rule in unit.enhancements for weapon in rule.weapons):
        return
    if not army.catalogue.is_weapon(name):
        unit.findings.doubt("wargear", f"‘{name}’ is no model or wargear of its datasheet", line=entry.line)
        return
    carried = _totals(unit.contents.wargear)
    like = closest_name(name, (gear.name for gear in armoury.all_gear))
    # New Recruit lists the weapon that a piece of wargear brings in place of the wargear.
    brings = army.written.format != "app" and any(
        not gear.weapons and (gear.ability is None or gear.ability.status != "compiled")
        for gear in armoury.all_gear
    )
    is_whole = sheet.weapons and not sheet.unknown_weapons and armoury.loadouts
    if like and all(gear.name != like for gear in carried):
        unit.findings.doubt("wargear", f"its datasheet has no {name}, but has {like}", line=entry.line)
    elif brings or not is_whole or armoury.uncompiled("wargear_option", "loadout"):
        message = (
            f"its datasheet has no {name}, unless that comes with wargear or an option that is not compiled"
        )
        unit.findings.doubt("wargear", message, line=entry.line)
    else:
        findings = unit.findings.about(unit.name, entry.line or unit.written.line)
        findings.problem("wargear", f"it cannot take {name}", armoury.loadouts[0][1].id)


def _check_wargear(
    army: Muster, unit: Unit, armoury: Armoury, lineups: list[Counts], wargear: Listed
) -> None:
    stated_size = unit.size
    unit.size = unit.size or sum(lineups[0].values())
    if not unit.contents.named and not unit.contents.others:
        unit.models = [
            *(Models(name, count, Counter()) for name, count in lineups[0].items()),
            unit.models[-1],
        ]
    if not armoury.loadouts and (wargear or armoury.weapons):
        unit.findings.doubt("wargear", "its datasheet has no compiled loadout")
        return
    budget = Budget(STEPS)
    try:
        found = _search(unit, armoury, lineups, wargear, budget)
    except TooManyWaysError:
        unit.findings.doubt("wargear", "its options can be combined in too many ways to try")
        return
    if found is None:
        _report_excess(unit, armoury, lineups, wargear)
        return
    unit.models = found
    unit.size = sum(models.count for models in found if models.name)
    left_out = [gear.name for gear in unit.wargear - _totals(wargear) if gear.weapons]
    is_short_form = army.written.format == "nr" and not unit.written.entries and armoury.options
    if left_out and (army.written.format == "app" or is_short_form) and not unit.contents.strays:
        unit.findings.doubt("wargear", f"the list leaves out its {listed(left_out)}")
    if stated_size is None and not wargear and len({sum(counts.values()) for counts in lineups}) > 1:
        unit.findings.doubt("unit_size", f"the list does not give its size, which is taken to be {unit.size}")


def _search(
    unit: Unit, armoury: Armoury, lineups: list[Counts], wargear: Listed, budget: Budget
) -> list[Models] | None:
    readings = (
        [wargear] if unit.contents.is_nested or wargear == _pooled(wargear) else [wargear, _pooled(wargear)]
    )
    for exact in (True, False):
        for reading in readings:
            for counts in lineups:
                if (found := find_models(armoury, counts, reading, budget, exact=exact)) is not None:
                    return found
    return None


def _report_excess(unit: Unit, armoury: Armoury, lineups: list[Counts], wargear: Listed) -> None:
    totals = _totals(wargear)
    message, rule = "no choice of its options gives this wargear", armoury.loadouts[0][1]
    try:
        if excess := next(_excesses(unit, armoury, lineups, wargear), None):
            message, rule = excess[1], next(_options_for(armoury, excess[0]), rule)
    except TooManyWaysError:
        pass
    unsure = armoury.uncompiled("wargear_option", "loadout") or _unusable_options(armoury, totals)
    if any(models.name and not models.wargear for models in default_models(armoury, lineups[0])):
        # No line of the loadout is about these models, so it is not known what they have.
        unsure = unsure or [armoury.loadouts[0][1]]
    # A plural with no number does not say how many.
    unsure = unsure or [rule for each, rule in armoury.loadouts if any(i.count is None for i in each.items)]
    if unsure:
        unit.findings.doubt("wargear", f"{message}, by the options that could be used", unsure[0].id)
    else:
        unit.findings.problem("wargear", message, rule.id)


def _excesses(
    unit: Unit, armoury: Armoury, lineups: list[Counts], wargear: Listed
) -> Iterator[tuple[Gear, str]]:
    """An item of which there are too many, or else two that do not go together."""
    budget = Budget(STEPS)

    def is_possible(part: Listed) -> bool:
        return any(find_models(armoury, counts, part, budget, exact=False) is not None for counts in lineups)

    usual = {gear for models in default_models(armoury, lineups[0]) for gear in models.wargear}
    totals = _totals(wargear)
    places = sorted(wargear, key=lambda place: place[1] in usual)
    for gear in dict.fromkeys(gear for _, gear in places):
        if is_possible({(None, gear): totals[gear]}):
            continue
        if any(is_possible({(None, gear): n}) for n in range(totals[gear] + 1, (unit.size or 0) + 1)):
            yield gear, f"only some of its models have {gear.name}, which all must take or none"
        else:
            most = next(n for n in range(totals[gear]) if not is_possible({(None, gear): n + 1}))
            yield gear, f"it has {totals[gear]}x {gear.name}, and can have {most or 'none'}"
    for name, gear in places:
        if name and not is_possible({(name, gear): wargear[name, gear]}):
            yield gear, f"{wargear[name, gear]}x {gear.name} cannot be on its {name.title()} models"
    for pair in combinations(places, 2):
        if not is_possible({place: wargear[place] for place in pair}):
            one, other = (f"{wargear[place]}x {place[1].name}" for place in pair)
            yield pair[0][1], f"it cannot have both {one} and {other}"


def _options_for(armoury: Armoury, gear: Gear) -> Iterator[Rule]:
    for option, rule in armoury.options:
        if any(armoury.of(i) is gear for change in option.changes for kit in change.kits for i in kit.items):
            yield rule


def _unusable_options(armoury: Armoury, carried: Wargear) -> list[Rule]:
    """The options for carried wargear that ask for something no model can have: the source is at fault."""
    most: Wargear = Counter()
    for loadout, _ in armoury.loadouts:
        most |= Counter({armoury.of(item): item.count or 1 for item in loadout.items})
    for option, _ in armoury.options:
        most.update(armoury.of(i) for change in option.changes for kit in change.kits for i in kit.items * 2)
    return [
        rule
        for option, rule in armoury.options
        for change in option.changes
        if any(armoury.of(item) in carried for kit in change.kits for item in kit.items)
        and any(
            most[armoury.of(item)] < (item.count or 1)
            for item in (*change.replaces, *(option.holder.carries.items if option.holder.carries else ()))
        )
    ]


def _id(rule: Rule | None) -> str | None:
    return rule.id if rule else None
