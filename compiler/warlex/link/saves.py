"""Invulnerable saves, and the footnotes under a stat line that limit them."""

import re
from collections.abc import Callable
from typing import Literal

from warlex.link.cells import Cells, is_no_value
from warlex.link.spelling import singular_key
from warlex.model.raw import RawInvulnerable
from warlex.model.records import InvulnerableSave
from warlex.text.normalise import tidy

Against = Literal["ranged", "melee"]

_AGAINST = re.compile(
    r"(?:(?:this model has|models in this unit have) an? "
    r"|(?:th\w+ invulnerable save .*)?improved to (?:an? )?)?"
    r"(?:(?P<value>[2-6])\+ (?:invulnerable save )?)?against (?P<kind>ranged|melee) attacks(?: only)?",
    re.IGNORECASE,
)
_MODELS = re.compile(r"(?P<only>.+?)(?: models?)? only|excluding (?:the )?(?P<excluding>.+)", re.IGNORECASE)


def read_saves(
    raw: RawInvulnerable, model: str, unit: list[str], cells: Cells, keep_footnote: Callable[[str], str]
) -> list[InvulnerableSave] | None:
    """The saves that one box gives `model`, one of the stat lines named in `unit`. None if they are unknown.

    A footnote that says more than the kind of attack or the model goes to `keep_footnote`, which gives
    the id of the rule that it has become.
    """
    note = tidy(raw.note or "").strip("* ")
    if raw.value is None:
        message = f"the invulnerable save has a footnote ({note}) but no value, so it is unknown"
        cells.findings.warn("missing_save", message, cells.place)
        return None
    value = cells.number("invulnerable", raw.value)
    if value is None and not is_no_value(raw.value):
        return None
    cells.printed.pop("invulnerable", None)
    if against := _AGAINST.fullmatch(note.rstrip(".")):
        return _saves_against(value, against)
    rule_id = None
    applies = _applies_to(model, unit, note.rstrip(".")) if note else None
    if note and applies is None:
        rule_id = keep_footnote(note)
    if value is None or applies is False:
        return []
    if "*" in raw.value and not note:
        cells.findings.warn("missing_footnote", "the invulnerable save's footnote is missing", cells.place)
        return [InvulnerableSave(value=value, conditional=True)]
    limited = rule_id is not None and "improved to" not in note
    named = _MODELS.fullmatch(note.rstrip(".")) if limited else None
    excluding = named["excluding"] if named else None
    return [InvulnerableSave(value=value, conditional=limited, rule_id=rule_id, excluding=excluding)]


def _saves_against(value: int | None, note: re.Match[str]) -> list[InvulnerableSave]:
    """A footnote with a value of its own adds a save; any other limits the one in the box."""
    kind: Against = "ranged" if note["kind"].lower() == "ranged" else "melee"
    limited = int(note["value"]) if note["value"] else value
    always = [InvulnerableSave(value=value)] if value not in (None, limited) else []
    return [*always, InvulnerableSave(value=limited, against=kind)] if limited else []


def _applies_to(model: str, unit: list[str], note: str) -> bool | None:
    """Whether a footnote that names a stat line gives `model` the save; None for any other footnote."""
    match = _MODELS.fullmatch(note)
    named = singular_key(match["only"] or match["excluding"]) if match else None
    lines = {singular_key(name) for name in unit}
    # If the only stat line is excluded, the save belongs to other models that share that line.
    if not match or named not in lines or (match["excluding"] and len(lines) == 1):
        return None
    return (named == singular_key(model)) == bool(match["only"])
