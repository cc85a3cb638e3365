"""Runs the programs in examples/, and the code in the pages on the API and on queries."""

import doctest
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import warlex
from warlex.model.ir import Node, walk

ROOT = Path(__file__).parent.parent
QUERIES = re.findall(
    r"^### (.+?)\n.*?^```sql\n(.+?)^```", (ROOT / "docs/queries.md").read_text(encoding="utf-8"), re.M | re.S
)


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


@pytest.mark.parametrize(("title", "sql"), QUERIES, ids=[title for title, _ in QUERIES])
def test_each_documented_query_finds_something_in_the_sample(corpus, title, sql):
    assert corpus.query(sql), title


def test_the_api_page_shows_what_the_sample_gives(sample_corpus, monkeypatch):
    monkeypatch.chdir(sample_corpus.parent)
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8").replace("```", "")
    session = doctest.DocTestParser().get_doctest(page, {}, "api.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
    assert (failed, attempted > 0) == (0, True)
