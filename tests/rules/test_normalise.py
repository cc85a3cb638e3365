"""Each pass has a file of its name in tests/grammar/normalise/, whose rows test_cases.py checks too.

The pass must fire on the first text of every `same` row, and on the first text of no other row.
"""

import pytest

from tests.grammar.cases import FOLDER, read_cases
from warlex.rules import parse_rule
from warlex.rules.normalise import PASSES, normalise
from warlex.rules.normalise.engine import Pipeline

EXAMPLES = FOLDER / "normalise"
each_pass = pytest.mark.parametrize("step", PASSES, ids=lambda step: step.name)


@pytest.fixture
def passes_that_fire(monkeypatch):
    heard, run = [], Pipeline.run
    monkeypatch.setattr(Pipeline, "run", lambda self, ir, context, _: run(self, ir, context, heard.append))

    def compile_rule(text, kind):
        heard.clear()
        parse_rule(text, kind)
        return list(heard)

    return compile_rule


def test_every_file_of_examples_is_named_for_one_pass():
    assert sorted(path.stem for path in EXAMPLES.iterdir()) == sorted(step.name for step in PASSES)


@each_pass
def test_a_pass_shows_a_before_and_an_after(step):
    assert "Before: " in step.description
    assert "After:  " in step.description


@each_pass
def test_a_pass_fires_on_its_examples_and_not_on_its_near_misses(step, passes_that_fire):
    cases = list(read_cases(EXAMPLES / f"{step.name}.tsv"))
    assert any(case.expect == "same" for case in cases)
    for case in cases:
        fired = step.name in passes_that_fire(case.texts[0], case.kind)
        assert fired == (case.expect == "same"), case.place


@each_pass
def test_no_pass_changes_a_rule_that_is_normal(step):
    for case in read_cases(EXAMPLES / f"{step.name}.tsv"):
        if case.expect != "refuse":
            heard, ir = [], parse_rule(case.texts[0], case.kind).ir
            assert normalise(ir, {}, stratagem=case.kind == "stratagem", on_pass=heard.append) == ir
            assert heard == [], case.place


def test_each_pass_is_heard_once_and_in_order(passes_that_fire):
    heard = passes_that_fire(
        "Melee weapons equipped by models in this unit have the [LANCE] and [PRECISION] abilities.", "ability"
    )
    assert {"whole_unit", "weapons_as_attacks"} <= set(heard)
    assert heard == [step.name for step in PASSES if step.name in heard]
