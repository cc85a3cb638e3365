"""Which faction, chapter and detachments a list's header names. Its lines come in any order."""

import re
from collections import Counter
from dataclasses import dataclass, field

from warlex.army.catalogue import Catalogue, look_up, untagged
from warlex.army.findings import Findings
from warlex.army.formats.written import Line, WrittenList
from warlex.model.factions import chapter_name
from warlex.store import Detachment, Faction
from warlex.text.normalise import fold

_JOINER = re.compile(r"(?i)(,? and |,? & |, ?| \+ )")
_DASH = re.compile(r" [-–] |:")
# The name of the detachment's rule, or its cost.
_BRACKETS = re.compile(r" ?[(\[][^()\[\]]*[)\]]")
# One name can hold this many joiners and the parts between them.
_LONGEST_NAME = 7


@dataclass
class Header:
    faction: Faction | None = None
    chapter: str | None = None
    detachments: list[Detachment] = field(default_factory=list)
    unknown_detachments: list[str] = field(default_factory=list)
    disposition: str | None = None


def read_header(written: WrittenList, catalogue: Catalogue, findings: Findings) -> Header:
    header = Header(disposition=written.disposition)
    rest = [line for line in written.header if not _take_faction(line.text, header, catalogue)]
    if written.faction:
        # The broader name comes first, and can be a faction too.
        for part in reversed(_DASH.split(written.faction.text)):
            _take_faction(part, header, catalogue)
    title = rest[0] if rest and written.title is None and rest[0] is written.header[0] else None
    for part in _DASH.split(title.text) if title and not header.faction else ():
        _take_faction(part, header, catalogue)
    if header.faction is None:
        _infer_faction(written, header, catalogue, findings)
    for line in written.detachments:
        _take_detachments(line, header, catalogue, findings)
    for line in rest:
        if fold(line.text) in catalogue.dispositions:
            header.disposition = line.text
        elif any(_is_detachment(name, catalogue) for name in _names(line.text, catalogue)):
            _take_detachments(line, header, catalogue, findings)
        elif line is title and (len(rest) > 1 or written.detachments or len(written.header) == 1):
            written.title = line.text
        else:
            message = f"‘{line.text}’ is no faction, detachment or force disposition of the snapshot"
            findings.doubt("line", message, line=line.number)
    return header


def _take_faction(name: str, header: Header, catalogue: Catalogue) -> bool:
    """The first faction counts. A later one heads its allied units."""
    faction = catalogue.faction(name.strip())
    if faction and header.faction in (None, faction):
        header.faction = faction
        header.chapter = header.chapter or chapter_name([name])
    return faction is not None


def _infer_faction(written: WrittenList, header: Header, catalogue: Catalogue, findings: Findings) -> None:
    votes: Counter[Faction] = Counter()
    for unit in written.units:
        sheets = catalogue.datasheets.exact(untagged(unit.name))
        votes.update(list(dict.fromkeys(sheet.faction for sheet in sheets)))
    for line in (*written.detachments, *written.header):
        for name in _names(line.text, catalogue):
            votes.update({found.faction: len(written.units) for found in catalogue.detachments.exact(name)})
    if not votes:
        findings.doubt("faction", "the snapshot has neither the list’s faction nor any of its units")
        return
    # Some factions hold copies of their allies' datasheets, so a tie goes to the one with fewer.
    header.faction = max(votes, key=lambda faction: (votes[faction], -len(faction.datasheets)))
    findings.note(
        "faction", f"the list names no faction of the snapshot, and is taken to be {header.faction}"
    )


def _is_detachment(name: str, catalogue: Catalogue) -> bool:
    return bool(catalogue.detachments.exact(name) or catalogue.detachments.near(name))


def _names(text: str, catalogue: Catalogue) -> list[str]:
    """Splits at commas and "and", but not within a known name."""
    parts = _JOINER.split(_BRACKETS.sub("", text))
    names = []
    while parts:
        lengths = range(min(len(parts), _LONGEST_NAME), 0, -2)
        length = next((n for n in lengths if _is_detachment("".join(parts[:n]), catalogue)), 1)
        names.append("".join(parts[:length]).strip())
        parts = parts[length + 1 :]
    return list(filter(None, names))


def _take_detachments(line: Line, header: Header, catalogue: Catalogue, findings: Findings) -> None:
    def rank(detachment: Detachment) -> tuple[bool, ...]:
        return detachment.faction is header.faction, detachment.subfaction == header.chapter

    for name in _names(line.text, catalogue):
        if detachment := look_up(catalogue.detachments, name, rank, findings, line.number):
            header.detachments.append(detachment)
        else:
            header.unknown_detachments.append(name)
            findings.doubt("name", f"the snapshot has no detachment ‘{name}’", line=line.number)
