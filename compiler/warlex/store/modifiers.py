"""Stores each rule's modifiers, and reads them back."""

from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter

from pydantic_core import to_json

from warlex.model.records import RuleRecord
from warlex.modifiers import RuleModifiers
from warlex.store.database import Database
from warlex.store.rows import TableRows

_PLAIN_COLUMNS = attrgetter(
    "option", "activation", "need", "side", "stat", "operation", "optional", "minimum", "maximum", "times",
    "after_failed", "effect",
)  # fmt: skip


def modifier_rows(
    rules: Iterable[tuple[RuleRecord, RuleModifiers]], keys: Mapping[str, int]
) -> list[TableRows]:
    """`keys` has each rule's key by its id."""
    whole: list[Sequence[object]] = []
    rows: list[Sequence[object]] = []
    for rule, flat in rules:
        plain = flat.as_json()
        whole.append((keys[rule.id], to_json(plain).decode()))
        for position, (row, fields) in enumerate(
            zip(flat.modifiers, plain.get("modifiers", ()), strict=True)
        ):
            value = row.value if isinstance(row.value, int | None) else str(row.value)
            condition, results = (
                to_json(fields["when"]).decode(),
                row.results and to_json(row.results).decode(),
            )
            rows.append((keys[rule.id], position, value, condition, results, *_PLAIN_COLUMNS(row)))
    return [TableRows("rule_modifiers", (), whole), TableRows("modifiers", (), rows)]


def stored_modifiers(database: Database, key: int, rule_id: str) -> RuleModifiers | None:
    """None if the corpus is from before modifiers were stored."""
    if not database.has_column("rule_modifiers", "rule"):
        return None
    stored = database.document(RuleModifiers, "SELECT flat FROM rule_modifiers WHERE rule = ?", key)
    return stored or RuleModifiers(rule_id=rule_id)
