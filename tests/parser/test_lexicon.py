from warlex.model.names import Names
from warlex.parser.lexicon import Lexicon
from warlex.parser.terms import granted_keywords
from warlex.parser.words import split_words

ARMY = Names(
    keywords=frozenset({"IRON HOST", "IRON", "FEN WARDEN"}),
    definitions=frozenset({"Such a unit is Waterlogged, and it gains the BOG KIN keyword."}),
)
SHEET = Names(weapons=frozenset({"Reed gun"}), abilities=frozenset({"Mire Step"}), parent=ARMY)


def names(sentence, context=SHEET, text=""):
    return [(token.terminal, token.value) for token in Lexicon(context, text).tokens(split_words(sentence))]


def test_a_run_of_keywords_is_cut_at_the_longest_known_ones():
    assert names("a IRON HOST INFANTRY unit") == [("KEYWORD", "IRON HOST"), ("KEYWORD", "INFANTRY")]


def test_a_known_keyword_is_found_in_any_case_and_number():
    assert names("two Fen Wardens") == names("two FEN WARDEN") == [("KEYWORD", "FEN WARDEN")]


def test_with_no_corpus_only_capitals_mark_a_keyword():
    assert names("two FEN WARDEN units", None) == [("KEYWORD", "FEN WARDEN")]
    assert names("two Fen Warden units", None) == []


def test_dice_and_abbreviations_are_no_keywords():
    assert names("add D3 to its OC", None) == []


def test_names_come_from_the_datasheet_and_from_its_army():
    assert names("its reed guns and Mire Step") == [("WEAPON", "reed gun"), ("NAME", "mire step")]
    assert names("its reed guns and Mire Step", ARMY) == []


def test_an_army_rule_introduces_states_and_keywords():
    assert names("a Waterlogged Bog Kin unit") == [("NAME", "waterlogged"), ("KEYWORD", "BOG KIN")]
    assert granted_keywords("It gains the BOG KIN keyword, as do BEAST units.") == {"BOG KIN"}


def test_another_rule_must_both_give_and_use_a_term():
    once, twice = "That unit is mired.", "That unit is mired. While a unit is mired, it cannot shoot."
    assert names("it is mired", None, once) == []
    assert names("it is mired", None, twice) == [("NAME", "mired")]


def test_a_lexicon_lists_only_the_terms_of_its_own_text():
    text = "A Waterlogged Vehicle unit is mired. While a Vehicle is mired, it cannot shoot."
    assert [term.name for term in Lexicon(SHEET, text).terms] == ["mired"]


def test_the_nearest_declaration_of_a_name_is_found():
    own = "That unit is Mired. While a unit is Mired, it cannot shoot."
    ours, theirs = "Mired units gain 1 Reed token.", "Such a unit is Mired. It can make a Reed or a Bog Pact."
    faction = Names(definitions=frozenset({ours}), parent=Names(definitions=frozenset({ours, theirs})))
    lexicon = Lexicon(Names(parent=faction), own)
    found = [lexicon.declaration(name) for name in ("mired", "reed", "bog pacts", "Engagement Range")]
    assert [(text, term.sort) for term, text in found] == [
        (own, "state"),
        (ours, "resource"),
        (theirs, None),
        (None, "range"),
    ]
    assert lexicon.declaration("parched") is None


def test_an_unknown_keyword_keeps_its_hyphens():
    assert names("two FEN-WARDEN GUN-TEAM units", None) == [("KEYWORD", "FEN-WARDEN GUN-TEAM")]
    assert names("two non-FEN WARDEN units", None) == [("KEYWORD", "FEN WARDEN")]


def test_each_of_a_list_of_keywords_is_handed_out():
    text = "Such units gain the BOG KIN, WADER and REED-CUTTER keywords."
    assert granted_keywords(text) == {"BOG KIN", "WADER", "REED-CUTTER"}


def test_the_sort_of_thing_that_a_name_is_does_not_belong_to_it():
    text = "Use the Drown in Mud Stratagem, and then the Drown in Mud Stratagem again."
    assert names("the Drown in Mud Stratagem", None, text) == [("NAME", "drown in mud")]


def test_a_core_stratagem_keeps_its_name_when_an_army_rule_cites_it_in_the_plural():
    army = Names(definitions=frozenset({"Wardens can use the Smokescreens Stratagem."}))
    assert names("the Smokescreens Stratagem", army) == [("NAME", "smokescreen")]
