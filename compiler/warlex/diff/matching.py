"""The tests by which datasheets, detachments and rules are paired."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import TypeVar

from warlex.diff.clauses import split_pieces
from warlex.diff.pairing import Pairing, overlap
from warlex.diff.side import Owner, Side
from warlex.diff.words import letters, name_likeness, singular, spelling, text_likeness, wording_key
from warlex.model.records import DatasheetRecord, DetachmentRecord, RuleRecord
from warlex.text.normalise import fold

OwnerT = TypeVar("OwnerT", DatasheetRecord, DetachmentRecord)
Aliases = set[frozenset[str]]

# A datasheet has at most one rule of each of these kinds, whatever it says.
_SINGLE = ("damaged", "composition", "loadout", "leader", "transport")
_SAME_AS = re.compile(
    r"\bThe ([^.\n]{1,60}?) (stratagem|ability|enhancement|rule) is the same as the ([^.\n]{1,60}?) \2\b",
    re.IGNORECASE,
)


def declared_aliases(rules: Iterable[RuleRecord]) -> Aliases:
    """The pairs of names that errata declare to be one rule."""
    return {
        frozenset((spelling(found[1]), spelling(found[3])))
        for rule in rules
        if rule.kind in ("erratum", "faq")
        for found in _SAME_AS.finditer(rule.wordings[0].text)
    }


def pair_owners(olds: Sequence[OwnerT], news: Sequence[OwnerT], old: Side, new: Side) -> Pairing[OwnerT]:
    """Pair the datasheets, or the detachments, of one faction and mode."""
    old_contents, new_contents = _lazy_contents(olds, old), _lazy_contents(news, new)

    def likeness(a: OwnerT, b: OwnerT) -> float:
        return overlap(old_contents(a.id), new_contents(b.id))

    def near(a: OwnerT, b: OwnerT) -> float:
        names, contents = (_own_name(a), _own_name(b)), likeness(a, b)
        if names[0] == names[1]:
            return 3 + contents
        # Beside a partial snapshot, a similar name is more likely a sibling than a new name.
        if contents < 0.45 or new.why_not_held(a, old) or old.why_not_held(b, new):
            return 0
        name = name_likeness(*names)
        if name < 0.7 or name + contents < 1.45:
            return 0
        return name + contents + text_likeness(*names) / 2

    pairing = Pairing(olds, news, lambda owner: owner.id)
    # Namesakes are numbered, and a number may pass to another: so their contents decide, not their ids.
    pairing.by_key("spelling", lambda owner: (spelling(owner.name), *_version(owner)), likeness)
    pairing.by_key("spelling", lambda owner: (spelling(owner.name), owner.subfaction), likeness)
    pairing.by_key("spelling", lambda owner: spelling(owner.name), likeness)
    pairing.by_score("near_name", near)
    if olds and isinstance(olds[0], DetachmentRecord):
        pairing.by_score("contents", lambda a, b: score if (score := likeness(a, b)) >= 0.5 else 0)
    return pairing


def _version(owner: Owner) -> tuple[str | None, bool]:
    return owner.subfaction, isinstance(owner, DatasheetRecord) and bool(owner.legends)


def _own_name(owner: Owner) -> str:
    """The name in the singular and without its faction's, so that Death Guard Helbrute is Helbrute."""
    return _without_prefixes(fold(owner.name), owner.faction, owner.subfaction or "")


@lru_cache(maxsize=1 << 10)
def _without_prefixes(name: str, *prefixes: str) -> str:
    for prefix in prefixes:
        name = name.removeprefix(fold(prefix) + " ")
    return " ".join(map(singular, name.split()))


def _lazy_contents(owners: Sequence[Owner], side: Side) -> Callable[[str], set[str]]:
    """Most owners pair by name alone, and their contents are never asked for."""
    by_id = {owner.id: owner for owner in owners}
    return cache(lambda id: _contents(by_id[id], side))


def _contents(owner: Owner, side: Side) -> set[str]:
    names = {rule.name for rule in side.rules_of(owner) if rule.name and rule.kind not in _SINGLE}
    if isinstance(owner, DatasheetRecord):
        names |= {weapon.name for weapon in owner.weapons or ()}
        names |= {keyword.keyword for keyword in owner.keywords or () if not keyword.is_faction}
    return {spelling(name) for name in names} - {spelling(owner.name)}


def pair_rules(olds: list[RuleRecord], news: list[RuleRecord], aliases: Aliases) -> Pairing[RuleRecord]:
    """Pair the rules of one kind, mode and owner."""

    def declared(a: RuleRecord, b: RuleRecord) -> float:
        return frozenset((spelling(a.name or ""), spelling(b.name or ""))) in aliases

    pairing = Pairing(olds, news, lambda rule: rule.id)
    pairing.by_key("spelling", lambda rule: spelling(rule.name) if rule.name else None, _text_likeness)
    pairing.by_key("spelling", lambda rule: singular(rule.name) if rule.name else None, _text_likeness)
    if not pairing.old or not pairing.new:
        return pairing
    if aliases:
        pairing.by_score("erratum", declared)
    pairing.by_key("words", lambda rule: wording_key(rule.wordings[0].text) or None)
    pairing.by_key("meaning", lambda rule: rule.wordings[0].meaning)
    pairing.by_score("near_name", _near_name)
    pairing.by_score("contents", _near_text)
    pairing.by_score("contents", lambda a, b: is_section_of(a, b) or is_section_of(b, a))
    if olds and olds[0].kind in _SINGLE:
        pairing.only_one()
    return pairing


def _text_likeness(old: RuleRecord, new: RuleRecord) -> float:
    return text_likeness(old.wordings[0].text, new.wordings[0].text)


def _near_name(old: RuleRecord, new: RuleRecord) -> float:
    if not old.name or not new.name or (name := name_likeness(old.name, new.name)) < 0.8:
        return 0
    return name + text if (text := _text_likeness(old, new)) >= 0.5 else 0


def is_section_of(rule: RuleRecord, host: RuleRecord) -> bool:
    """Whether a rule is named after a section of the other, which is then what is left of that one."""
    name, pieces = fold(rule.name or ""), split_pieces(host.wordings[0].text)
    is_long_rule = rule.kind in ("army_rule", "detachment_rule")
    return is_long_rule and any(piece.is_title and fold(piece.text) == name for piece in pieces)


def _near_text(old: RuleRecord, new: RuleRecord) -> float:
    # Rules share so many stock phrases that a named one must be nearly the same to have been renamed.
    least = 0.9 if old.name and new.name else 0.6
    if (text := _text_likeness(old, new)) < 0.6:
        return 0
    shorter, longer = sorted((letters(rule.wordings[0].text) for rule in (old, new)), key=len)
    extended = text >= 0.7 and shorter in longer
    return text if text >= least or extended else 0
