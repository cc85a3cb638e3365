"""Picks out of the rules in force the effects that apply before the battle, and the sentences that may."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from warlex.army.findings import ProblemKind
from warlex.army.muster import Muster, Unit
from warlex.model import ir
from warlex.model.ir.armies import OneChapter
from warlex.model.ir.sorts import MUSTERING_STEPS
from warlex.store import Detachment, Faction, Rule
from warlex.text.normalise import fold

_STEPS = {"muster_armies", "declare_battle_formations", *MUSTERING_STEPS}
# Words with which a sentence that did not compile is likely to concern a list. They only ever raise a doubt.
_CUES: dict[ProblemKind, re.Pattern[str]] = {
    "faction": re.compile(
        r"\b(?:can|cannot|must) (?:only )?(?:include|be included)\b|\binclude in your army"
        r"|\bas your army faction|\bcombined points (?:cost|value)"
    ),
    "warlord": re.compile(r"\b(?:be|as) your warlord"),
    "enhancement": re.compile(r"\b(?:given|give|take|number of) (?:\w+ ){0,4}enhancement"),
    "leader": re.compile(r"\b(?:can|cannot|must) (?:\w+ ){0,2}(?:attach|attached|join)\b"),
    "detachment": re.compile(
        r"\b(?:gains?|ha(?:ve|s)) (?:the )?(?:battleline|character)\b|\bmustering\b|\bmuster armies"
        r"|\bcannot be taken with"
    ),
}
_ALLOWS = re.compile(r"^(?!no |none ).*\b(?:can|may|gains?|even|not count|loses?)\b")


@dataclass(frozen=True)
class Clause:
    """One effect, with all that the scopes around it ask."""

    effect: ir.Node
    rule: Rule
    # The unit whose ability or enhancement it is.
    owner: Unit | None
    conditions: tuple[ir.Node, ...] = ()
    optional: bool = False
    # It gives way to any rule that says otherwise.
    by_default: bool = False
    # It applies once for each of these.
    for_each: ir.Node | None = None


@dataclass(frozen=True)
class Unread:
    """A sentence that did not compile. `text` is folded, starts a sentence earlier, and can be unknown."""

    kind: ProblemKind | None
    rule: Rule
    owner: Unit | None
    text: str
    # False if it can only forbid.
    may_allow: bool = True

    def may_concern(self, unit: Unit) -> bool:
        if self.owner is unit or not self.text:
            return self.owner in (unit, None)
        names = [unit.name, *(each.keyword for each in (unit.sheet and unit.sheet.keywords) or ())]
        return any(fold(name).removesuffix("s") in self.text for name in names)


def rules_in_force(army: Muster) -> Iterator[tuple[Rule, Unit | None]]:
    header = army.header
    for detachment in dict.fromkeys(header.detachments):
        yield from ((rule, None) for rule in detachment.detachment_rules)
    factions = dict.fromkeys([header.faction, *(unit.sheet.faction for unit in army.units if unit.sheet)])
    # Several factions can list one rule, such as that for the allies whom they share.
    army_rules: dict[str, Rule] = {}
    for faction in filter(None, factions):
        for rule in faction.army_rules:
            if _binds(rule, faction, army):
                army_rules.setdefault(rule.meaning or rule.text or rule.id, rule)
    yield from ((rule, None) for rule in army_rules.values())
    for unit in army.units:
        yield from (
            (rule, unit) for rule in (*(unit.sheet.abilities if unit.sheet else ()), *unit.enhancements)
        )


def _binds(rule: Rule, faction: Faction, army: Muster) -> bool:
    """A faction's rules can be for one of its chapters, or for letting its units into other armies."""
    if rule.mode != "standard":
        return False
    if faction is not army.header.faction:
        admits = any(isinstance(node, ir.Action) and node.verb == "include" for node in ir.walk(rule.ir))
        return (admits and any(is_permit(c) for c in clauses_of(rule, None))) or rule.status != "compiled"
    own = [
        effect.chapter for effect in (rule.ir.effects if rule.ir else ()) if isinstance(effect, OneChapter)
    ]
    chapters = {fold(each or "") for each in (army.header.chapter, *(unit.chapter for unit in army.units))}
    return all(fold(chapter) in chapters for chapter in own)


def is_permit(clause: Clause) -> bool:
    """Whether it lets the army include something."""
    match clause.effect:
        case ir.Act(modality=modality, action=ir.Action(verb="include")):
            return modality == "can" or (modality == "must" and clause.optional)
    return False


def clauses_of(rule: Rule, owner: Unit | None) -> Iterator[Clause]:
    for effect in (*rule.ir.effects, *rule.ir.restrictions) if rule.ir else ():
        yield from _opened(Clause(effect, rule, owner))


def _opened(clause: Clause) -> Iterator[Clause]:
    match scope := clause.effect:
        case ir.If() | ir.While() | ir.Instead():
            clause = replace(clause, conditions=(*clause.conditions, *filter(None, [scope.condition])))
        case ir.May():
            clause = replace(clause, optional=True)
        case ir.ByDefault():
            clause = replace(clause, by_default=True)
        case ir.ForEach():
            clause = replace(clause, for_each=scope.things)
        case ir.When() if any(map(_is_before_the_battle, scope.triggers)):
            pass
        case ir.Part() | ir.Despite():
            pass
        case _:
            yield clause
            return
    for effect in scope.effects:
        yield from _opened(replace(clause, effect=effect))


def _is_before_the_battle(trigger: ir.Trigger) -> bool:
    return any(
        (isinstance(node, ir.Timing) and node.step in _STEPS)
        or (isinstance(node, ir.Action) and node.verb in ("muster", "include"))
        or (isinstance(node, ir.Action) and node.verb == "add" and ir.Role(role="your_army") in ir.walk(node))
        for node in ir.walk(trigger)
    )


def unread_sentences(rule: Rule, owner: Unit | None) -> Iterator[Unread]:
    if rule.status in ("partial", "unparsed") and not rule.text:
        yield Unread(None, rule, owner, "")
    elif rule.status in ("partial", "unparsed"):
        yield from (unread for unread, is_compiled in _cued(rule, owner) if not is_compiled)


def said_elsewhere(detachment: Detachment) -> Iterator[Unread]:
    """What other snapshots' detachments of its name say about lists, on matters of which it says nothing.

    Sources leave out whole sections of a detachment, such as the one that grants keywords.
    """
    own = {_matter(unread) for rule in detachment.detachment_rules for unread, _ in _cued(rule, None)}
    for other in namesakes(detachment):
        for rule in other.detachment_rules:
            yield from (unread for unread, _ in _cued(rule, None) if _matter(unread) not in own)


def namesakes(detachment: Detachment) -> list[Detachment]:
    others = (other for snapshot in detachment.snapshot.siblings for other in snapshot.detachments)
    return [other for other in others if fold(other.name) == fold(detachment.name)]


def _matter(unread: Unread) -> tuple[object, ...]:
    return unread.kind, "battleline" in unread.text


def _cued(rule: Rule, owner: Unit | None) -> Iterator[tuple[Unread, bool]]:
    """Each sentence with a cue, and whether it compiled."""
    before = ""
    for sentence in rule.sentences:
        text = fold(sentence.text)
        for kind, cue in _CUES.items():
            if cue.search(text):
                unread = Unread(kind, rule, owner, f"{before} {text}", bool(_ALLOWS.search(text)))
                yield unread, sentence.status == "compiled"
        before = text
