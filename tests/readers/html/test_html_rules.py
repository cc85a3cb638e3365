from tests.readers.html.invented import CORE_RULES, FACTION, read


def test_faction_page():
    reading = read(FACTION)
    assert [(r.kind, r.name, r.detachment, r.mode, r.text) for r in reading.rules] == [
        ("army_rule", "Sworn Watch", None, "standard", "Pick a post.\nHIGH POST\nSee further."),
        ("faq", None, None, "standard", "Q: Any post?\nA: Yes."),
        ("army_rule", "Hooded Watch", None, "standard", "Hide."),
        ("detachment_rule", "Hold", "Last Wall", "standard", "Stay put."),
        ("erratum", "Hold", None, "standard", "Change to: Stay."),
        ("enhancement", "Gate Key", "Last Wall", "standard", "It has this weapon:"),
        ("stratagem", "BAR THE GATE", "Last Wall", "standard", "WHEN: Fight phase.\nEFFECT: Bar the gate."),
        ("detachment_rule", "Brace", "Hatch Crew", "boarding_actions", "Lean in."),
    ]
    assert reading.rules[1].about == "Sworn Watch"
    assert reading.rules[2].only_in == ("Dark Angels",)
    assert [weapon.name for weapon in reading.rules[5].weapons] == ["Key"]
    assert [(d.name, d.detachment_points, d.force_dispositions) for d in reading.detachments] == [
        ("Last Wall", "3", ("Siege",)),
        ("Hatch Crew", None, ()),
    ]
    assert {(held.what, held.mode) for held in reading.holdings} == {
        ("detachment", "standard"),
        ("detachment", "boarding_actions"),
    }


def test_parts_of_a_faction_page_that_are_not_compiled_are_named():
    found = [(d.severity, d.message.partition(":")[0]) for d in read(FACTION).diagnostics]
    assert found == [("info", "Crusade Rules"), ("info", "Rules Adaptations")]


def test_a_step_is_not_named_as_a_core_ability():
    assert read(CORE_RULES.replace("1. Parry Roll", "1. Fights First")).rules[0].name == "1. Fights First"


def test_an_appendix_rule_may_share_its_name_with_a_core_rule():
    rules = read(
        CORE_RULES.replace("31.01 Parry Roll", "31.01.01 Parry Roll").replace("D6.<br>", "D3.<br>")
    ).rules
    assert [rule.number for rule in rules if rule.name == "Parry Roll"] == ["31.01", "31.01.01"]


def test_core_rules_page():
    reading = read(CORE_RULES)
    assert [found.code for found in reading.diagnostics] == ["left_out"]
    assert [(rule.kind, rule.name, rule.number, rule.faction) for rule in reading.rules] == [
        ("core_rule", "Parry Roll", "31.01", None),
        ("faq", None, None, None),
        ("core_rule", "RIPOSTE", "31.02", None),
        ("core_rule", "SIDE STEP", None, None),
        ("stratagem", "SECOND WIND", None, None),
    ]
    parry = reading.rules[0]
    assert (parry.text, parry.label) == ("Roll one D6.\n| Even blades | 4+ |", "Duels")
    assert (parry.notes, parry.examples) == (("Parries are rare.",), ("A duel.",))
    assert [held.what for held in reading.holdings] == ["core_rule", "core_stratagem"]
