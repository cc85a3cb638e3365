"""The 11th edition JSON of the game-datacards project, in English."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from warlex.model.base import Holding
from warlex.model.raw import RawRule, Reading
from warlex.readers.conventions import refusal
from warlex.readers.datacards.core import read_core_rules, read_faq, read_glossary
from warlex.readers.datacards.document import Document, ShapeError
from warlex.readers.datacards.factions import FactionFile, read_stratagem
from warlex.readers.datacards.fields import unknown_fields
from warlex.readers.files import InputFile, file_name
from warlex.text.diagnostics import Diagnostic, InputError

# JSON behind a comment or a code fence is claimed too, so that its refusal names the line.
_OPENING = re.compile(r"\s*(?:\{|//|/\*|```)")
_SOURCE = re.compile(r'"source"\s*:\s*"(40k(?:-\d+e)?|aos)"')
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_EDITION = "40k-11e"
_GAMES = {"40k-10e": "10th edition", "40k": "9th edition", "aos": "Age of Sigmar"}
# The Space Marines are whole only with the chapters that have files of their own.
_SPACE_MARINE_FILES = {"Black Templars", "Blood Angels", "Dark Angels", "Deathwatch", "Space Wolves"}


def claims(file: InputFile) -> bool:
    """Whether a file is a JSON object that names its game as game-datacards does."""
    try:
        return bool(_OPENING.match(file.text) and _SOURCE.search(file.text))
    except InputError:
        return False


@dataclass
class _Found:
    documents: list[Document] = field(default_factory=list)
    factions: list[FactionFile] = field(default_factory=list)
    rules: list[RawRule] = field(default_factory=list)
    holdings: list[Holding] = field(default_factory=list)
    refusals: list[Diagnostic] = field(default_factory=list)


def read(files: Sequence[InputFile]) -> Reading:
    """Read the files of one folder. One that cannot be used is an error among the diagnostics."""
    found = _Found()
    documents = []
    for file in sorted(files, key=lambda file: file.path):
        with _refusing(file, found):
            documents.append(Document(file))
    # The glossary is read last, since it repeats rules of the other files.
    for document in sorted(_latest_copies(documents), key=lambda document: _is_glossary(document.file)):
        with _refusing(document.file, found):
            _add(document, found)
    dates = (_DATE.match(str(document.root["updated"].value)) for document in found.documents)
    return Reading(
        sources=tuple(document.source() for document in found.documents),
        edition="11e" if found.documents else None,
        date=max((date[0] for date in dates if date), default=None),
        datasheets=tuple(sheet for file in found.factions for sheet in file.datasheets),
        detachments=tuple(detachment for file in found.factions for detachment in file.detachments),
        rules=tuple(found.rules),
        holdings=(*_whole_factions(found.factions), *found.holdings),
        diagnostics=(
            *found.refusals,
            *(said for one in found.documents for said in one.diagnostics),
            *unknown_fields(found.documents),
        ),
    )


@contextmanager
def _refusing(file: InputFile, found: _Found) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        found.refusals.append(refusal(error))
    except ShapeError as error:
        found.refusals.append(refusal(InputError(file.path, f"it is not laid out as expected: {error}")))


def _latest_copies(documents: list[Document]) -> list[Document]:
    """Of several downloads of one file, the one that was updated last, or else downloaded last."""
    latest: dict[tuple[str, str], Document] = {}
    by_age = sorted(documents, key=lambda one: (str(one.root["updated"].value), file_name(one.file.path)[1]))
    for document in reversed(by_age):
        kept = latest.setdefault(
            (file_name(document.file.path)[0], str(document.root["name"].value)), document
        )
        if kept is not document:
            same = kept.file.sha256 == document.file.sha256
            message = f"{document.file.path} is {'the same' if same else 'an earlier copy'}, and is left out"
            kept.root.remark("duplicate_file", message, "info" if same else "warning")
    return [document for document in documents if document in latest.values()]


def _is_glossary(file: InputFile) -> bool:
    return '"matchType"' in file.text


def _add(document: Document, found: _Found) -> None:
    root = document.root
    # Older files name their game only on each card.
    on_a_card = _SOURCE.search(document.file.text)
    source = root["source"].text or (on_a_card[1] if on_a_card else "no game")
    if source != _EDITION:
        what = f"{_GAMES[source]} ({source})" if source in _GAMES else source
        cause = (
            f"it is game-datacards JSON for {what}, and warlex reads only that for 11th edition ({_EDITION})"
        )
        if source == "40k-10e":
            cause += "; for 10th edition, run `warlex fetch --edition 10e`"
        raise InputError(document.file.path, cause)
    if "datasheets" in root.fields:
        found.factions.append(FactionFile(document))
        found.rules += found.factions[-1].rules
    elif "sections" in root.fields:
        is_patrol = bool(root["isCombatPatrol"])
        mode = "combat_patrol" if is_patrol else "standard"
        found.rules += [rule.model_copy(update={"mode": mode}) for rule in read_core_rules(document)]
        found.holdings += [Holding(what="core_rule")] if document.intact and not is_patrol else []
    elif "faqs" in root.fields:
        rules = read_faq(document)
        found.rules += rules
        factions = sorted({rule.faction for rule in rules}, key=str) if document.intact else []
        found.holdings += [Holding(what="faq", faction=faction) for faction in factions]
    elif "keywords" in root.fields:
        own = (rule for file in found.factions for sheet in file.datasheets for rule in sheet.rules)
        found.rules += read_glossary(document, [*found.rules, *own])
    elif "stratagems" in root.fields:
        found.rules += document.entries(
            root["stratagems"], lambda node: read_stratagem(node, None, "standard")
        )
        found.holdings += [Holding(what="core_stratagem")] if document.intact and root["stratagems"] else []
    else:
        raise InputError(
            document.file.path, "it holds no datasheets, stratagems, core rules, keywords or FAQ"
        )
    found.documents.append(document)


def _whole_factions(files: list[FactionFile]) -> Iterator[Holding]:
    """A file has all of a faction's datasheets and detachments, but for Legends and copies of allies."""
    for faction in sorted({file.faction for file in files}):
        own = [file for file in files if file.faction == faction and file.mode == "standard"]
        names = {file.name for file in own}
        whole = names > _SPACE_MARINE_FILES if faction == "Space Marines" else bool(own)
        if whole and all(file.document.intact for file in own):
            yield Holding(what="datasheet", faction=faction)
            yield Holding(what="detachment", faction=faction)
