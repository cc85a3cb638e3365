import csv
from pathlib import Path

import pytest

from warlex.model.ir import Item, walk
from warlex.model.ir.equipment.wargear import Irreplaceable, WargearOption
from warlex.model.names import Names
from warlex.model.refusal import Refusal
from warlex.render.equipment import equipment_text
from warlex.rules import parse_rule
from warlex.rules.verify import Verdict

EXAMPLES = Path(__file__).parents[1] / "grammar" / "equipment"
FEN = Names(
    weapons=frozenset({"Hook and line", "Hook", "Line", "Reed gun", "Paired claws", "Herald’s horn"}),
    units=frozenset({"Fen King", "Old Man in the Reeds"}),
)


def compile_rule(text, kind="wargear_option", context=None):
    return parse_rule(text, kind, context=context).compiled


def rules_of(text, kind="wargear_option", context=None):
    compiled = compile_rule(text, kind, context)
    assert compiled.status == "compiled", compiled.ir.unparsed
    return compiled.ir.equipment


def items_of(value):
    return [(node.count, node.name) for node in walk(value) if isinstance(node, Item)]


def example_texts():
    for path in sorted(EXAMPLES.glob("*.tsv")):
        with path.open(encoding="utf-8") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                if row["expect"] != "refuse":
                    texts = filter(None, (row["first"], row["second"]))
                    yield from ((row["kind"], text.replace("\\n", "\n")) for text in texts)


def test_the_english_of_each_example_means_the_same():
    for kind, text in example_texts():
        english = equipment_text(rules_of(text, kind))
        assert compile_rule(english, kind).meaning == compile_rule(text, kind).meaning, (text, english)


def test_up_to_two_is_a_range_of_picks():
    (option,) = rules_of(
        "This model can take up to two of the following, duplicates allowed:\n- 1 axe\n- 1 oar\n- 1 net"
    )
    (change,) = option.changes
    assert (change.picks, change.up_to, change.duplicates, len(change.kits)) == (2, True, True, 3)


def test_a_compound_line_is_two_groups_of_models():
    (composition,) = rules_of("- 1 Sentry Chief and 9 Sentries", "composition")
    (lineup,) = composition.lineups
    assert [(group.name, group.most) for group in lineup.models] == [("SENTRY CHIEF", 1), ("SENTRY", 9)]


def test_a_second_sentence_is_a_limit_and_no_part_of_the_item():
    text = "1 model can be equipped with 1 axe. That model's rifle cannot be replaced."
    (option,) = rules_of(text)
    assert items_of(option.changes) == [(1, "axe")]
    assert option.limits == (Irreplaceable(items=(Item(name="rifle", count=1),)),)
    assert text[slice(*option.limits[0].span)] == "That model's rifle cannot be replaced"


def test_alternative_compositions_are_grouped():
    (composition,) = rules_of("- 1 Keeper and 10 Hounds\nOR\n- 2 Keepers and 20 Hounds", "composition")
    assert [sum(group.most for group in lineup.models) for lineup in composition.lineups] == [11, 22]


def test_a_counted_plural_keeps_its_count_and_takes_the_singular():
    assert items_of(rules_of("This model is equipped with: 2 flak cannons.", "loadout")) == [
        (2, "flak cannon")
    ]


def test_the_weapon_table_settles_a_name_with_and():
    (option,) = rules_of("This model’s hook and line and reed gun can be replaced with 1 oar.", context=FEN)
    assert items_of(option.changes[0].replaces) == [(1, "hook and line"), (1, "reed gun")]


@pytest.mark.parametrize("listed", ["The hook and line", "Hooks and line"])
def test_a_name_with_and_is_known_in_a_looser_spelling(listed):
    context = Names(weapons=frozenset({listed}))
    rules = rules_of("This model is equipped with: oar; hook and line.", "loadout", context=context)
    assert sorted(items_of(rules)) == [(1, "hook and line"), (1, "oar")]


def test_a_maximum_is_no_model_even_where_its_row_was_taken_for_a_name():
    context = Names(units=frozenset({"MODELS MAXIMUM", "Fen Sentries"}))
    rules = rules_of("- 8 MODELS MAXIMUM\n- 4-9 Fen Sentries", "composition", context=context)
    assert sorted(rule.kind for rule in rules) == ["composition", "unit_maximum"]


def test_the_weapon_table_settles_a_name_that_is_plural():
    rules = rules_of("This model’s paired claws can be replaced with 2 reed guns.", context=FEN)
    assert items_of(rules) == [(1, "paired claws"), (2, "reed gun")]


def test_known_names_settle_whose_item_it_is():
    (option,) = rules_of("The Fen King’s Herald’s horn can be replaced with 1 oar.", context=FEN)
    assert (option.holder.name, option.changes[0].replaces[0].name) == ("FEN KING", "herald’s horn")


def test_only_a_known_name_can_hold_a_phrase():
    assert compile_rule("- 1 Old Man in the Reeds", "composition").status == "unparsed"
    assert compile_rule("- 1 Old Man in the Reeds", "composition", FEN).status == "compiled"


def test_a_known_weapon_does_not_run_on_into_other_words():
    assert compile_rule("This model can take 1 reed gun next game.", context=FEN).status == "unparsed"


def test_names_keep_their_hyphens_digits_and_apostrophes():
    text = "This model is equipped with: Q9 two-tined fork; ’eavy oar; hags’ teeth."
    rules = compile_rule(text, "loadout").ir
    assert [name for _, name in items_of(rules)] == ["q9 two-tined fork", "’eavy oar", "hags’ teeth"]


def test_spans_count_from_the_start_of_the_rule():
    text = "The Warden is equipped with: oar.\nEvery Sentry is equipped with: 2 mud axes."
    spans = [node.span for node in walk(rules_of(text, "loadout")) if isinstance(node, Item)]
    assert [text[start:end] for start, end in spans] == ["oar", "2 mud axes"]


@pytest.mark.parametrize("footnote", ["* Maximum 1 per model.", "* Only when it rains."])
def test_an_option_goes_with_its_footnote(footnote, monkeypatch):
    def refuse_the_footnote(sentences, ir):
        return Verdict({} if sentences[1].refusal else {1: Refusal("word_lost", "a word is lost")})

    monkeypatch.setattr("warlex.rules.stages.verify", refuse_the_footnote)
    rule = compile_rule(f"1 model can take 1 oar.*\n{footnote}")
    assert rule.ir.equipment == ()
    assert [sentence.status for sentence in rule.sentences] == ["unparsed", "unparsed"]


def test_the_sentences_that_compile_are_kept():
    compiled = compile_rule("1 model can take 1 oar. It then sings.")
    assert compiled.status == "partial"
    assert [type(rule) for rule in compiled.ir.equipment] == [WargearOption]
