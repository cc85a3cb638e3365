import pytest

from warlex.model.ir import Keyword, Limit, Not, OnAttack, Role, Within, walk
from warlex.model.names import Names
from warlex.rules import parse_rule, split_name
from warlex.text.diagnostics import UsageError

HOST = Names(keywords=frozenset({"IRON HOST", "FEN WARDEN"}), abilities=frozenset({"Fen Warden Drill"}))
SNEAKY = "This model has Stealth."
HEALING = "in your Charge phase, this model regains 2 lost wounds."


def nodes(value, sort):
    return [node for node in walk(value) if isinstance(node, sort)]


def ir_of(text, kind="ability", context=None):
    rule = parse_rule(text, kind, context=context)
    assert rule.status == "compiled", rule.ir.unparsed
    return rule.ir


def timings(when):
    ir = ir_of(f"WHEN: {when}.\nTARGET: One friendly unit.\nEFFECT: Your unit has Stealth.", "stratagem")
    return {(timing.turn, timing.phase) for trigger in ir.when for timing in trigger.timings}


def test_an_excluded_keyword_is_what_the_target_is_not():
    ir = ir_of("This model’s attacks that target a unit (excluding VEHICLES) can re-roll hit rolls of 1.")
    (attack,) = nodes(ir, OnAttack)
    assert attack.against.filters == (Not(condition=Keyword(keyword="VEHICLE")),)


def test_a_core_keyword_is_singular_though_a_datasheet_has_the_plural():
    ir = ir_of("Each friendly BEAST unit has Stealth.", context=Names(keywords=frozenset({"BEASTS"})))
    assert nodes(ir, Keyword) == [Keyword(keyword="BEAST")]


def test_a_weapon_that_is_called_a_weapon_is_not_said_twice():
    context = Names(weapons=frozenset({"Mire weapons"}))
    rule = parse_rule("This model’s mire weapons have [LANCE].", context=context)
    assert "mire weapons" in rule.render()
    assert "weapons weapons" not in rule.render()
    assert parse_rule(rule.render(), context=context).meaning == rule.meaning


def test_an_owner_covers_each_weapon_of_a_list():
    context = Names(weapons=frozenset({"Mire gun", "Fen gun"}))
    ir = ir_of("This unit’s mire guns and fen guns with [HEAVY] have +1 S and AP.", context=context)
    assert [attack.by for attack in nodes(ir, OnAttack)] == [Role(role="this_unit")] * 4


def test_both_limits_in_a_name_hold():
    named = parse_rule(HEALING, name="Mire ParsedSentence (Once per turn, twice per battle, per unit)")
    written = parse_rule(f"Once per turn per unit, twice per battle per unit, {HEALING}")
    assert named.meaning == written.meaning is not None


def test_a_keyword_nearby_is_a_distance_and_no_filter_on_the_target():
    ir = ir_of('While this model is within 4" of a friendly VEHICLE, its attacks have +1 to hit rolls.')
    ((attack,), (near,)) = nodes(ir, OnAttack), nodes(ir, Within)
    assert (attack.against, near.distance, nodes(near.of, Keyword)) == (None, 4, [Keyword(keyword="VEHICLE")])


@pytest.mark.parametrize("context", [HOST, None])
@pytest.mark.parametrize("keywords", ["IRON HOST INFANTRY", "INFANTRY IRON HOST"])
def test_a_run_of_keywords_needs_each_of_them(keywords, context):
    (grant,) = ir_of(f"Each friendly {keywords} unit has Stealth.", context=context).effects
    assert {Keyword(keyword="IRON HOST"), Keyword(keyword="INFANTRY")} < set(grant.subject.filters)


@pytest.mark.parametrize(
    ("when", "pairs"),
    [
        ("Shooting or Fight phase", {("either", "shooting"), ("either", "fight")}),
        ("Your Shooting or Fight phase", {("your", "shooting"), ("your", "fight")}),
        ("Your Movement phase or the Charge phase", {("your", "movement"), ("either", "charge")}),
        ("Your Charge phase or your opponent’s Fight phase", {("your", "charge"), ("opponent", "fight")}),
    ],
)
def test_each_phase_keeps_its_own_turn(when, pairs):
    assert timings(when) == pairs


def test_a_node_spans_its_own_words():
    text = f'{SNEAKY}\nWhile this unit is wholly within 4" of an enemy unit, it has +1 T.'
    (near,) = nodes(ir_of(text), Within)
    assert text[slice(*near.span)].endswith('wholly within 4" of an enemy unit')


def test_a_partial_rule_keeps_what_compiled_and_points_at_the_rest():
    rule = parse_rule(f"{SNEAKY}\nThis model hums.")
    assert (rule.status, rule.meaning, rule.ir.effects) == ("partial", None, ir_of(SNEAKY).effects)
    assert [rule.text[slice(*node.span)] for node in rule.ir.unparsed] == ["This model hums."]
    assert rule.text[rule.sentences[1].stopped_at :] == "hums."


def test_a_rule_that_has_lost_text_is_not_compiled():
    assert parse_rule(SNEAKY, incomplete=True).status == "partial"


def test_core_rules_are_kept_for_reference_and_an_unknown_kind_is_refused():
    assert (parse_rule(SNEAKY, "core_rule").status, parse_rule(SNEAKY, "faq").ir) == ("reference", None)
    with pytest.raises(UsageError, match="no rule kind 'poem'"):
        parse_rule(SNEAKY, "poem")


@pytest.mark.parametrize(
    ("printed", "name", "flags", "level"),
    [
        ("Mire ParsedSentence (Aura)", "Mire ParsedSentence", ("aura",), None),
        ("Mire ParsedSentence (Psychic, Aura)", "Mire ParsedSentence", ("aura", "psychic"), None),
        ("Mire ParsedSentence (Aura) (Pain)", "Mire ParsedSentence", ("aura", "pain"), None),
        ("Mire ParsedSentence (psychic level 2)", "Mire ParsedSentence", (), 2),
        ("Mire ParsedSentence (Once per battle, per unit)", "Mire ParsedSentence", (), None),
        ("Mire ParsedSentence (Old Reeds)", "Mire ParsedSentence (Old Reeds)", (), None),
    ],
)
def test_tags_leave_the_name(printed, name, flags, level):
    found, tags = split_name(printed)
    assert (found, tags.flags, tags.psychic_level) == (name, flags, level)


def test_a_limit_in_the_name_counts_towards_the_meaning():
    named = parse_rule(HEALING, name="Mire ParsedSentence (Once per battle)")
    assert nodes(named.ir, Limit) == [Limit(times=1, period="battle")]
    assert named.meaning == parse_rule(f"Once per battle, {HEALING}").meaning != parse_rule(HEALING).meaning


def test_a_limit_in_the_name_that_is_not_understood_stops_the_rule():
    assert parse_rule(HEALING, name="Mire ParsedSentence (Once per fortnight)").status == "partial"


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("Iron Host Infantry units have Stealth.", "IRON HOST INFANTRY units have Stealth."),
        ("Fen Wardens hum.", "FEN WARDENS hum."),
        ("This model has the Fen Warden Drill ability.", "This model has the Fen Warden Drill ability."),
    ],
)
def test_keywords_are_stored_in_capitals_whether_or_not_the_rule_compiles(written, stored):
    assert parse_rule(written, context=HOST).text == stored


@pytest.mark.parametrize(
    ("kind", "written", "stored"),
    [
        ("ability", "Friendly {} units have Stealth.", "fen warden"),
        ("ability", "The {} hums.", "Support Weapon"),
        ("ability", "If this unit has the {} keyword, it has Stealth.", "Mirewing"),
        ("transport", "This model has a transport capacity of 7 {} models.", "Iron Host Infantry"),
        (
            "leader",
            "You can attach this model to a unit, even if one {} model has been attached to it.",
            "Mirewing",
        ),
    ],
)
def test_a_keyword_is_stored_as_a_page_would_mark_it(kind, written, stored):
    names = Names(
        keywords=frozenset({"SUPPORT WEAPON", "MIREWING"}), abilities=frozenset({"The Mirewing"}), parent=HOST
    )
    assert parse_rule(written.format(stored), kind, context=names).text == written.format(stored.upper())


@pytest.mark.parametrize(
    "text",
    ["Hum when you use the Grenade Stratagem.", "Each FEN WARDEN unit has the Fen Warden Drill ability."],
)
def test_a_name_that_is_spelt_like_a_keyword_stays_as_written(text):
    assert parse_rule(text, context=HOST).text == text
