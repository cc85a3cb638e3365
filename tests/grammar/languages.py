"""The grammar's languages, and the sentences of each that the examples hold."""

import tomllib
from importlib.resources import files
from pathlib import Path
from unittest import mock

from tests.grammar.cases import cases
from warlex.link.parameters.armies import read_army_limits
from warlex.link.parameters.statements import read_statements, topic_of
from warlex.lower import language as reader
from warlex.parser.tables import tables_for
from warlex.parser.tokens import lattice
from warlex.rules import parse_rule

LANGUAGES = sorted(f.name for f in files("warlex_grammar").iterdir() if f.is_dir() and f.name[0] != "_")
PARAMETER_EXAMPLES = Path(__file__).parents[1] / "link" / "parameters" / "examples.toml"
CELLS = (
    "7",
    "4D3+2",
    "D6+",
    "melta d3",
    "anti-swarm/beast 3+",
    "anti-swarm",
    "cleave 4: non-BEAST",
    'Scouts 5"',
)


def example_lattices():
    """For each language, the start rule, text and token lattice of each sentence of its examples."""
    with mock.patch.object(reader, "_parse", wraps=reader._parse) as read:
        _read_examples()
    found = {language: [] for language in LANGUAGES}
    for language, start, sentence, names in dict.fromkeys(call.args for call in read.call_args_list):
        words = reader.read(language, start, sentence).words
        found[language].append((start, sentence, lattice(tables_for(language), words, names)))
    return found


def _read_examples():
    for case in cases():
        for text in case.texts:
            parse_rule(text, case.kind)
    for examples in tomllib.loads(PARAMETER_EXAMPLES.read_text(encoding="utf-8")).values():
        for example in examples:
            topic_of(example["heading"])
            read_statements(example["text"])
            list(read_army_limits(example["heading"], example["text"]))
    for cell in CELLS:
        for start in tables_for("cells").starts:
            reader.read("cells", start, cell)
