"""Decides the facts that the player settles, by using a rule and picking its options."""

from warlex.modifiers import Choice, Fact
from warlex.play.applying.changes import change_of
from warlex.play.applying.clauses import Clause
from warlex.play.table.units import Unit, unit_has_keyword
from warlex.play.truth import Truth, needs_use, some, unknown
from warlex.play.wording import describe
from warlex.text.normalise import fold

_NEEDS = {
    "cost": "it has a cost",
    "limit": "its use is limited",
    "choice": "the player picks what it affects",
    "roll": "it calls for a roll",
    "consent": "it is optional",
    "time": "it has to be set off",
    "event": "it has to be set off",
}
_ROUNDS = range(1, 6)


def decide(fact: Fact, clause: Clause, own: Unit) -> Truth:
    value = str(fact.value)
    match fact.fact:
        case "used" if not clause.used:
            return needs_use(_NEEDS[value])
        case "used":
            # An enhancement or an army's rule is used just to have it, which makes no event happen.
            return value != "event" or clause.kind in ("ability", "damaged", "stratagem") or unknown()
        case "option":
            return some(
                _is_picked(value, each, clause)
                for each in clause.script.flat.choices
                if value in each.options
            )
        case "rolled" | "spent" if clause.number is None:
            what = "the result of its roll" if fact.fact == "rolled" else "how much is spent"
            return needs_use(f"it needs {what}", value)
        case "rolled" | "spent":
            return (clause.number or 0) >= int(value)
        case "test_passed":
            return own.state("test passed")
        case "army_faction":
            # An allied unit need not share its army's faction, so only a match settles it.
            return unit_has_keyword(own, value) is True or own.state(f"army faction {value}")
        case "battle_round":
            given = next((each for each in _ROUNDS if own.state(f"round {each}") is True), None)
            return given >= int(value) if given else own.state(f"round {value}")
    return unknown()


def _is_picked(option: str, choice: Choice, clause: Clause) -> Truth:
    picks = clause.picks(choice)
    if 0 < len(picks) <= choice.most:
        return option in picks
    listed = "; ".join(f"{n}: {_title(each, clause)}" for n, each in enumerate(choice.options, 1))
    wanted = "one" if choice.most == 1 else f"up to {choice.most}"
    return needs_use(f"it needs {wanted} of its options ({listed})", fold(option))


def _title(option: str, clause: Clause) -> str:
    """An option with no name is known by what it does."""
    if not option.isdecimal():
        return option
    changes = (change_of(row) for row in clause.script.flat.modifiers if row.option == option)
    return ", ".join(dict.fromkeys(map(describe, filter(None, changes)))) or "nothing for an attack"
