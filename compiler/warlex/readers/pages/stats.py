"""Stat lines, which survive in page text only where a datasheet has several."""

import re
from collections.abc import Sequence

from warlex.model.raw import RawInvulnerable, RawModel
from warlex.readers.pages.lines import Line
from warlex.readers.pages.page import Page

_LABELS = ("M", "T", "SV", "W", "LD", "OC")
_VALUES = re.compile(r'(\d+\+?"|-) (\d+) (\d\+) (\d+) (\d+\+) (\d+|-)')
_VALUE = re.compile(r'\d+\+?"?\*?|-')
_NAME = re.compile(r"([^a-z(]+?)? ?(?:\([⌀?]?(.*)\))?")
_INVULNERABLE = re.compile(r"(?:INVULNERABLE SAVE|INSV)(\*?)", re.IGNORECASE)


def opens_stat_lines(line: Line) -> bool:
    return line.text == _LABELS[0]


def read_models(page: Page, lines: Sequence[Line]) -> tuple[RawModel, ...] | None:
    """The stat lines, or None if any is broken: the rest could then be taken for the whole unit's."""
    page.skip((line for line in lines if line.text.upper() in _LABELS), "heading")
    rest = [line for line in lines if line.text.upper() not in _LABELS]
    starts = [index for index in range(len(rest)) if _values(rest[index:][:6])]
    if not starts or starts[0]:
        page.report(rest, "stat_line_unread", "the stat lines have lost some of their numbers")
        return None
    ends = [*starts[1:], len(rest)]
    models = [_model(page, rest[start:end]) for start, end in zip(starts, ends, strict=True)]
    if None in models:
        page.report(rest, "stat_line_unread", "the stat lines have lost some of their numbers")
        return None
    return tuple(filter(None, models))


def _values(lines: Sequence[Line]) -> re.Match[str] | None:
    return _VALUES.fullmatch(" ".join(line.text for line in lines))


def _model(page: Page, lines: Sequence[Line]) -> RawModel | None:
    values = _values(lines[:6])
    texts = [line.text for line in lines[6:]]
    name = size = None
    if texts and not _INVULNERABLE.fullmatch(texts[0]) and (named := _NAME.fullmatch(texts[0])):
        name, size = named.groups()
        del texts[0]
    saves = []
    while len(texts) > 1 and (label := _INVULNERABLE.fullmatch(texts[0])) and _VALUE.fullmatch(texts[1]):
        has_note = bool(label[1]) and len(texts) > 2
        saves.append(RawInvulnerable(value=texts[1], note=texts[2] if has_note else None))
        del texts[: 2 + has_note]
    if not values or texts or (name and _VALUE.fullmatch(name)):
        return None
    return RawModel(
        name=name,
        **dict(
            zip(("move", "toughness", "save", "wounds", "leadership", "oc"), values.groups(), strict=True)
        ),
        invulnerable=tuple(saves),
        base_size=size,
        place=page.keep(lines),
    )
