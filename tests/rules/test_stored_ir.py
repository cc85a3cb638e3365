"""A rule from the cache makes its nodes late, and nothing can tell."""

import copy
import pickle
from dataclasses import FrozenInstanceError, replace

import pytest

from warlex.model.ir import RuleIR, dump, walk
from warlex.model.ir.as_json import ir_from_json, ir_to_json, noted, notes_to_json
from warlex.rules import parse_rule

RULE = parse_rule('While a friendly BEAST unit is within 5" of this model, that unit cannot shoot.').ir


def stored():
    return ir_from_json(ir_to_json(RULE))


@pytest.mark.parametrize(
    "look",
    [
        dump,
        hash,
        repr,
        copy.deepcopy,
        lambda ir: ir.kind,
        lambda ir: ir.but(remarks=()),
        lambda ir: list(walk(ir)),
        lambda ir: pickle.loads(pickle.dumps(ir)),
        lambda ir: (ir == RULE, RULE == ir, ir == stored(), ir != RuleIR(), ir == 3),  # noqa: SIM300
    ],
)
def test_it_looks_as_it_did_before_it_was_stored(look):
    assert look(stored()) == look(RULE)


def test_its_json_and_notes_need_no_nodes():
    first = stored()
    assert noted(first, "size", lambda: len(first.effects)) == 1
    again = ir_from_json(ir_to_json(first), notes_to_json(first))
    assert noted(again, "size", lambda: 1 / 0) == 1
    assert ir_to_json(again) == ir_to_json(RULE)
    assert type(again) is not RuleIR


def test_a_changed_copy_has_its_own_json_and_notes():
    first = stored()
    noted(first, "size", lambda: 1)
    changed = first.but(effects=())
    assert ir_to_json(changed) != ir_to_json(first)
    assert noted(changed, "size", lambda: 0) == 0


def test_a_node_cannot_be_changed():
    for node in (RULE, stored(), RULE.effects[0]):
        with pytest.raises(FrozenInstanceError):
            node.effects = ()
        with pytest.raises(FrozenInstanceError):
            del node.effects
        assert replace(node, effects=()).effects == ()
