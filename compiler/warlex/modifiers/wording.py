"""Conditions in plain words."""

from warlex.modifiers.conditions import ALWAYS, Condition, Every, Fact, Negation, Some
from warlex.modifiers.facts import MEANINGS, Who

_NAMES: dict[Who | None, tuple[str, str]] = {
    "attacker": ("the attacking unit", "the attacking model"),
    "target": ("the target", "the target model"),
    "subject": ("the unit", "the model"),
    "bearer": ("the bearer’s unit", "the bearer"),
    "other": ("its unit", "it"),
    None: ("the weapon", "the attack"),
}


def in_words(condition: Condition) -> str:
    match condition:
        case Every(parts):
            return " and ".join(map(_part, parts))
        case Some(parts):
            return " or ".join(map(_part, parts))
        case Negation(inner):
            return f"it is not so that {_part(inner)}"
        case Fact():
            unit, model = _NAMES[condition.of]
            words = MEANINGS[condition.fact].format(
                unit=unit,
                model=model,
                value=_value(condition),
                stat=str(condition.stat).replace("_", " "),
                which="it is any model"
                if condition.which in (None, ALWAYS)
                else _part(condition.which or ALWAYS),
            )
            return words.replace(" is ", " is wholly ", 1) if condition.wholly else words
    return condition.gap


def _part(condition: Condition) -> str:
    return f"({in_words(condition)})" if isinstance(condition, Every | Some) else in_words(condition)


def _value(fact: Fact) -> str:
    if fact.fact == "moved" and fact.value is None:
        return "Normal"
    inches = isinstance(fact.value, int) and fact.fact in ("within", "near", "near_bearer")
    return f'{fact.value}"' if inches else str(fact.value).replace("_", " ")
