"""The options that describe the table, which `attack` and `rank` share."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from warlex.rules import HasNames, ParsedRule


def _option(panel: str, metavar: str | None, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel)


_rules = partial(_option, "Rules (each can be repeated)")
rule_option = partial(_rules, "RULE")
table_option = partial(_option, "Situation")
Names = list[str] | None

Melee = Annotated[bool, typer.Option("--melee", help="Fight, and do not shoot.")]
Use = Annotated[Names, rule_option("A rule that the attacker uses. RULE=OPTION picks one of its options.")]
TargetUse = Annotated[Names, rule_option("A rule that the target uses.")]
Detachment = Annotated[
    Names,
    _rules("NAME", "The attacker's detachment, which brings its rules and the army's."),
]
TargetDetachment = Annotated[Names, _rules("NAME", "The target's detachment.")]
With = Annotated[
    Names,
    _rules("SENTENCE", "A rule of your own that the attacker has.", "--with"),
]
TargetWith = Annotated[
    Names,
    _rules("SENTENCE", "A rule of your own that the target has.", "--target-with"),
]
Army = Annotated[
    str | None, typer.Option(metavar="FILE", help="An army list, for its loadouts, leaders and detachments.")
]
Assume = Annotated[Names, rule_option("Take this rule's unknown conditions as met.")]
Cover = Annotated[bool, table_option(None, "The target has the benefit of cover.", "--cover")]
HalfRange = Annotated[bool, table_option(None, "The target is within half range.", "--half-range")]
Distance = Annotated[float | None, table_option("INCHES", "How far apart the units are.")]
Stationary = Annotated[bool, table_option(None, "The attacker remained stationary.", "--stationary")]
Charged = Annotated[bool, table_option(None, "The attacker charged this turn.", "--charged")]
TargetModels = Annotated[
    int | None,
    table_option("N", "The target's size; its smallest by default.", "--target-models", "--target-size"),
]
TargetLeader = Annotated[Names, table_option("UNIT", "A leader attached to the target.")]
State = Annotated[Names, table_option("NAME", "A state of the attacker, such as 'on objective'.")]
TargetState = Annotated[Names, table_option("NAME", "A state of the target, such as engaged.")]


def parsed(sentences: Names, context: "HasNames") -> "list[ParsedRule]":
    """The parser is loaded only if there is something to parse."""
    if not sentences:
        return []
    from warlex.rules import parse_rule

    return [parse_rule(each.replace("\\n", "\n"), context=context) for each in sentences]
