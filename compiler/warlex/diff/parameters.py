"""Changes to the numbers and switches of an edition."""

from collections.abc import Iterator

from pydantic import JsonValue

from warlex.diff.changes import Change, FieldChange, Provenance
from warlex.diff.side import Side
from warlex.diff.words import same_words
from warlex.model.ir.base import Span
from warlex.model.parameters import describe_parameter, parameter_title
from warlex.model.records import Parameter, Wording


def parameter_change(old: Parameter, new: Parameter, sides: tuple[Side, Side]) -> Change:
    summary = " -> ".join(describe_parameter(each.name, each.value) for each in (old, new))
    return Change(
        kind="parameter",
        change="changed",
        name=new.name,
        summary=f"{parameter_title(new.name)}: {summary}.",
        fields=tuple(
            FieldChange(path=path, old=before, new=after, summary=summary)
            for path, before, after in _single_values(new.name, old.value, new.value)
        ),
        paired_by="id",
        old_id=old.rule_id,
        new_id=new.rule_id,
        old_value=old.value,
        new_value=new.value,
        old_text=_sentence(old, sides[0]),
        new_text=_sentence(new, sides[1]),
        provenance=Provenance(old=old.provenance, new=new.provenance),
    )


def _single_values(path: str, old: JsonValue, new: JsonValue) -> Iterator[tuple[str, JsonValue, JsonValue]]:
    before, after = _parts(old), _parts(new)
    for key in sorted(before.keys() | after.keys()):
        if before.get(key) != after.get(key):
            yield path + key, before.get(key), after.get(key)


def _parts(value: JsonValue) -> dict[str, JsonValue]:
    """The single values in a value, by their paths. A list of numbers, such as failing rolls, is one."""
    if isinstance(value, dict):
        members = {f".{key}": member for key, member in value.items()}
    elif isinstance(value, list) and any(isinstance(member, dict) for member in value):
        members = {f"[{index}]": member for index, member in enumerate(value)}
    else:
        return {"": value}
    return {key + path: part for key, member in members.items() for path, part in _parts(member).items()}


def explains(old: Wording, new: Wording, spans: tuple[list[Span], list[Span]]) -> bool:
    """Whether two core rules differ only in the sentences that give changed parameters."""
    return any(spans) and same_words(_without(old.text, spans[0]), _without(new.text, spans[1]))


def _without(text: str, spans: list[Span]) -> str:
    return "".join(c for i, c in enumerate(text) if not any(start <= i < end for start, end in spans))


def _sentence(parameter: Parameter, side: Side) -> str | None:
    wordings = side.rules[parameter.rule_id].wordings
    text = next(wording.text for wording in wordings if wording.number == parameter.wording)
    return text[parameter.span[0] : parameter.span[1]] or None
