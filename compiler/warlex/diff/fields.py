"""Making the single-value changes of which a record's change consists."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from warlex.diff.changes import FieldChange, Passage, Verdict
from warlex.model.values import Dice

Value = int | str | Dice | None

HIGHER, LOWER = 1, -1
UNKNOWN_MEANING = "not compiled, so the meaning is unknown"
INCOMPARABLE_MEANING = "compiled by different versions of warlex, so the meaning is not compared"


@dataclass(frozen=True)
class Gap:
    """A part of a record that cannot be compared."""

    what: str
    reason: str


def value_change(
    path: str, label: str, old: Value, new: Value, *, good: int = 0, unit: str = ""
) -> Iterator[FieldChange]:
    """The change of a value that both sides know. `good` says whether HIGHER or LOWER suits the owner."""
    if old is not None and new is not None and old != new:
        yield FieldChange(
            path=path,
            old=plain(old),
            new=plain(new),
            verdict=_direction(old, new, good),
            summary=f"{label} {_shown(old, unit)} -> {_shown(new, unit)}".lstrip(),
        )


def presence_change(path: str, label: str, value: JsonValue, *, gained: bool) -> FieldChange:
    """Something that only one side has."""
    old, new = (None, value) if gained else (value, None)
    return FieldChange(path=path, old=old, new=new, summary=f"{'gains' if gained else 'loses'} {label}")


def member_changes(
    path: str, old: Mapping[str, str], new: Mapping[str, str], label: str = "{}"
) -> Iterator[FieldChange]:
    """The changes to a set whose members are given as identity: spelling."""
    for key in sorted(old.keys() | new.keys()):
        if key not in old or key not in new:
            member = new[key] if key in new else old[key]
            yield presence_change(path, label.format(member), member, gained=key in new)
        elif old[key] != new[key]:
            yield from value_change(path, "", old[key], new[key])


def rename(path: str, old: str, new: str) -> FieldChange:
    return FieldChange(path=path, old=old, new=new, summary=f"{old} is now called {new}")


def within(path: str, label: str, fields: Iterable[FieldChange]) -> Iterator[FieldChange]:
    """The fields of a part of a record, as fields of the whole."""
    for field in fields:
        summary = f"{label} {field.summary}".lstrip()
        yield field.model_copy(update={"path": f"{path}.{field.path}", "summary": summary})


def is_rename(field: FieldChange) -> bool:
    return field.path == "name" or field.path.endswith("].name")


def overall_verdict(fields: Sequence[FieldChange]) -> Verdict | None:
    """Better or worse only when every change agrees."""
    verdicts = {field.verdict for field in fields if not is_rename(field) and field.old != field.new}
    if {"better", "worse"} <= verdicts:
        return "mixed"
    return verdicts.pop() if len(verdicts) == 1 else None


def sentence(subject: str, phrases: Iterable[str]) -> str:
    return f"{subject}: {'; '.join(dict.fromkeys(phrases))}."


def passage_phrases(passages: Sequence[Passage], why: str = UNKNOWN_MEANING) -> list[str]:
    """The passages' summaries. The last of those that did not compile says so, or each if some others did."""
    mixed = any(passage.compiled for passage in passages)
    return [
        f"{passage.summary} ({why})"
        if not passage.compiled and (mixed or passage is passages[-1])
        else passage.summary
        for passage in passages
    ]


def plain(value: Value) -> int | str | None:
    return str(value) if isinstance(value, Dice) else value


def _shown(value: int | str | Dice, unit: str) -> str:
    if isinstance(value, int):
        return f"{value}{unit}"
    return "none" if value == "-" else str(value)


def _direction(old: Value, new: Value, good: int) -> Verdict | None:
    """A roll is better only if neither its least nor its greatest result is worse."""
    if not good or not isinstance(old, int | Dice) or not isinstance(new, int | Dice):
        return None
    gains = [good * (after - before) for before, after in zip(_results(old), _results(new), strict=True)]
    if min(gains) >= 0 < max(gains):
        return "better"
    return "worse" if max(gains) <= 0 > min(gains) else None


def _results(value: int | Dice) -> tuple[int, int]:
    """The least and the greatest result."""
    if isinstance(value, int):
        return value, value
    return value.count + value.bonus, value.count * value.sides + value.bonus
