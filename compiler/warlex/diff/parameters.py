"""Changes to the numbers and switches of an edition."""

import json
from collections.abc import Callable
from typing import Any

from pydantic import JsonValue

from warlex.diff.changes import Change, FieldChange, Provenance
from warlex.diff.side import Side
from warlex.diff.words import same_words
from warlex.model.records import Parameter, Wording


def _rolls(value: list[int]) -> str:
    return "fails on " + " or ".join(map(str, value))


# Each parameter's title and the English for its value, in the order in which reports give them.
_PHRASES: dict[str, tuple[str, Callable[[Any], str]]] = {
    "engagement_range.horizontal": ("Engagement range", '{}" horizontally'.format),
    "engagement_range.vertical": ("Engagement range", '{}" vertically'.format),
    "hazardous.fails_on": ("Hazard rolls", _rolls),
    "hazardous.mortal_wounds": (
        "Hazard rolls",
        lambda n: f"{n} mortal wound{'s' * (n != 1)} for each failure",
    ),
    "lethal_hits.optional": ("Lethal Hits", lambda optional: "optional" if optional else "compulsory"),
    "deep_strike.distance": ("Deep Strike", 'more than {}"'.format),
}
_LEADING = ("engagement_range", "hazardous", "cover", "lethal_hits", "deep_strike", "stealth")


def parameter_order(name: str) -> tuple[int, str]:
    topic = name.partition(".")[0]
    return _LEADING.index(topic) if topic in _LEADING else len(_LEADING), name


def describe(name: str, value: JsonValue) -> tuple[str, str]:
    """A parameter's title, and its value in English."""
    if name in _PHRASES:
        title, phrase = _PHRASES[name]
        return title, phrase(value)
    topic, _, aspect = name.replace("_", " ").partition(".")
    shown = value if isinstance(value, str) else json.dumps(value, sort_keys=True)
    return topic.capitalize(), f"{aspect} {shown.replace('_', ' ')}".strip()


def parameter_change(old: Parameter, new: Parameter, sides: tuple[Side, Side]) -> Change:
    (title, before), (_, after) = describe(old.name, old.value), describe(new.name, new.value)
    summary = f"{before} -> {after}"
    return Change(
        kind="parameter",
        change="changed",
        name=new.name,
        summary=f"{title}: {summary}.",
        fields=(FieldChange(path=new.name, old=old.value, new=new.value, summary=summary),),
        paired_by="id",
        old_id=old.rule_id,
        new_id=new.rule_id,
        old_text=_sentence(old, sides[0]),
        new_text=_sentence(new, sides[1]),
        provenance=Provenance(old=old.provenance, new=new.provenance),
    )


def explains(old: Wording, new: Wording, spans: tuple[list[tuple[int, int]], list[tuple[int, int]]]) -> bool:
    """Whether two core rules differ only in the sentences that give changed parameters."""
    return any(spans) and same_words(_without(old.text, spans[0]), _without(new.text, spans[1]))


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    return "".join(c for i, c in enumerate(text) if not any(start <= i < end for start, end in spans))


def _sentence(parameter: Parameter, side: Side) -> str | None:
    wordings = side.rules[parameter.rule_id].wordings
    text = next(wording.text for wording in wordings if wording.number == parameter.wording)
    return text[parameter.span[0] : parameter.span[1]] or None
