"""Changes to a datasheet's keywords, and to the units that it can join."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from rapidfuzz import fuzz

from warlex.diff.changes import FieldChange
from warlex.diff.errata import errata_on, is_named
from warlex.diff.fields import Gap, presence_change
from warlex.diff.pairing import Pair
from warlex.diff.side import Side
from warlex.diff.words import singular, spelling
from warlex.model.factions import CHAPTERS, faction_name
from warlex.model.records import DatasheetRecord, Keyword, Link
from warlex.text.normalise import fold

_JOINS = re.compile(r"\b[Tt]his (?:unit|model) can (?:join|be attached to) ([^.(:\n]*)(?:.*((?:\n- .*)+))?")
_AROUND_NAMES = re.compile(r",|\n- |\b(?:or|one|an?|units?|from your army)\b")


def keyword_changes(sheets: Sequence[DatasheetRecord], sides: Sequence[Side]) -> Iterator[FieldChange | Gap]:
    """The keywords that an old and a new datasheet do not share, but for those that sources list at will."""
    if not all(sheet.keywords for sheet in sheets):
        return
    listed = [{_identity(keyword): keyword for keyword in sheet.keywords or ()} for sheet in sheets]
    formats = [side.formats(sheet.provenance) for sheet, side in zip(sheets, sides, strict=True)]
    exported = ["export" in each for each in formats]
    renamed = _renamed_name(listed, sheets)
    if renamed:
        old, new = (side[key].keyword for side, key in zip(listed, renamed, strict=True))
        if formats[0] != formats[1] and (gap := _borrowed_name((old, new), sheets, sides)):
            yield gap
        # Rules that ask for a keyword of other units too come to apply, or cease to.
        elif any(map(_is_shared, (old, new), sheets, sides)):
            yield FieldChange(
                path="keywords", old=old, new=new, summary=f"has the keyword {new} in place of {old}"
            )
        else:
            summary = f"the keyword {old} is now called {new}"
            yield FieldChange(path=f"keywords[{new}].name", old=old, new=new, summary=summary)
    split = _split_keyword(listed)
    if split:
        old, new = (" and ".join(side[key].keyword for key in split if key in side) for side in listed)
        if formats[0] == formats[1] or is_named("keyword", errata_on(sheets[1], sides)):
            summary = f"has {new} as keywords in place of {old}"
            yield FieldChange(path="keywords", old=old, new=new, summary=summary)
        else:
            yield Gap(f"the keywords {old} -> {new}", "the two sources divide the same words differently")
    for key in sorted((listed[0].keys() ^ listed[1].keys()) - {*renamed, *split}):
        has = int(key in listed[1])
        keyword = listed[has][key]
        if keyword.only_in or any(_is_own_name(key, sheet) for sheet in sheets):
            continue
        # The export lists the keywords that a detachment or chapter grants as if they were the unit's own.
        if exported[has] and not exported[not has] and _is_granted(keyword, sheets[has], sides[has]):
            continue
        if keyword.model and formats[0] != formats[1] and not any(k.model for k in listed[not has].values()):
            reason = f"{sides[not has].record.id} does not give the keywords of single models"
            yield Gap(f"the keyword {keyword.keyword}", reason)
            continue
        yield presence_change("keywords", f"the keyword {keyword.keyword}", keyword.keyword, gained=bool(has))


def _renamed_name(listed: Sequence[dict[str, Keyword]], sheets: Sequence[DatasheetRecord]) -> tuple[str, ...]:
    """The old and new key of the keyword that names the unit, if one side has it longer or shorter.

    A name that is cut into several keywords is no rename, since rules may ask for any of them.
    """
    for has in (0, 1):
        own, others = listed[has].keys() - listed[not has].keys(), listed[not has].keys() - listed[has].keys()
        for key in sorted(key for key in own if any(_is_own_name(key, sheet) for sheet in sheets)):
            name = _words(listed[has][key])
            alike = [each for each in others if not name.isdisjoint(_words(listed[not has][each]))]
            if len(alike) == 1 and not any(_is_own_name(alike[0], sheet) for sheet in sheets):
                other = _words(listed[not has][alike[0]])
                if name < other or other < name:
                    return (alike[0], key) if has else (key, alike[0])
    return ()


def _split_keyword(listed: Sequence[dict[str, Keyword]]) -> tuple[str, ...]:
    """The key of a keyword that only one side has, and those of the two that the other cuts it into."""
    for has in (0, 1):
        parts = sorted(listed[not has].keys() - listed[has].keys())
        for first, second in permutations(parts, 2):
            if first + second in listed[has] and first + second not in listed[not has]:
                return first + second, first, second
    return ()


def _borrowed_name(
    names: Sequence[str], sheets: Sequence[DatasheetRecord], sides: Sequence[Side]
) -> Gap | None:
    """A keyword that names another datasheet, where the other side has the unit's own name."""
    for name, sheet, side in zip(names, sheets, sides, strict=True):
        is_borrowed = not _is_own_name(singular(name), sheet) and side.has_datasheet(sheet.faction, name)
        if is_borrowed and not is_named("keyword", errata_on(sheet, sides)):
            reason = f"{side.record.id} may have a slip: its keyword is another datasheet’s name"
            return Gap(f"the keyword {names[0]} -> {names[1]}", reason)
    return None


def _is_shared(keyword: str, sheet: DatasheetRecord, side: Side) -> bool:
    others = (
        each for each in side.record.datasheets if each.faction == sheet.faction and each.name != sheet.name
    )
    return any(each.keyword == keyword for other in others for each in other.keywords or ())


def _words(keyword: Keyword) -> set[str]:
    return set(map(singular, keyword.keyword.split()))


def _identity(keyword: Keyword) -> str:
    # A faction has several names, but a chapter is not one of them.
    is_chapter = keyword.keyword.title() in CHAPTERS
    return singular(keyword.keyword if is_chapter else faction_name(keyword.keyword))


def _is_own_name(key: str, sheet: DatasheetRecord) -> bool:
    return fuzz.ratio(key, singular(sheet.name)) >= 90


def _is_granted(keyword: Keyword, sheet: DatasheetRecord, side: Side) -> bool:
    """Whether a rule of the faction speaks of this keyword, as a keyword, and of this datasheet."""
    wanted = fold(keyword.keyword)
    marks = {fold(each.keyword) for each in sheet.keywords or ()} - {wanted}
    for text in side.faction_texts(sheet.faction):
        named = any(wanted in fold(line) and "keyword" in line.lower() for line in text.split("\n"))
        if named and any(mark in fold(text) for mark in marks):
            return True
    return False


class Attachments:
    """Compares the lists of units that leaders can join, which needs all the pairs of datasheets."""

    def __init__(self, sides: Sequence[Side], pairs: Sequence[Pair[DatasheetRecord]]) -> None:
        self._sides = sides
        self._pairs = {pair.old.id: pair for pair in pairs}, {pair.new.id: pair for pair in pairs}

    def changes(self, sheets: Sequence[DatasheetRecord], same_format: bool) -> Iterator[FieldChange | Gap]:
        """Leading and supporting count as one: a switch between them shows in the core abilities."""
        if any(sheet.leads is None for sheet in sheets):
            return
        links = [(*(sheet.leads or ()), *(sheet.supports or ())) for sheet in sheets]
        units = [{spelling(self._name(link, side)): link for link in links[side]} for side in (0, 1)]
        for key in sorted(units[0].keys() ^ units[1].keys()):
            has = int(key in units[1])
            link = units[has][key]
            if not self._could_list(link, has, links[not has], same_format):
                continue
            name, pair = self._name(link, has), self._pairs[has].get(link.id or "")
            names = {singular(each.name) for each in ((pair.old, pair.new) if pair else (link,))}
            if names & _joined_by_rule(sheets[not has], self._sides[not has]):
                continue
            if not same_format and pair and _is_renamed(pair):
                reason = f"that unit was renamed, and {self._sides[not has].record.id} may have lost the link"
                yield Gap(f"whether it can join {name}", reason)
            else:
                path = "leads" if link in (sheets[has].leads or ()) else "supports"
                yield presence_change(path, f"{name} as a unit to join", name, gained=bool(has))

    def _name(self, link: Link, side: int) -> str:
        pair = self._pairs[side].get(link.id or "")
        return pair.new.name if pair else link.name

    def _could_list(self, link: Link, side: int, others: Sequence[Link], same_format: bool) -> bool:
        """Whether the other side's list would name this unit, if the leader could join it."""
        pair = self._pairs[side].get(link.id or "")
        if pair is None:
            # A unit that was itself added or removed is reported as that, not again by each of its leaders.
            return same_format and (link.id is None or not self._sides[not side].record.holdings)
        return same_format or not _is_implied(pair.old if side else pair.new, self._sides[not side], others)


def _joined_by_rule(sheet: DatasheetRecord, side: Side) -> set[str]:
    """The singular names of the units that a datasheet's own rules let it join."""
    texts = (rule.wordings[0].text for rule in side.rules_of(sheet) if rule.kind in ("ability", "leader"))
    lists = (part for text in texts for found in _JOINS.findall(text) for part in found)
    return {singular(name) for each in lists for name in _AROUND_NAMES.split(each)}


def _is_renamed(pair: Pair[DatasheetRecord]) -> bool:
    """Whether a unit has another name on one side, in its title or in the keyword that names it."""
    sheets = pair.old, pair.new
    named = [any(_is_own_name(_identity(each), sheet) for each in sheet.keywords or ()) for sheet in sheets]
    return singular(pair.old.name) != singular(pair.new.name) or named[0] != named[1]


def _is_implied(unit: DatasheetRecord, side: Side, links: Sequence[Link]) -> bool:
    """Whether a list takes in a unit without naming it, where another format would spell it out.

    The list may give keywords, or the unit's own rule may say who else can be attached to it.
    """
    keywords = set(fold(" ".join(each.keyword for each in unit.keywords or ())).split())
    if any(link.id is None and set(fold(link.name).split()) <= keywords for link in links):
        return True
    return any("be attached to" in rule.wordings[0].text for rule in side.rules_of(unit))
