"""Times the GLR driver and stock Earley on the same token lattices, from the rules of a compiled corpus."""

import gc
import json
import random
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import lark

import warlex
from tests.grammar.earley import earley_for
from warlex.parser import glr
from warlex.parser.tables import tables_for
from warlex.parser.tokens import lattice

# Earley takes seconds over each.
SENTENCES = 25
# The driver takes too little time for one pass to be measured well.
PASSES = 80
_START = "start_sentence"
_FIRST_WORD = 0x4E00

Lattice = list[list[glr.Token]]


def sample(corpus: Path) -> list[Lattice]:
    """A seeded sample of the sentences of abilities, enhancements and stratagems' effects."""
    snapshot = warlex.load_corpus(corpus).snapshot("10e")
    rules = [rule for rule in snapshot.record.rules if rule.kind in ("ability", "enhancement", "stratagem")]
    found: dict[str, Lattice] = {}
    for rule in random.Random(1).sample(rules, len(rules)):
        for step in warlex.parse_rule(rule.wordings[0].text, rule.kind, context=snapshot).steps:
            if step.source.block in (None, "effect") and step.parsed.words:
                found[step.source.text] = lattice(tables_for("prose"), step.parsed.words, step.parsed.names)
        if len(found) >= SENTENCES:
            break
    return list(found.values())[:SENTENCES]


def _driver_accepts(tokens: Lattice) -> bool:
    try:
        glr.parse(tables_for("prose"), _START, tokens)
    except glr.StuckError:
        return False
    return True


def _earley_accepts(earley: Any, tokens: Lattice) -> bool:
    # The cache keeps the cost of our adapter out of Earley's time.
    earley.lark.parser.parser.term_matcher = cache(earley._matcher(tokens))
    try:
        earley.lark.parse("".join(chr(_FIRST_WORD + at) for at in range(len(tokens))), _START)
    except lark.UnexpectedInput:
        return False
    return True


def _timed(accepts: Callable[[Lattice], bool], lattices: list[Lattice]) -> tuple[float, list[bool]]:
    """Sentences a second, and which were accepted."""
    began = time.process_time()
    verdicts = [accepts(tokens) for tokens in lattices]
    return len(lattices) / (time.process_time() - began), verdicts


def main(corpus: Path) -> None:
    lattices = sample(corpus)
    # Neither parser should pay for scanning the loaded corpus.
    gc.freeze()
    driver, ours = _timed(_driver_accepts, lattices * PASSES)
    earley, theirs = _timed(partial(_earley_accepts, earley_for("prose")), lattices)
    if ours != theirs * PASSES:
        raise SystemExit("the two parsers do not accept the same sentences")
    print(json.dumps({"sentences": len(lattices), "driver": driver, "earley": earley}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
