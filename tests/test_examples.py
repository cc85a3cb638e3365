"""Runs the programs in examples/."""

import shutil
import subprocess
import sys
from collections import Counter

import pytest

import warlex
from tests.files import ROOT
from warlex.model.ir import Node, walk


def output_of(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True, cwd=ROOT).stdout


@pytest.fixture
def corpus(sample_corpus):
    with warlex.load_corpus(sample_corpus) as corpus:
        yield corpus


def test_the_python_example_sums_up_a_unit(corpus):
    lines = output_of(sys.executable, "examples/unit_summary.py", corpus.path, "ember guard").splitlines()
    assert lines[0] == "Ember Guard (Cinder Host, 11e-undated)"
    assert "  Pitch thrower: 3.5 damage on average, if every attack gets through" in lines
    assert lines[-1].startswith(f"  {corpus.datasheet('Ember Guard').abilities[-1].name} [")


@pytest.mark.skipif(not shutil.which("node"), reason="install Node.js to run the JavaScript example")
def test_the_javascript_example_finds_what_the_api_finds(corpus):
    kinds = {
        rule: Counter(node.kind for node in walk(rule.ir) if isinstance(node, Node))
        for rule in corpus.snapshot().rules
    }
    [(kind, _)] = sum(kinds.values(), Counter()).most_common(1)
    expected = {f"{rule.id}\t{rule.status}\t{counts[kind]}" for rule, counts in kinds.items() if counts[kind]}
    assert set(output_of("node", "examples/rules_with_node.js", corpus.path, kind).splitlines()) == expected
