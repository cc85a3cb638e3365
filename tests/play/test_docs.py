"""The examples in docs/simulating.md, on the sample."""

import re
import shlex
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/simulating.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("line", re.findall(r"^warlex (.+)", PAGE, re.M))
def test_a_command(run, sample_corpus, line):
    result = run(*shlex.split(line), "--corpus", sample_corpus)
    assert (result.status, result.err) == (0, "")
    assert "Ember Guard" in result.out


def test_the_program(sample_corpus, monkeypatch, capsys):
    monkeypatch.chdir(sample_corpus.parent)
    (program,) = re.findall(r"^```python\n(.+?)^```", PAGE, re.M | re.S)
    exec(program, {})
    assert capsys.readouterr().out
