"""Says a clause again in plainer words, where its own would put it under the wrong scope."""

from itertools import pairwise

from warlex.lower import syntax
from warlex.lower.syntax import Clause, Phrase
from warlex.model import ir
from warlex.rules.bind.frames import Frame
from warlex.rules.bind.mentions import YOU


def apart_from_the_attack(clauses: syntax.Sentence) -> syntax.Sentence:
    """In "if you did X, add 1 to that attack’s Damage and, until Y, its weapons have Z as well", Z waits for
    no attack. It is a sentence of its own, under the same condition.
    """
    found = list(clauses[:1])
    for first, second in pairwise(clauses):
        match first, second:
            case Clause(link="stop", openers=[syntax.If(condition=syntax.Holds() as test) as asks]), Clause(
                link="and", openers=[syntax.Until()], effects=[syntax.Grant()], marks=["as_well"]
            ) if test.subject == YOU and syntax.noun_in(second.subject) == "weapon":
                second = second.but(link="stop", openers=(asks, *second.openers))
        found.append(second)
    return tuple(found)


def dice_of_the_move(clause: Clause, scopes: list[Frame]) -> Clause:
    """After "roll one D6: it can move up to the result", that is the dice that says how far it moves."""
    rolls = [frame for frame in scopes if isinstance(frame.scope, ir.RollDice)]
    if len(rolls) != 1 or not any(map(_is_as_far_as_the_dice, ir.walk(tuple(rolls[0].leaves())))):
        return clause
    match clause.effects:
        case [syntax.Reroll(roll=syntax.Roll(types=["distance"]) as roll) as reroll]:
            return clause.but(effects=(reroll.but(roll=roll.but(types=(), subject=None)),))
    return clause


def _is_as_far_as_the_dice(node: object) -> bool:
    return isinstance(node, ir.Distance) and isinstance(node.up_to, ir.Roll)


def rules_out_a_choice(clause: Clause) -> bool:
    """The units in "you cannot select units that…" are no particular ones, for later words to mean."""
    match clause.effects:
        case [syntax.Act(modality="cannot", action=syntax.Action(verb="select", object=Phrase(bare=True)))]:
            return clause.subject == YOU
    return False
