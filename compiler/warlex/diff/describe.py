"""Making the change of one datasheet, detachment or rule, with its summary."""

from collections.abc import Sequence

from warlex.diff.changes import Change, FieldChange, Note, OwnerInfo, PairedBy, Provenance
from warlex.diff.clauses import split_pieces
from warlex.diff.contents import contents, cost_of, named_rules, rule_cost
from warlex.diff.elsewhere import rules_called_on
from warlex.diff.fields import (
    INCOMPARABLE_MEANING,
    UNKNOWN_MEANING,
    is_rename,
    overall_verdict,
    passage_phrases,
    rename,
    sentence,
)
from warlex.diff.matching import is_section_of
from warlex.diff.meanings import Setting
from warlex.diff.pairing import Pair
from warlex.diff.passages import join_pieces, without_full_stop
from warlex.diff.rules import TextChange, limit_in_name
from warlex.diff.side import Owner, Side
from warlex.diff.transcription import is_misspelt_name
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
        kind="datasheet" if isinstance(owner, DatasheetRecord) else "detachment",
        mode=owner.mode,
        faction=owner.faction,
        subfaction=owner.subfaction,
        name=owner.name,
        old_name=_old_name(old.name if old else None, owner.name),
        old_id=old.id if old else None,
        new_id=new.id if new else None,
    )


def lone_owner(owner: Owner, info: OwnerInfo, home: Side, other: Side) -> Change:
    """A datasheet or detachment that came or went. What it holds is its fields and text."""
    gained = info.new_id is not None
    side = "new" if gained else "old"
    texts = [f"{rule.name}\n{text}" for rule in named_rules(owner, home) if (text := rule.wordings[0].text)]
    phrase = f"{'a new' if gained else 'a removed'} {info.kind}"
    if isinstance(owner, DatasheetRecord) and (original := home.original_of(owner)):
        available = f"{'newly' if gained else 'no longer'} available to {owner.faction}"
        is_older = other.has_datasheet(original.faction, original.name)
        phrase = (
            f"{available}, from {original.faction}"
            if is_older
            else f"{phrase} of {original.faction}, {available}"
        )
    return _owner_change(info).model_copy(
        update={
            "change": "added" if gained else "removed",
            "summary": sentence(owner.name, [phrase, *(cost_of(owner) if gained else ())]),
            "fields": tuple(contents(owner, home, gained=gained)),
            "provenance": Provenance(**{side: owner.provenance}),
            f"{side}_text": "\n\n".join(texts) or None,
        }
    )


def paired_owner(
    pair: Pair[Owner], info: OwnerInfo, changes: Sequence[FieldChange], same_format: bool
) -> Change | None:
    old, new = pair.old, pair.new
    fields = _without_slips((*_renamed(old.name, new.name), *changes), same_format)
    if not fields:
        return None
    return _owner_change(info).model_copy(
        update={
            "change": "reworded" if all(map(is_rename, fields)) else "changed",
            "summary": sentence(new.name, (field.summary for field in sorted(fields, key=is_rename))),
            "verdict": overall_verdict(fields),
            "fields": fields,
            "paired_by": _paired_by(pair.how, old.id, new.id),
            "provenance": Provenance(old=old.provenance, new=new.provenance),
        }
    )


def lone_rule(rule: RuleRecord, owner: OwnerInfo | None, *, gained: bool) -> Change:
    side, wording = "new" if gained else "old", rule.wordings[0]
    text = without_full_stop(join_pieces(split_pieces(wording.text)))
    if text and not (rule.name and rule.kind not in _NAMELESS):
        phrase = f"{'adds' if gained else 'drops'} ‘{text}’"
    elif gained:
        cost = f" ({cost})" if (cost := rule_cost(rule)) else ""
        phrase = f"a new {kind_title(rule.kind)}{cost}" + (f": ‘{text}’" if text else "")
    else:
        # The name of an ability can be a mere heading, which does not say what is lost.
        is_quoted = text and rule.kind == "ability"
        phrase = f"a removed {kind_title(rule.kind)}" + (f": ‘{text}’" if is_quoted else "")
    return _rule_change(rule, owner).model_copy(
        update={
            "change": "added" if gained else "removed",
            "summary": sentence(subject(rule), [phrase]),
            "provenance": Provenance(**{side: wording.provenance}),
            f"{side}_id": rule.id,
            f"{side}_text": wording.text,
            f"{side}_status": wording.status,
        }
    )


def paired_rule(
    pair: Pair[RuleRecord],
    owner: OwnerInfo | None,
    values: Sequence[FieldChange],
    text: TextChange,
    setting: Setting,
    new_side: Side,
) -> Change | None:
    """The change of a rule, if any. `values` is what differs outside its text."""
    old, new = pair.old, pair.new
    before, after = old.wordings[0], new.wordings[0]
    named = new.kind not in _NAMELESS
    renames = _without_slips(_renamed(old.name, new.name), setting.same_format) if named else ()
    if renames and pair.how == "contents" and (cut := _cut_or_grown(old, new)):
        renames = (renames[0].model_copy(update={"summary": cut}),)
    if not (text.change or values or renames):
        return None
    why = UNKNOWN_MEANING if setting.same_compiler else INCOMPARABLE_MEANING
    phrases = [*(field.summary for field in (*renames, *values)), *passage_phrases(text.passages, why)]
    # A section can have the rule's own name.
    phrases = [phrase.removeprefix(f"{subject(new)}: ") for phrase in phrases]
    if text.passages:
        phrases += limit_in_name(before, after, values)
        phrases += rules_called_on(text.passages, before.text, after.text, new_side)
    if text.change == "reworded":
        phrases.append("otherwise only reworded" if values else "reworded, with the same meaning")
    fields = (*values, *text.fields, *renames)
    return _rule_change(new, owner).model_copy(
        update={
            "change": "changed" if values else text.change or "reworded",
            "old_name": _old_name(old.name, new.name) if named else None,
            "summary": sentence(subject(new), phrases),
            "verdict": None if text.passages else overall_verdict(fields),
            "fields": fields,
            "passages": text.passages,
            "paired_by": _paired_by(pair.how, old.id, new.id),
            "old_id": old.id,
            "new_id": new.id,
            "old_text": before.text,
            "new_text": after.text,
            "old_status": before.status,
            "new_status": after.status,
            "provenance": Provenance(old=before.provenance, new=after.provenance),
        }
    )


def _cut_or_grown(old: RuleRecord, new: RuleRecord) -> str | None:
    if is_section_of(new, old):
        return f"was a section of {old.name}, which it replaces"
    return f"replaces {old.name}, and has that as a section" if is_section_of(old, new) else None


def move(old_owner: str, new_owner: str) -> FieldChange:
    return FieldChange(
        path="owner", old=old_owner, new=new_owner, summary=f"moves from {old_owner} to {new_owner}"
    )


def gap_note(owner: OwnerInfo | None, rule: RuleRecord | None, reason: str, *, partly: bool = False) -> Note:
    """That a part of a datasheet or, with `rule`, of a rule could not be compared."""
    summary = (
        f"{subject(rule)}: not {'fully ' * partly}compared, as {reason}."
        if rule
        else f"Not compared: {reason}."
    )
    return _note(owner, rule, summary)


def doubt_note(change: Change, reason: str) -> Note:
    """That a change may be none. The note still quotes what differs."""
    quoted = "; ".join(passage.summary for passage in change.passages)
    return Note(
        **change.model_dump(include={"kind", "faction", "owner", "name"}),
        why="gap",
        owner_key=next(iter(change.owner_keys), None),
        summary=f"{subject(change)}: may be no change, as {reason}{f': {quoted}' * bool(quoted)}.",
    )


def merged_note(owner: OwnerInfo | None, rule: RuleRecord, host: RuleRecord, snapshot: str) -> Note:
    summary = f"{subject(rule)}: merged into {subject(host)} in {snapshot}, and no change."
    return _note(owner, rule, summary).model_copy(update={"why": "merged"})


def _note(owner: OwnerInfo | None, rule: RuleRecord | None, summary: str) -> Note:
    record = rule or owner
    assert record
    return Note(
        why="gap",
        kind=record.kind,
        faction=record.faction,
        owner=owner.name if owner else None,
        owner_key=owner.key if owner else None,
        name=record.name,
        summary=summary,
    )


def _owner_change(info: OwnerInfo) -> Change:
    """A change that says only where its datasheet or detachment is."""
    place = info.model_dump(exclude={"not_compared"})
    return Change(**place, change="changed", summary="", owner_keys=(info.key,), provenance=Provenance())


def _rule_change(rule: RuleRecord, owner: OwnerInfo | None) -> Change:
    """A change that says only where its rule is."""
    return Change(
        **rule.model_dump(include={"kind", "mode", "faction", "name"}),
        owner=owner.name if owner else rule.owner,
        subfaction=owner.subfaction if owner else None,
        owner_keys=(owner.key,) if owner else (),
        change="changed",
        summary="",
        provenance=Provenance(),
    )


def _renamed(old: str | None, new: str | None) -> list[FieldChange]:
    return [rename("name", old, new)] if old and new and singular(old) != singular(new) else []


def _without_slips(fields: Sequence[FieldChange], same_format: bool) -> tuple[FieldChange, ...]:
    return tuple(field for field in fields if same_format or not is_misspelt_name(field))


def _old_name(old: str | None, new: str | None) -> str | None:
    return old if old and new and fold(old) != fold(new) else None


def _paired_by(how: PairedBy, old_id: str, new_id: str) -> PairedBy:
    """Ids are made of names, so a pair by spelling is a pair by id unless the spelling differs."""
    return "id" if how == "spelling" and old_id == new_id else how
