"""What `show --json` and `search --json` print."""

from typing import Any

from warlex.export.files import json_of
from warlex.store import Datasheet, Detachment, Entry, Hit, Rule, Term


def json_of_entry(entry: Entry) -> dict[str, Any]:
    """A record as the JSON files have it, with its snapshot, its own rules and their diagnostics."""
    fields: dict[str, Any] = {
        "type": type(entry).__name__.lower(),
        "snapshot": entry.snapshot.id,
        **json_of(entry.record),
    }
    diagnostics = list(entry.diagnostics)
    if isinstance(entry, Datasheet | Detachment):
        fields["rules"] = [json_of(rule.record) for rule in entry.rules]
        diagnostics += [diagnostic for rule in entry.rules for diagnostic in rule.diagnostics]
    if isinstance(entry, Rule):
        for listed, term in zip(fields["terms"], entry.terms, strict=True):
            listed["used_by"] = [rule.id for rule in term.users]
    if isinstance(entry, Term):
        fields |= {"rule_id": entry.rule.id, "used_by": [rule.id for rule in entry.users]}
    if isinstance(entry, Datasheet):
        diagnostics += [diagnostic for weapon in entry.weapons or () for diagnostic in weapon.diagnostics]
    return fields | {"diagnostics": [json_of(diagnostic) for diagnostic in diagnostics]}


def json_of_hit(hit: Hit) -> dict[str, Any]:
    rule = hit.rule
    wording = next(wording for wording in rule.wordings if wording.number == hit.wording)
    return {
        "snapshot": rule.snapshot.id,
        **rule.record.model_dump(include={"id", "kind", "mode", "faction", "owner", "name"}),
        "wording": hit.wording,
        "status": wording.status,
        "text": wording.text,
        "excerpt": hit.excerpt,
    }
