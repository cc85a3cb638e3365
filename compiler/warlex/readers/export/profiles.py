"""A datasheet's tables of figures: stat lines, weapons and keywords."""

import re
from typing import Literal

from warlex.model.raw import RawInvulnerable, RawKeyword, RawModel, RawWeapon
from warlex.readers.conventions import split_profile
from warlex.readers.export.table import Row, cells_of, distinct
from warlex.text.normalise import fold

_KINDS: dict[str, Literal["ranged", "melee"]] = {"ranged": "ranged", "range": "ranged", "melee": "melee"}
_WHOLE_UNIT = ("", "all", "all models")


def read_models(rows: list[Row]) -> tuple[RawModel, ...]:
    content = cells_of("name", "m", "t", "sv", "inv_sv", "inv_sv_descr", "w", "ld", "oc", "base_size")
    return tuple(
        RawModel(
            name=row.text("name"),
            move=row.text("m"),
            toughness=row.text("t"),
            save=row.text("sv"),
            wounds=row.text("w"),
            leadership=row.text("ld"),
            oc=row.text("oc"),
            invulnerable=_invulnerable(row),
            base_size=_base_size(row),
            place=row.place(),
        )
        for row in distinct(rows, content)
    )


def _invulnerable(row: Row) -> tuple[RawInvulnerable, ...]:
    value, note = row.text("inv_sv"), row.text("inv_sv_descr")
    if value in (None, "-", "–") and not note:
        return ()
    return (RawInvulnerable(value=value, note=note and note.lstrip("* ")),)


def _base_size(row: Row) -> str | None:
    size, note = row.text("base_size"), row.text("base_size_descr")
    return f"{size} ({note})" if size and note else size or note


def read_weapons(rows: list[Row]) -> tuple[RawWeapon, ...]:
    # `line` is often blank or repeated, so it is no part of what makes a row distinct.
    content = cells_of("dice", "name", "description", "range", "type", "a", "bs_ws", "s", "ap", "d")
    return tuple(filter(None, map(_weapon, distinct(rows, content))))


def _weapon(row: Row) -> RawWeapon | None:
    name, profile = split_profile(row.text("name") or "")
    if not name:
        row.report("empty_row", "the weapon has no name", "info" if not row["range"] else "warning")
        return None
    kind = _KINDS.get(fold(row["type"]))
    if kind is None and not row["range"]:
        row.report("unknown_type", f"{name} has no range, and is neither ranged nor melee")
        return None
    if kind is None:
        kind = "melee" if fold(row["range"]) == "melee" else "ranged"
        row.remark("unknown_type", f"{name} has the type “{row['type']}”; by its range it is {kind}")
    abilities = (ability.strip(" []") for ability in (row.text("description") or "").split(","))
    return RawWeapon(
        name=name,
        profile=profile,
        kind=kind,
        range=row.text("range"),
        attacks=row.text("a"),
        skill=row.text("bs_ws"),
        strength=row.text("s"),
        ap=row.text("ap"),
        damage=row.text("d"),
        abilities=tuple(filter(None, abilities)),
        dice=row.text("dice"),
        place=row.place(),
    )


def read_keywords(rows: list[Row]) -> tuple[RawKeyword, ...]:
    keywords = []
    for row in distinct(rows, lambda row: (row["keyword"], _model(row), row.flag("is_faction_keyword"))):
        if keyword := row.text("keyword"):
            is_faction = row.flag("is_faction_keyword")
            keywords.append(
                RawKeyword(keyword=keyword, is_faction=is_faction, model=_model(row), place=row.place())
            )
        else:
            row.report("empty_row", "the keyword is blank", "info")
    return tuple(keywords)


def _model(row: Row) -> str | None:
    model = row.text("model") or ""
    return None if fold(model) in _WHOLE_UNIT else re.sub(r"(?i)(?: models?)?(?: only)?:?$", "", model)
