import pytest

from tests.grammar.cases import cases, rule_of
from warlex.model.compiled import CompiledText
from warlex.model.ir import Node, dump, walk
from warlex.model.ir.as_json import ir_from_json, ir_to_json
from warlex.rules import parse_rule


def check_meaning(case):
    rules = [rule_of(case.kind, text) for text in case.texts]
    if case.expect == "refuse":
        assert rules[0].status in ("partial", "unparsed"), f"compiled as: {rules[0].render()}"
        assert rules[0].meaning is None
        return
    for rule in rules:
        assert rule.status == "compiled", f"{rule.ir.unparsed[0].reason}: {rule.text}"
    meanings = {rule.meaning for rule in rules}
    assert len(meanings) == (2 if case.expect == "differ" else 1), [rule.render() for rule in rules]


def check_round_trip(rule, kind):
    assert parse_rule(rule.render(), kind).meaning == rule.meaning, f"round trip: {rule.render()}"


def check_schema(rule):
    stored = rule.compiled.model_dump_json(warnings="error")
    assert CompiledText.model_validate_json(stored).ir == rule.ir
    assert dump(ir_from_json(ir_to_json(rule.ir))) == dump(rule.ir)


def check_spans(rule):
    for node in walk(rule.ir):
        if isinstance(node, Node):
            assert node.span, f"no span: {node}"
            assert 0 <= node.span[0] < node.span[1] <= len(rule.text), f"span {node.span}: {node}"


@pytest.mark.parametrize("case", cases(), ids=lambda case: case.place)
def test_case(case):
    check_meaning(case)
    for text in case.texts if case.expect != "refuse" else ():
        rule = rule_of(case.kind, text)
        check_schema(rule)
        check_spans(rule)
        check_round_trip(rule, case.kind)
