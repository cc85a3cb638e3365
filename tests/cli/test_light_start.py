"""Help and queries need no grammar, so they load none."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import sys
from warlex.cli import main
try:
    main()
finally:
    print("loaded:", *sorted({"lark", "bs4", "lxml", "warlex.parser.tables"} & set(sys.modules)))
"""


def loaded(arguments, folder):
    variables = os.environ | {"WARLEX_CACHE": str(folder / "cache")}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, *arguments], env=variables, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[-1].split()[1:]


@pytest.mark.parametrize("command", [[], ["compile"], ["parse"]], ids=str)
def test_help_loads_no_parser(command, tmp_path):
    assert loaded([*command, "--help"], tmp_path) == []


@pytest.mark.parametrize(
    "query",
    [
        ["show", "Ember Guard"],
        ["search", "wound"],
        ["coverage"],
        ["diff", "10e", "11e"],
        ["stratagems", "Ember Guard"],
        ["attack", "Ember Guard", "--weapon", "Cinder rifle", "--count", "5", "--target", "Ember Guard"],
    ],
    ids=lambda query: query[0],
)
def test_a_query_loads_no_parser(query, sample_corpus, tmp_path):
    assert loaded([*query, "--corpus", sample_corpus], tmp_path) == []
