"""Making the change of one datasheet, detachment or rule, with its summary."""

from collections.abc import Iterable
from typing import Any, Literal

from warlex.diff.changes import Change, FieldChange, OwnerInfo, PairedBy, Provenance
from warlex.diff.edits import word_edits
from warlex.diff.fields import is_rename, overall_verdict, rename, sentence
from warlex.diff.owners import contents, named_rules
from warlex.diff.pairing import Pair
from warlex.diff.rules import text_change, value_changes
from warlex.diff.side import Owner, Side
from warlex.diff.words import singular
from warlex.model.records import DatasheetRecord, RuleRecord
from warlex.text.normalise import fold

_TITLES: dict[str, str] = {
    "composition": "unit composition",
    "damaged": "damaged profile",
    "faq": "FAQ",
    "leader": "leader rule",
    "loadout": "default wargear",
    "transport": "transport capacity",
}
# Sources give these a heading or none as they please, so their names do not count.
_NAMELESS = ("damaged", "composition", "loadout", "leader", "transport", "wargear_option")


def kind_of(owner: Owner) -> Literal["datasheet", "detachment"]:
    return "datasheet" if isinstance(owner, DatasheetRecord) else "detachment"


def kind_title(kind: str) -> str:
    """What players call a kind of record."""
    return _TITLES.get(kind, kind.replace("_", " "))


def subject(record: RuleRecord | Change) -> str:
    """What a summary calls a record, and starts with."""
    if record.name and record.kind not in _NAMELESS:
        return record.name
    title = kind_title(record.kind)
    return title[0].upper() + title[1:]


def owner_info(old: Owner | None, new: Owner | None) -> OwnerInfo:
    owner = new or old
    assert owner
    return OwnerInfo(
        **_owner_heading(owner),
        old_name=_old_name(old.name if old else None, owner.name),
        old_id=old.id if old else None,
        new_id=new.id if new else None,
    )


def lone_owner(owner: Owner, home: Side, *, gained: bool) -> Change:
    """A datasheet or detachment that came or went. Its rules come or go with it, as its fields and text."""
    side = "new" if gained else "old"
    texts = [f"{rule.name}\n{text}" for rule in named_rules(owner, home) if (text := rule.wordings[0].text)]
    return Change(
        **_owner_heading(owner),
        change="added" if gained else "removed",
        summary=f"{owner.name}: {'a new' if gained else 'a removed'} {kind_of(owner)}.",
        fields=tuple(contents(owner, home, gained=gained)),
        provenance=Provenance(**{side: owner.provenance}),
    ).model_copy(update={f"{side}_id": owner.id, f"{side}_text": "\n\n".join(texts) or None})


def paired_owner(old: Owner, new: Owner, how: PairedBy, changes: Iterable[FieldChange]) -> Change | None:
    fields = (*_renamed(old.name, new.name), *changes)
    if not fields:
        return None
    return Change(
        **_owner_heading(new),
        change="reworded" if all(map(is_rename, fields)) else "changed",
        old_name=_old_name(old.name, new.name),
        summary=sentence(new.name, (field.summary for field in sorted(fields, key=is_rename))),
        verdict=overall_verdict(fields),
        fields=fields,
        paired_by=_paired_by(how, old.id, new.id),
        old_id=old.id,
        new_id=new.id,
        provenance=Provenance(old=old.provenance, new=new.provenance),
    )


def lone_rule(rule: RuleRecord, owner: Owner | None, *, gained: bool) -> Change:
    side, wording = "new" if gained else "old", rule.wordings[0]
    if (rule.name and rule.kind not in _NAMELESS) or not wording.text:
        phrase = f"{'a new' if gained else 'a removed'} {kind_title(rule.kind)}"
    else:
        phrase = f"{'adds' if gained else 'drops'} ‘{_opening(wording.text)}’"
    return Change(
        **_rule_heading(rule, owner),
        change="added" if gained else "removed",
        summary=sentence(subject(rule), [phrase]),
        provenance=Provenance(**{side: wording.provenance}),
    ).model_copy(
        update={f"{side}_id": rule.id, f"{side}_text": wording.text, f"{side}_status": wording.status}
    )


def paired_rule(
    pair: Pair[RuleRecord], owner: Owner | None, *, alike: bool, same_text: bool
) -> Change | None:
    """The change of a rule, if any. `alike` is for one format; `same_text` sets the texts aside."""
    old, new = pair.old, pair.new
    before, after = old.wordings[0], new.wordings[0]
    named = new.kind not in _NAMELESS
    values = list(value_changes(old, new, alike))
    text, meanings = (None, []) if same_text else text_change(before, after)
    fields = (*values, *meanings, *(_renamed(old.name, new.name) if named else ()))
    if not text and not fields:
        return None
    phrases = [field.summary for field in fields]
    if text == "reworded":
        phrases.append("reworded, with the same meaning")
    elif text == "text_changed":
        phrases.append(word_edits(before.text, after.text))
    return Change(
        **_rule_heading(new, owner),
        change="changed" if values else text or "reworded",
        old_name=_old_name(old.name, new.name) if named else None,
        summary=sentence(subject(new), phrases),
        verdict=None if text == "text_changed" else overall_verdict(fields),
        fields=fields,
        paired_by=_paired_by(pair.how, old.id, new.id),
        old_id=old.id,
        new_id=new.id,
        old_text=before.text,
        new_text=after.text,
        old_status=before.status,
        new_status=after.status,
        provenance=Provenance(old=before.provenance, new=after.provenance),
    )


def _owner_heading(owner: Owner) -> dict[str, Any]:
    return {"kind": kind_of(owner), **owner.model_dump(include={"mode", "faction", "subfaction", "name"})}


def _rule_heading(rule: RuleRecord, owner: Owner | None) -> dict[str, Any]:
    heading = rule.model_dump(include={"kind", "mode", "faction", "name"})
    return heading | {"owner": owner.name if owner else rule.owner, "subfaction": owner and owner.subfaction}


def _opening(text: str, length: int = 20) -> str:
    words = text.split()
    return " ".join(words[:length]).removesuffix(".") + "…" * (len(words) > length)


def _renamed(old: str | None, new: str | None) -> list[FieldChange]:
    return [rename("name", old, new)] if old and new and singular(old) != singular(new) else []


def _old_name(old: str | None, new: str | None) -> str | None:
    return old if old and new and fold(old) != fold(new) else None


def _paired_by(how: PairedBy, old_id: str, new_id: str) -> PairedBy:
    """Ids are made of names, so a pair by spelling is a pair by id unless the spelling differs."""
    return "id" if how == "spelling" and old_id == new_id else how
