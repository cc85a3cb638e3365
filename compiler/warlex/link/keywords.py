"""A datasheet's keywords and core abilities."""

from collections.abc import Iterator

from warlex.link.findings import Findings, listed
from warlex.link.source_records import SourceRecord, grouped
from warlex.link.spelling import name_key
from warlex.lower.values import parse_core_ability
from warlex.model.raw import RawDatasheet, RawKeyword, RawReference, RawRule
from warlex.model.records import Keyword
from warlex.model.values import CoreAbility
from warlex.text.memory import remembered
from warlex.text.normalise import normalise


def merge_keywords(source_records: list[SourceRecord[RawKeyword]], findings: Findings) -> tuple[Keyword, ...]:
    """The preferred source's keywords. Faction keywords are chosen apart, as a page can lose them all."""
    keywords: list[Keyword] = []
    for is_faction, field in ((False, "keywords"), (True, "faction keywords")):
        lists = grouped((s for s in source_records if s.raw.is_faction == is_faction), lambda s: s.origin)
        stated = [([_keyword(s.raw) for s in shown], shown[0].raw.place) for shown in lists.values()]
        chosen = findings.pick(field, stated, key=_spellings, show=lambda ks: listed({k.keyword for k in ks}))
        keywords += chosen or ()
    return tuple(dict.fromkeys(keywords))


def _keyword(raw: RawKeyword) -> Keyword:
    return _shared_keyword(raw.keyword, raw.is_faction, raw.model, raw.only_in)


@remembered(1 << 12)
def _shared_keyword(name: str, is_faction: bool, model: str | None, only_in: tuple[str, ...]) -> Keyword:
    return Keyword(keyword=normalise(name).upper(), is_faction=is_faction, model=model, only_in=only_in)


def _spellings(keywords: list[Keyword]) -> frozenset[str]:
    return frozenset(name_key(keyword.keyword) for keyword in keywords)


def merge_core_abilities(sheets: list[RawDatasheet], findings: Findings) -> tuple[CoreAbility, ...] | None:
    stated = [
        (_typed(sheet.core_abilities), sheet.place) for sheet in sheets if sheet.core_abilities is not None
    ]
    return findings.pick("core abilities", stated, show=listed)


def _typed(references: tuple[RawReference, ...]) -> tuple[CoreAbility, ...]:
    abilities = (parse_core_ability(reference.name) for reference in references)
    return tuple(sorted(set(filter(None, abilities)), key=str))


def other_core_abilities(sheet: RawDatasheet, findings: Findings) -> Iterator[RawRule]:
    """What is listed as a core ability but is not plainly one, as an ability of the datasheet."""
    for reference in sheet.core_abilities or ():
        if parse_core_ability(reference.name) is None:
            message = f"{reference.name!r} is not a plain core ability, and is kept as an ability"
            findings.warn("unknown_core_ability", message, reference.place)
            text = normalise(reference.name)
            yield RawRule(kind="ability", name=reference.name, text=text, place=reference.place)
