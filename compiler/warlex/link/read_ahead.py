"""Work on the texts that an idle worker does while the readings are merged."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from warlex.link.parameters.statements import read_statements
from warlex.model.base import DEFINING_KINDS
from warlex.model.raw import Reading
from warlex.parser.terms import DEFINED_TERMS, defined_terms
from warlex.rules.names import READ_NAMES, read_name
from warlex.text.memory import Memo, Result
from warlex.workers import Workers


class ReadAhead(NamedTuple):
    """Each takes over what the worker found, or does the work here if no worker has begun it."""

    learn_names: Callable[[], None]
    learn_terms: Callable[[], None]


def read_ahead(readings: Sequence[Reading], workers: Workers) -> ReadAhead:
    loose = [rule for reading in readings for rule in reading.rules]
    own = (rule for reading in readings for sheet in reading.datasheets for rule in sheet.rules)
    names = (rule.name for rule in chain(loose, own) if rule.name)
    definitions = (rule.text for rule in loose if rule.kind in DEFINING_KINDS)
    found = ReadAhead(
        _begin(READ_NAMES, read_name, names, workers),
        _begin(DEFINED_TERMS, defined_terms, definitions, workers),
    )
    # Nothing waits for this. The worker's parser remembers it for when it finds the parameters.
    workers.begin(partial(_read_core_rules, {rule.text for rule in loose if rule.kind == "core_rule"}))
    return found


def _begin(
    memo: Memo[Result], work: Callable[[str], Result], texts: Iterable[str], workers: Workers
) -> Callable[[], None]:
    results = workers.begin(partial(_by_text, work, set(texts) - memo.keys()))
    return lambda: memo.update(results())


def _by_text(work: Callable[[str], Result], texts: set[str]) -> dict[str, Result]:
    return {text: work(text) for text in texts}


def _read_core_rules(texts: set[str]) -> None:
    for text in texts:
        read_statements(text)
