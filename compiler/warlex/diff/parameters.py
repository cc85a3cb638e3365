"""Changes to the numbers and switches of an edition."""

from collections.abc import Iterator

from pydantic import JsonValue

from warlex.diff.changes import Change, FieldChange, Provenance
from warlex.diff.side import Side
from warlex.diff.words import letters, same_words
from warlex.model.ir.base import Span
from warlex.model.parameters import describe_parameter, parameter_title
from warlex.model.records import Parameter, Wording

# Parameters that are exceptions to another, and would mislead if either were shown alone.
_EXCEPTIONS = {
    "coherency.neighbours": "coherency.large_unit",
    "hazardous.mortal_wounds": "hazardous.mortal_wounds_monster_vehicle",
    "indirect_fire.fails_on": "indirect_fire.fails_on_when_spotted",
}
# A parameter that a rulebook does without if it has one of another aspect, and what it has instead.
_REPLACED = {"army.detachments": ("detachment_points", "as many as the army’s detachment points pay for")}
_GENERAL_RULES = {exception: general for general, exception in _EXCEPTIONS.items()}


def would_state(name: str, side: Side, other: Side) -> bool:
    """Whether `side`, which lacks a parameter of `other`, would have it if its rules gave one."""
    parameter = other.parameters[name]
    sentence = _sentence(parameter, other)
    core = [rule for rule in side.rules_of(None) if rule.kind in ("core_rule", "stratagem")]
    # An earlier compiler may not have read this parameter from the same words.
    if sentence and any(letters(sentence) in letters(rule.wordings[0].text) for rule in core):
        return False
    topic = name.partition(".")[0]
    sources = {each.rule_id for each in side.parameters.values() if each.name.startswith(f"{topic}.")}
    sources |= {rule.id for rule in core if rule.name == other.rules[parameter.rule_id].name}
    return side.has_rulebook and sources.isdisjoint(side.doubted_parameter_rules)


def parameter_change(name: str, sides: tuple[Side, Side], same_compiler: bool) -> Change | None:
    old, new = (side.parameters.get(name) for side in sides)
    texts = [_sentence(each, side) if each else None for each, side in zip((old, new), sides, strict=True)]
    values = [each.value if each else None for each in (old, new)]
    same_sentence = texts[0] and texts[0] == texts[1]
    if values[0] == values[1] or (same_sentence and (not same_compiler or _in_equal_rules(name, sides))):
        return None
    old_phrase, new_phrase = (_phrase(name, side) for side in sides)
    summary = f"{old_phrase} -> {new_phrase}"
    return Change(
        kind="parameter",
        change="changed" if old and new else "added" if new else "removed",
        name=name,
        summary=f"{parameter_title(name)}: {summary}.",
        fields=tuple(
            FieldChange(path=path, old=before, new=after, summary=summary)
            for path, before, after in _single_values(name, *values)
        ),
        paired_by="id" if old and new else None,
        old_id=old.rule_id if old else None,
        new_id=new.rule_id if new else None,
        old_value=values[0],
        new_value=values[1],
        old_phrase=old_phrase,
        new_phrase=new_phrase,
        old_text=texts[0],
        new_text=texts[1],
        provenance=Provenance(old=old.provenance if old else (), new=new.provenance if new else ()),
    )


def _in_equal_rules(name: str, sides: tuple[Side, Side]) -> bool:
    old, new = (side.rules[side.parameters[name].rule_id].wordings[0].text for side in sides)
    return old == new


def _phrase(name: str, side: Side) -> str:
    """A side's value in English, with its exception or with the rule that it is an exception to."""
    general = _GENERAL_RULES.get(name, name)
    found = (side.parameters.get(each) for each in (general, _EXCEPTIONS.get(general, "")))
    if phrase := ", but ".join(describe_parameter(each.name, each.value) for each in found if each):
        return phrase
    aspect, instead = _REPLACED.get(name, ("", ""))
    if any(each.partition(".")[2] == aspect for each in side.parameters):
        return instead
    topic = name.partition(".")[0]
    return (
        "not stated" if any(each.startswith(f"{topic}.") for each in side.parameters) else "no such core rule"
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
