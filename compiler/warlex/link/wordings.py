"""The ways in which the sources word one rule, the preferred one first."""

from warlex.link.findings import Findings, listed, where
from warlex.link.source_records import SourceRecord, grouped
from warlex.link.spelling import text_key, words
from warlex.model.raw import RawRule

# The source records of one wording. The first is the one whose text is kept.
Version = list[SourceRecord[RawRule]]

# The word that a lost keyword can take with it from a list of keywords.
_JOINERS = frozenset(("and", "or"))
# Warnings about a page's text that are dropped if a better source has the same words.
_PAGE_WARNINGS = frozenset(("keyword_loss_suspected",))


def sort_wordings(source_records: list[SourceRecord[RawRule]], findings: Findings) -> list[Version]:
    """Group a rule's source records by their words, and report where they disagree."""
    versions = [source_records] if len(source_records) == 1 else _versions(source_records, findings)
    for alternative in versions[1:]:
        message = (
            f"worded one way in {_sources(versions[0])} (preferred) and another in {_sources(alternative)}"
        )
        findings.warn("conflict", message, alternative[0].raw.place)
    for version in versions:
        confirmed = not version[0].origin.is_page_text
        for source_record in version:
            found = source_record.raw.diagnostics
            findings.attach(
                (d for d in found if not (confirmed and d.code in _PAGE_WARNINGS)), source_record.raw.place
            )
    return versions


def _versions(source_records: list[SourceRecord[RawRule]], findings: Findings) -> list[Version]:
    alike = grouped(source_records, lambda source_record: text_key(source_record.raw.text))
    versions: list[Version] = []
    # Longest first, so that a text meets every fuller one that it could be a damaged copy of.
    for key in sorted(alike, key=lambda key: (-len(key), key)):
        version = sorted(alike[key], key=_best_copy_first)
        fuller = [other for other in versions if _is_damaged_copy(version, other[0].raw.text)]
        if fuller:
            whole = min(fuller, key=_preference)
            message = f"the words that this source lost are in {where(whole[0].raw.place)}"
            findings.inform("words_restored", message, version[0].raw.place)
            whole += version
        else:
            versions.append(version)
    return sorted(versions, key=_preference)


def _best_copy_first(source_record: SourceRecord[RawRule]) -> tuple[bool, bool, int, int, str]:
    """Of equal texts, the one with most capitals has most of its keywords marked.

    Page text comes last even if it seems complete, for it cannot show that a picture is missing.
    """
    raw = source_record.raw
    origin = source_record.origin
    return origin.is_page_text, raw.incomplete, origin.rank, -sum(map(str.isupper, raw.text)), raw.text


def _preference(version: Version) -> tuple[bool, int, int, str]:
    best = version[0]
    return best.raw.incomplete, best.origin.rank, -len({s.origin for s in version}), best.raw.text


def _is_damaged_copy(version: Version, fuller: str) -> bool:
    """Whether a text is the fuller one less its keywords or, if known to be incomplete, less any words."""
    damaged = version[0]
    if not (damaged.raw.incomplete or damaged.origin.is_page_text):
        return False
    left = words(damaged.raw.text)[::-1]
    lost = []
    for word in words(fuller):
        if left and left[-1] == word:
            left.pop()
        else:
            lost.append(word)
    if left or damaged.raw.incomplete:
        return not left
    capitals = {
        word for token in fuller.split() if token.isupper() for word in words(token) if word.isalpha()
    }
    keywords = capitals.union(words(damaged.raw.faction or "")) - _JOINERS
    return not keywords.isdisjoint(lost) and (keywords | _JOINERS).issuperset(lost)


def _sources(version: Version) -> str:
    return listed({where(source_record.raw.place) for source_record in version})
