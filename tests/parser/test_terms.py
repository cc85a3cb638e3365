import pytest

import warlex
from tests.files import SAMPLE
from warlex.model.names import Names
from warlex.model.scopes import Scopes
from warlex.parser import tables
from warlex.parser.grammar import Production, load_productions
from warlex.parser.terms import declare
from warlex.parser.terms.declarations import DECLARING_RULES
from warlex.rules import parse_rule
from warlex.text.memory import forget

# A text, and the words, sort and declaring rule of its one term.
DECLARATIONS = [
    ("You gain 1 Cinder token.", "Cinder", "resource", "counted"),
    ("You gain 1 Shock token.", "Shock", "resource", "counted"),
    ("Such a unit is within Furnace Range.", "Furnace Range", "range", "named_range"),
    ("Select one of the Hymns listed below.", "Hymns", "option_set", "offered_set"),
    ("Select one of the following Hymns.", "Hymns", "option_set", "offered_set"),
    ("That unit becomes your Ember target.", "Ember", "state", "designation"),
    ("It is this model’s sworn foe. Re-roll hits on its sworn foe.", "sworn foe", "state", "designation"),
    ("That unit is Scorched until the end of the turn.", "Scorched", "state", "given_state"),
    ("That unit is also scorched. Ignore scorched units.", "scorched", "state", "given_state"),
    ("While a unit is mud-caked, it stays mud-caked.", "mud-caked", "state", "given_state"),
    ("That unit is fired up. A fired up unit can shoot.", "fired up", "state", "given_state"),
    ("Each unit within your army’s Pall of Smoke has Stealth.", "Pall of Smoke", "area", "named_area"),
    ("This unit can Stoke the Furnace.", "Stoke the Furnace", "verb", "named_action"),
    ("This unit can make a Cinder Pact.", "Cinder Pact", "verb", "named_action"),
    ("You can activate up to two Hymns.", "Hymns", "option_set", "picked_from"),
    ("You can choose to risk it. If you chose to risk it, add 1 to hit.", "risk it", "verb", "named_choice"),
    ("Place one Ember marker.", "Ember", None, "marker"),
    ("Hymn of Ash\nAdd 1 to the Hit roll.", "Hymn of Ash", None, "heading"),
    ("Fire Support: Add 1 to the Hit roll.", "Fire Support", None, "heading"),
    ("Select one of the following:\n- Backdraught: Add 1 to hit.", "Backdraught", "option", "heading"),
    ("Re-roll the dice for Rite of Cinders.", "Rite of Cinders", None, "capitals"),
    ("Attack with its iron jaws, then with its iron jaws again.", "iron jaws", None, "possession"),
]


@pytest.mark.parametrize(("text", "written", "sort", "rule"), DECLARATIONS)
def test_a_text_declares_a_term(text, written, sort, rule):
    (term,) = declare(text, defining=True)
    assert (text[slice(*term.span)], term.sort, term.declared_by) == (written, sort, rule)
    assert term.name == written.lower().replace("-", " ")


def test_a_heading_is_one_name_with_its_small_words_and_marks():
    terms = declare("Stand, and Burn!\nAdd 1 to the Hit roll.", defining=True)
    assert "stand, and burn!" in [term.name for term in terms]


def test_each_declaring_rule_has_an_example():
    assert {rule.__name__ for rule, _ in DECLARING_RULES} == {row[-1] for row in DECLARATIONS}


@pytest.mark.parametrize(
    "text",
    [
        "Add 1 to the Wound Roll while it is within Engagement Range.",
        "That unit is Battle-shocked. While a unit is Battle-shocked, it cannot shoot.",
        "That model is destroyed. While it is destroyed, it cannot shoot.",
        "You gain 1 Command point and 1 Victory point.",
        "If that unit is scorched, roll one D6. If it is scorched, re-roll it.",
        "That unit is divided into two. Its wounds are divided between them.",
        "That unit is scorched.",
        "Double the result. Double it again.",
        "Deep Strike: This unit can Fall Back.",
    ],
)
def test_a_text_declares_nothing(text):
    assert declare(text, defining=True) == ()


def test_only_a_defining_rule_declares_a_term_by_saying_it_once():
    assert declare("You gain 1 Cinder token.", defining=False) == ()
    assert len(declare("You gain 1 Cinder token. Spend 1 Cinder token.", defining=False)) == 1


def test_terms_come_in_order_with_spans_into_the_whole_text():
    text = "Select one of the Hymns listed below.\nHymn of Ash\nThat unit is Scorched.\nHymn of Soot\nRoll."
    assert [(text[slice(*term.span)], term.sort) for term in declare(text, defining=True)] == [
        ("Hymns", "option_set"),
        ("Hymn of Ash", "option"),
        ("Scorched", "state"),
        ("Hymn of Soot", "option"),
    ]


ARMY_RULE = """Select one enemy unit. That unit is Scorched, and you gain 1 Cinder token.
That unit becomes your Ember target. Such a unit is within Furnace Range. This unit can Stoke one unit."""
RULES = [
    "In your Shooting phase, select one enemy unit. Until the end of the turn, that unit is mired. "
    "While a unit is mired, it cannot shoot.",
    "At the start of the battle, select one enemy unit to be this model’s sworn foe. "
    "Each time this model makes an attack that targets its sworn foe, you can re-roll the Hit roll.",
    "Each time this model makes an attack that targets a Scorched unit, add 1 to the Hit roll.",
    "Each time this model makes an attack that targets a scorched unit, add 1 to the Wound roll.",
    "Each time this model makes an attack that targets your Ember target, add 1 to the Hit roll.",
    "In your Command phase, you gain 1 Cinder token.",
    "While an enemy unit is within Furnace Range of this model, it cannot shoot.",
    "In your Command phase, you can Stoke this unit.",
    "Slag weapons equipped by this model have the [LANCE] ability.",
    "This model has Kilnborn.",
    "Friendly Kilnborn units have Stealth.",
    "In your Command phase, select one of the Hymns listed below.\n"
    "Hymn of Ash\nThis unit has Stealth.\nHymn of Soot\nThis unit has Fights First.",
    "Smoke Drill\nKILNBORN units from your army have Stealth.",
]
TERM_WORDS = """mired sworn foe scorched ember cinder furnace stoke slag kilnborn hymns hymn ash soot smoke
    drill kiln marshal guard ashwing lancers stalker crawler colossus host"""


@pytest.fixture
def add_to_the_grammar(monkeypatch):
    """Gives the prose grammar one more alternative, of these words in a row."""

    def reload():
        tables.tables_for.cache_clear()
        forget()

    def add(words):
        symbols = tuple(f'"{word}"' for word in words.split())
        extra = {"prose": [Production("sentence", symbols, "sentence", (), 0)]}
        monkeypatch.setattr(tables, "load_productions", lambda it: load_productions(it) + extra.get(it, []))
        reload()
        assert set(symbols) <= tables.tables_for("prose").terminals.keys()

    yield add
    reload()


def test_an_alternative_that_matches_nothing_changes_no_rule(add_to_the_grammar):
    def results():
        names = Names(
            keywords=frozenset({"KILNBORN"}),
            weapons=frozenset({"Slag gun", "Slag cannon", "Slag hammer"}),
            definitions=frozenset({ARMY_RULE}),
        )
        kinds = ["ability"] * (len(RULES) - 1) + ["detachment_rule"]
        rules = [parse_rule(text, kind, context=names) for text, kind in zip(RULES, kinds, strict=True)]
        return [(rule.text, rule.status, rule.meaning) for rule in rules]

    before = results()
    assert [text for text, status, _ in before if status != "compiled"] == []
    add_to_the_grammar(TERM_WORDS)
    assert results() == before


def test_an_alternative_that_matches_nothing_changes_no_rule_of_the_sample(
    add_to_the_grammar, sample_corpus, out
):
    def wordings(folder):
        with warlex.load_corpus(folder) as corpus:
            rules = [rule for snapshot in corpus.snapshots for rule in snapshot.record.rules]
            return [(w.text, w.status, w.meaning) for rule in rules for w in rule.wordings]

    before = wordings(sample_corpus)
    terms = [term for text, *_ in before for term in declare(text, defining=True)]
    assert terms
    add_to_the_grammar(" ".join([TERM_WORDS, *(word for term in terms for word in term.words)]))
    warlex.compile_corpus([SAMPLE], out)
    assert wordings(out) == before


def test_an_alternative_that_matches_nothing_changes_no_real_rule(add_to_the_grammar, game_corpus):
    words = "empowered afflicted suppressed pinned shaken quarry prey synapse contagion miracle"
    with warlex.load_corpus(game_corpus) as corpus:
        snapshot = corpus.snapshots[-1].record
    texts = {rule.wordings[0].text: rule for rule in snapshot.rules}
    users = {text: rule for text, rule in texts.items() if any(w in text.lower() for w in words.split())}

    def meanings():
        scopes = Scopes(snapshot.datasheets, snapshot.rules)
        return [parse_rule(text, rule.kind, None, scopes.rule(rule)).meaning for text, rule in users.items()]

    before = meanings()
    assert sum(map(bool, before)) > 50
    add_to_the_grammar(words)
    assert meanings() == before


def test_a_term_can_be_spelt_like_a_word_of_the_grammar():
    text = "Select one enemy unit. That unit is {0}. While a unit is {0}, it cannot shoot."
    assert "limited" in tables.tables_for("prose").spellings
    assert parse_rule(text.format("limited")).render() == (
        parse_rule(text.format("mired")).render().replace("Mired", "Limited")
    )
