import pytest

from tests.diff.invented import datasheet, parameter, rule, snapshot
from warlex import diff_snapshots
from warlex.export.no_text import without_text

SHEET = datasheet()
AIM = "Each time a model in this unit makes an attack, add 3 to the Hit roll."
SOOT = (
    "WHEN: Your Shooting phase.\nTARGET: One IRON HOST unit from your army.\n"
    'EFFECT: Until the end of the phase, your unit has the Scouts 5" ability.'
)
MUMBLE = SOOT.partition("EFFECT")[0] + "EFFECT: The furnace hums for 3 hours."


def ability(text, name="Steady", title=None):
    return snapshot(SHEET, rule(name, text, SHEET, title=title))


def stratagem(text, **changes):
    return snapshot(rule("SOOT", text, kind="stratagem", **{"cp": 1} | changes))


def only(old, new):
    (change,) = diff_snapshots(old, new).changes
    return change


def test_a_changed_number_is_one_field_and_the_summary_says_how():
    aura = 'While a friendly INFANTRY unit is within {}" of this model, that unit has the Stealth ability.'
    clause = aura.partition(",")[0]
    change = only(ability(aura.format(6)), ability(aura.format(9)))
    assert (change.change, change.owner) == ("changed", "Sentries")
    assert [(field.old, field.new) for field in change.fields] == [(6, 9)]
    assert change.summary == f"Steady: ‘{clause.format(6)}’ -> ‘{clause.format(9)}’."


def test_the_value_of_a_granted_ability_is_a_field():
    grant = "Weapons equipped by models in this unit have the [MELTA {}] ability."
    change = only(ability(grant.format(7)), ability(grant.format(8)))
    assert [(field.old, field.new) for field in change.fields] == [(7, 8)]


def test_the_other_editions_dialect_is_a_rewording():
    change = only(ability(AIM), ability("This unit’s attacks have +3 to hit rolls."))
    assert (change.change, change.fields) == ("reworded", ())


def test_a_new_name_with_the_same_meaning_pairs_by_that():
    change = only(ability(AIM), ability("This unit’s attacks have +3 to hit rolls.", "Keen"))
    assert (change.change, change.old_name, change.paired_by) == ("reworded", "Steady", "meaning")


def test_without_a_meaning_the_words_that_differ_are_quoted():
    change = only(ability(AIM), ability(f"{AIM} The furnace hums."))
    assert change.change == "text_changed"
    assert change.summary == "Steady: adds ‘The furnace hums’ (not compiled, so the meaning is unknown)."


def test_case_and_punctuation_are_no_change():
    assert diff_snapshots(ability(AIM), ability(AIM.replace(",", " ,").replace("Hit", "HIT"))).changes == ()


def test_a_limit_in_the_name_counts():
    change = only(ability(AIM), ability(AIM, title="Steady (Once per battle)"))
    assert change.change == "changed"
    assert "once per battle" in change.summary.lower()


def test_a_compiled_block_changes_though_another_did_not_compile():
    change = only(stratagem(MUMBLE), stratagem(MUMBLE.replace("Shooting", "Charge")))
    assert (change.change, change.new_status) == ("changed", "partial")
    assert [(field.old, field.new) for field in change.fields] == [("shooting", "charge")]
    assert change.summary.startswith("SOOT: WHEN ")


@pytest.mark.parametrize(("text", "verdict"), [(MUMBLE, "worse"), (MUMBLE.replace("3", "4"), None)])
def test_a_dearer_stratagem_is_worse_unless_its_text_changed_too(text, verdict):
    change = only(stratagem(MUMBLE), stratagem(text, cp=2))
    assert (change.change, change.verdict, change.fields[0].verdict) == ("changed", verdict, "worse")


def test_a_summary_has_no_labels_or_braces():
    old = SOOT.replace("phase.\n", "phase, just after an enemy SMOKE unit has selected its targets.\n", 1)
    new = old.replace("from your army", 'from your army that is within 7" of that enemy unit')
    change, target = only(stratagem(old), stratagem(new)), "One IRON HOST unit from your army"
    assert change.summary == f'SOOT: TARGET ‘{target}’ -> ‘{target} that is within 7" of that enemy unit’.'
    assert len(change.fields) == 1


def test_a_corpus_without_text_is_compared_by_meaning():
    def bare(old, new):
        return diff_snapshots(without_text(ability(old)), without_text(ability(new)))

    assert [change.change for change in bare(AIM, AIM.replace("Hit", "Wound")).changes] == ["changed"]
    assert bare(AIM, AIM).changes == ()
    assert "no_text" in {count.why for count in bare("It hums.", "It sings.").counts}


@pytest.mark.parametrize(("more", "kinds"), [("", ["parameter"]), (" And more.", ["parameter", "core_rule"])])
def test_a_core_rule_is_not_reported_again_for_its_parameter(more, kinds):
    def rules(inches, more=""):
        source = rule(
            "Reach", f'Models fight within {inches}". They are then engaged.{more}', kind="core_rule"
        )
        return snapshot(source, parameter("engagement_range.horizontal", inches, source))

    changes = diff_snapshots(rules(1), rules(2, more)).changes
    assert [change.kind for change in changes] == kinds
    assert changes[0].summary == 'Engagement range: 1" horizontally -> 2" horizontally.'
