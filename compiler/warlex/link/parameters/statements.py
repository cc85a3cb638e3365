"""Reads a core rule: what its heading says that it is about, and what each sentence claims."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from warlex.lower.language import read
from warlex.lower.parameters.claims import Claims
from warlex.lower.parameters.conditions import Condition, Conditions
from warlex.lower.parameters.sentences import under
from warlex.text.sentences import split_sentences

# A lead-in that the grammar cannot read may restrict its list in any way.
_UNREAD_LEAD_IN = frozenset({Condition("unread_lead_in")})
_DEEPEST_LIST = 4


@dataclass(frozen=True)
class Statement:
    """One sentence or table row. `claims` is empty when the grammar does not read it."""

    span: tuple[int, int]
    claims: Claims


def topic_of(heading: str | None) -> str | None:
    topic: str | None = reading("start_heading", heading or "")
    return topic


def read_statements(text: str, *, labelled: bool = False) -> list[Statement]:
    return list(_statements(text, 0, frozenset(), labelled))


def _statements(
    text: str, offset: int, outer: Conditions, labelled: bool = False, depth: int = 0
) -> Iterator[Statement]:
    table = outer
    for stretch in split_sentences(text, labelled=labelled):
        start = offset + stretch.start
        # The sentence splitter gives a lead-in only the first row of its table.
        table = table if stretch.text.startswith("|") else outer
        claims = reading("start_statement", stretch.text)
        lead_in, _, listed = stretch.text.partition("\n")
        if claims or not listed or depth == _DEEPEST_LIST:
            yield Statement((start, start + len(stretch.text)), under(table, claims or ()))
            continue
        conditions = reading("start_lead_in", lead_in)
        if conditions is None:
            claims = reading("start_statement", lead_in.removesuffix(":"))
            yield Statement((start, start + len(lead_in)), under(outer, claims or ()))
        table = outer | (_UNREAD_LEAD_IN if conditions is None else conditions)
        yield from _statements(listed, start + len(lead_in) + 1, table, depth=depth + 1)


def reading(start: str, sentence: str) -> Any:
    """What the sentence means, or None unless it has exactly one reading."""
    readings = read("parameters", start, sentence).readings
    return readings[0] if len(readings) == 1 else None
