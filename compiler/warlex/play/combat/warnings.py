"""What the player asked for that could not be done, or that the rules do not allow."""

from collections.abc import Iterator, Sequence

from warlex.model.values import WeaponAbility
from warlex.play.combat.matchup import Matchup
from warlex.play.combat.rulebook import RuleInPlay
from warlex.play.combat.selection import Counted
from warlex.play.result import RuleNote
from warlex.play.table.legality import detachment_warnings, rule_warnings, unit_warnings
from warlex.play.table.states import ALLOWED_TO_SHOOT, state_warnings, states_in, states_of
from warlex.store import Rule
from warlex.text.normalise import fold

_IF_ALLOWED = "only if a rule allows it, which is taken to be so"


def unapplied_rules(matchup: Matchup, notes: Sequence[tuple[bool, RuleNote]]) -> dict[str, str | None]:
    """For the name of each rule that the player gave, a warning if it changed nothing."""
    both = ("attacker", "target")
    # Each has its name, the sides that may have it, and its ids. One that the player wrote has no id.
    given: list[tuple[str, Sequence[str], Sequence[str | None]]] = [
        *((rule.name or rule.id, both[:1], [rule.id]) for rule, _ in matchup.used),
        *((rule.name or rule.id, both[1:], [rule.id]) for rule, _ in matchup.target_used),
        *((rules[0].name or rules[0].id, both, [rule.id for rule in rules]) for rules in matchup.assumed),
        *((each.rule.name or "", (each.unit.side,), [None]) for each in matchup.by_hand),
    ]
    found: dict[str, str | None] = {}
    for name, sides, ids in given:
        own = [
            (applied, note.reason)
            for applied, note in notes
            if note.side in sides and note.id in ids and (note.id or note.name == name)
        ]
        reason = own[0][1] if own else "it does not bear on this attack"
        title = f"‘{name}’" if ids == [None] else name
        warning = None if any(applied for applied, _ in own) else f"{title} was not applied: {reason}"
        found[name] = found.get(name) or warning
    return found


def attacker_warnings(matchup: Matchup, attacks: Sequence[Counted]) -> Iterator[str]:
    """Those that depend on which unit attacks."""
    yield from unit_warnings(matchup.attacker, matchup.sheets)
    yield from detachment_warnings(matchup.sheets[0], matchup.detachments)
    yield from rule_warnings([rule for rule, _ in matchup.used], matchup.sheets, matchup.detachments)
    states = matchup.attacker.states
    shooting = [each for _, each in attacks if each.weapon.kind == "ranged" and not each.cannot_attack]
    if matchup.situation.indirect:
        direct = (each.weapon.name for each in shooting if not each.in_force.attack.has("indirect fire"))
        yield from (
            f"{name} has no Indirect Fire, so it shoots as if the target were visible" for name in direct
        )
    if ALLOWED_TO_SHOOT in states:
        return
    if shooting and "fell back" in states:
        yield f"a unit that fell back can shoot {_IF_ALLOWED}"
    elif "advanced" in states:
        slow = (each.weapon.name for each in shooting if "assault" not in each.in_force.start.working)
        yield from (f"{name} has no Assault, so it can shoot after an Advance {_IF_ALLOWED}" for name in slow)


def target_warnings(matchup: Matchup) -> Iterator[str]:
    sheets, detachments = matchup.target_sheets, matchup.target_detachments
    yield from unit_warnings(matchup.target, sheets)
    yield from detachment_warnings(sheets[0], detachments)
    yield from rule_warnings([rule for rule, _ in matchup.target_used], sheets, detachments)


def name_warnings(matchup: Matchup, attacks: Sequence[Counted]) -> Iterator[str]:
    """For the options and states that no rule in play has."""
    situation = matchup.situation
    if matchup.used or matchup.target_used:
        yield from (warning for each in attacks[0][1].held for warning in _unknown_options(each))
    for states in filter(None, (situation.states, situation.target_states)):
        sheets = [*matchup.sheets, *matchup.target_sheets]
        yield from state_warnings(states, lambda: states_asked(attacks), sheets)


def states_asked(attacks: Sequence[Counted]) -> set[str]:
    held = [each for _, attack in attacks for each in attack.held]
    rules = dict.fromkeys(each.rule for each in held if isinstance(each.rule, Rule))
    abilities: list[WeaponAbility] = [
        each for _, attack in attacks for each in attack.in_force.start.abilities
    ]
    return {fold(keyword) for each in abilities if each.against for keyword in each.against.keywords}.union(
        *map(states_of, rules), *(states_in(each.clause.script.flat) for each in held if each.clause)
    )


def _unknown_options(held: RuleInPlay) -> Iterator[str]:
    """A number can also be the result of a roll, or a count."""
    if held.clause:
        offered = [option for choice in held.clause.script.flat.choices for option in choice.options]
        for option in held.clause.options:
            if not option.isdecimal() and option not in map(fold, offered):
                yield f"{held.rule.name} has no option ‘{option}’; it has {', '.join(offered) or 'none'}"
