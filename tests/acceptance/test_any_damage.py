"""Damaged files go through every stage, and give a corpus or a refusal but never a fault."""

import re
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from tests.acceptance.inputs import INPUTS, write_all
from tests.fuzzing import tries
from warlex import attack_odds, compile_corpus, load_corpus, usable_stratagems
from warlex.text.diagnostics import UsageError

ODD = [
    "",
    " ",
    "0",
    "-1",
    "9" * 30,
    "D0",
    "0D6",
    "999D999",
    "²",
    "٣",
    "*",
    "-",
    "N/A",
    "\\ud800",
    "&#0;",
    "’",
]
WORDS = re.compile(r"([^\W_]+)")


@st.composite
def damaged_files(draw):
    """A format's files, clean and with a few words replaced, which leaves most of them readable."""
    clean = INPUTS[draw(st.sampled_from(sorted(INPUTS)))]
    pieces = {name: WORDS.split(text) for name, text in clean.items()}
    random = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 12))):
        [own] = random.choices(list(pieces.values()), map(len, pieces.values()))
        words = range(1, len(own), 2)
        numbers = [at for at in words if own[at].isdigit()]
        at = random.choice(random.choice([words, numbers or words]))
        own[at] = draw(st.sampled_from(ODD) | st.just(own[random.choice(words)]) | st.text(max_size=3))
    return clean, {name: "".join(own) for name, own in pieces.items()}


@tries(15)
@given(damaged_files())
def test_damage_is_never_a_fault_of_warlex(files):
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        for folder, content in zip(("10e-2031-01-01", "10e-2031-02-02"), files, strict=True):
            write_all(home / "raw" / folder, content)
        summary = compile_corpus([home / "raw"], home / "output")
        assert [error for error in summary.refused if "internal error" in error.message] == []
        assert "parser_failed" not in summary.warnings
        with load_corpus(summary.out) as corpus:
            for sheet in corpus.snapshots[-1].datasheets:
                play(sheet)


def play(sheet):
    """What is unknown can make a question unanswerable, which is a UsageError."""
    usable_stratagems(sheet)
    for weapon in sheet.weapons or ():
        with suppress(UsageError):
            assert attack_odds(sheet, weapon, sheet).mean_damage >= 0
