"""Changes to stat lines and weapons."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from warlex.diff.changes import FieldChange
from warlex.diff.fields import (
    HIGHER,
    LOWER,
    Gap,
    Value,
    member_changes,
    presence_change,
    rename,
    value_change,
    within,
)
from warlex.diff.pairing import Pairing
from warlex.diff.words import name_likeness, singular, spelling
from warlex.model.records import ModelRecord, WeaponRecord
from warlex.model.values import WeaponAbility

# Each column with its heading, its unit and the direction that suits the owner.
_Columns = dict[str, tuple[str, str, int]]
_MODEL: _Columns = {
    "move": ("M", '"', HIGHER),
    "toughness": ("T", "", HIGHER),
    "save": ("Sv", "+", LOWER),
    "wounds": ("W", "", HIGHER),
    "leadership": ("Ld", "+", LOWER),
    "oc": ("OC", "", HIGHER),
}
_WEAPON: _Columns = {
    "range": ("range", '"', HIGHER),
    "attacks": ("A", "", HIGHER),
    "skill": ("skill", "+", LOWER),
    "strength": ("S", "", HIGHER),
    "ap": ("AP", "", LOWER),
    "damage": ("D", "", HIGHER),
}
_PROFILE = attrgetter("name", "profile", "kind", *_WEAPON, "abilities", "printed")


def model_changes(
    olds: Sequence[ModelRecord], news: Sequence[ModelRecord], snapshots: Sequence[str], same_format: bool
) -> Iterator[FieldChange | Gap]:
    pairing = Pairing(olds, news, lambda model: model.name)
    pairing.by_key("spelling", lambda model: spelling(model.name), lambda a, b: _agreement(a, b, _MODEL))
    pairing.by_score("near_name", lambda a, b: _near(name_likeness(a.name, b.name), _agreement(a, b, _MODEL)))
    pairing.by_key("contents", lambda model: _cells(model, _MODEL))
    pairing.only_one()
    for pair in pairing.pairs:
        label = pair.new.name if max(len(olds), len(news)) > 1 else ""
        fields = list(_cell_changes(pair.old, pair.new, _MODEL))
        saves = list(_invulnerable_changes(pair.old, pair.new))
        unknown = [model.invulnerable_saves is None for model in (pair.old, pair.new)]
        shared = [_has_one_save_for_all(olds, news), _has_one_save_for_all(news, olds)]
        what = f"the invulnerable save of {pair.new.name}"
        if unknown[0] != unknown[1]:
            yield Gap(what, f"{snapshots[unknown[1]]} does not give it")
        elif saves and not same_format and any(shared):
            yield Gap(what, f"{snapshots[shared[1]]} gives one save for the whole unit")
        else:
            fields += saves
        yield from within(f"models[{pair.new.name}]", label, fields)
    for models, own, gained in ((pairing.old, olds, False), (pairing.new, news, True)):
        # Some sources give models with the same stats a line each, and others one line.
        paired = {_cells(model, _MODEL) for model in own if model not in models}
        for model in models:
            if _cells(model, _MODEL) not in paired:
                yield presence_change("models", f"a stat line for {model.name}", model.name, gained=gained)


def _has_one_save_for_all(models: Sequence[ModelRecord], others: Sequence[ModelRecord]) -> bool:
    """Whether all the models have a save that, on the other side, only some have."""
    own, theirs = (
        {tuple(save.value for save in model.invulnerable_saves or ()) for model in side}
        for side in (models, others)
    )
    return len(models) > 1 and own != {()} and len(own) == 1 and own < theirs


def model_line(model: ModelRecord) -> str:
    saves = (
        f"{save.value}+ invulnerable save"
        + (f" against {save.against} attacks" if save.against else " (conditional)" * save.conditional)
        for save in model.invulnerable_saves or ()
    )
    return f"{model.name}: {', '.join((*_cell_phrases(model, _MODEL), *saves))}"


def weapon_line(weapon: WeaponRecord) -> str:
    return f"{weapon_title(weapon)}: {_weapon_profile(weapon)}"


def _weapon_profile(weapon: WeaponRecord) -> str:
    cells = list(_cell_phrases(weapon, _WEAPON))
    return ", ".join(
        ("melee" if weapon.kind == "melee" else cells[0], *cells[1:], *_abilities(weapon).values())
    )


def _cell_phrases(row: ModelRecord | WeaponRecord, columns: _Columns) -> Iterator[str]:
    for column, value in zip(columns, _cells(row, columns), strict=True):
        shown = f"{value}{columns[column][1]}" if isinstance(value, int) else value or "unknown"
        yield f"{_label(row, column, columns)} {row.printed.get(column, shown)}"


def _label(row: ModelRecord | WeaponRecord, column: str, columns: _Columns) -> str:
    if isinstance(row, WeaponRecord) and column == "skill":
        return "BS" if row.kind == "ranged" else "WS"
    return columns[column][0]


def _invulnerable_changes(old: ModelRecord, new: ModelRecord) -> Iterator[FieldChange]:
    if old.invulnerable_saves is None or new.invulnerable_saves is None:
        return
    before, after = (
        {save.against: save.value for save in sorted(saves, key=lambda save: -save.value)}
        for saves in (old.invulnerable_saves, new.invulnerable_saves)
    )
    for against in sorted(before.keys() | after.keys(), key=str):
        path = f"invulnerable[{against}]" if against else "invulnerable"
        label = f"invulnerable save against {against} attacks" if against else "invulnerable save"
        if against in before and against in after:
            yield from value_change(path, label, before[against], after[against], good=LOWER, unit="+")
        else:
            value, gained = (before | after)[against], against in after
            field = presence_change(path, f"a {value}+ {label}", value, gained=gained)
            yield field.model_copy(update={"verdict": "better" if gained else "worse"})


def weapon_changes(olds: Sequence[WeaponRecord], news: Sequence[WeaponRecord]) -> Iterator[FieldChange]:
    def agreement(a: WeaponRecord, b: WeaponRecord) -> float:
        return _agreement(a, b, _WEAPON) + (_abilities(a) == _abilities(b)) / 10

    def near(a: WeaponRecord, b: WeaponRecord) -> float:
        return (
            _near(name_likeness(weapon_title(a), weapon_title(b)), agreement(a, b)) if a.kind == b.kind else 0
        )

    if _profiles(olds) == _profiles(news):
        return
    pairing = Pairing(_distinct(olds), _distinct(news), weapon_title)
    pairing.by_key("spelling", lambda weapon: (weapon.kind, spelling(weapon_title(weapon))), agreement)
    pairing.by_score("near_name", near)
    pairing.by_key("contents", _weapon_values)
    for pair in sorted(pairing.pairs, key=lambda pair: (pair.new.kind != "ranged", weapon_title(pair.new))):
        old, new = pair.old, pair.new
        path = f"weapons[{weapon_title(new)}]"
        if singular(weapon_title(old)) != singular(weapon_title(new)):
            yield rename(f"{path}.name", weapon_title(old), weapon_title(new))
        abilities = member_changes("abilities", _abilities(old), _abilities(new))
        # A weapon that hits automatically has no use for a skill, whatever its source prints.
        is_torrent = all(any(each.name == "torrent" for each in one.abilities) for one in (old, new))
        cells = (cell for cell in _cell_changes(old, new, _WEAPON) if not is_torrent or cell.path != "skill")
        yield from within(path, weapon_title(new), (*cells, *abilities))
    for weapons, gained in ((pairing.old, False), (pairing.new, True)):
        for weapon in sorted(weapons, key=weapon_title):
            label = f"the {weapon.kind} weapon {weapon_title(weapon)}"
            label += f" ({_weapon_profile(weapon)})" * gained
            yield presence_change("weapons", label, weapon_title(weapon), gained=gained)


def _profiles(weapons: Sequence[WeaponRecord]) -> list[object]:
    return [_PROFILE(weapon) for weapon in sorted(weapons, key=weapon_title)]


def weapon_title(weapon: WeaponRecord) -> str:
    return f"{weapon.name} – {weapon.profile}" if weapon.profile else weapon.name


def _weapon_values(weapon: WeaponRecord) -> tuple[object, ...]:
    return weapon.kind, *_cells(weapon, _WEAPON), *sorted(_abilities(weapon).values())


def _distinct(weapons: Sequence[WeaponRecord]) -> list[WeaponRecord]:
    return list(
        {(spelling(weapon_title(weapon)), _weapon_values(weapon)): weapon for weapon in weapons}.values()
    )


def _abilities(weapon: WeaponRecord) -> dict[str, str]:
    """Each ability by what stays when its number changes."""
    return {
        f"{ability.name} {ability.against}"
        if isinstance(ability, WeaponAbility)
        else spelling(ability.name): f"[{str(ability).upper()}]"
        for ability in weapon.abilities
    }


def _cells(row: ModelRecord | WeaponRecord, columns: _Columns) -> tuple[Value, ...]:
    """A row's values, with a dash for each that is printed as none: sources write that in several ways."""
    fields, printed = vars(row), row.printed
    return tuple(
        ["-" if column in printed and fields[column] is None else fields[column] for column in columns]
    )


def _cell_changes(
    old: ModelRecord | WeaponRecord, new: ModelRecord | WeaponRecord, columns: _Columns
) -> Iterator[FieldChange]:
    for column, before, after in zip(columns, _cells(old, columns), _cells(new, columns), strict=True):
        label, (_, unit, good) = _label(new, column, columns), columns[column]
        if column == "move" and None not in (before, after) and _is_least_move(old) != _is_least_move(new):
            before, after = (
                row.printed[column] if _is_least_move(row) else value
                for row, value in ((old, before), (new, after))
            )
        yield from value_change(column, label, before, after, good=good, unit=unit)


def _is_least_move(row: ModelRecord | WeaponRecord) -> bool:
    """Whether it is printed as an aircraft's 20+" is."""
    return "+" in row.printed.get("move", "")


def _agreement(old: ModelRecord | WeaponRecord, new: ModelRecord | WeaponRecord, columns: _Columns) -> float:
    return sum(a == b for a, b in zip(_cells(old, columns), _cells(new, columns), strict=True)) / len(columns)


def _near(name: float, agreement: float) -> float:
    return name + agreement if name >= 0.75 and name + agreement >= 1.3 else 0
