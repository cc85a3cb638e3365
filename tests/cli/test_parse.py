import io
import json

import pytest

from warlex import load_corpus, parse_rule

RULE = "This model’s attacks have +2 to wound rolls."


def test_a_compiled_rule_shows_its_meaning_english_and_ir(run):
    result, rule = run("parse", RULE), parse_rule(RULE)
    assert result.status == 0
    assert result.out.startswith(f"status: compiled\nmeaning: {rule.meaning}\n\n{rule.render()}\n")
    assert "modify_roll operation=add amount=2" in result.out


def test_a_failure_points_at_the_word_and_says_what_could_have_come(run):
    lines = run("parse", "In your Banquet phase, you gain 1CP.").out.splitlines()
    caret = next(at for at, line in enumerate(lines) if line.strip() == "^")
    assert lines[caret - 1][lines[caret].index("^") :].startswith("Banquet")
    assert lines[-1].startswith("expected: ")


def test_json_has_the_ir_and_each_sentence(run):
    report = json.loads(run("parse", "--json", f"{RULE} In your Banquet phase, you gain 1CP.").out)
    assert (report["status"], report["meaning"]) == ("partial", None)
    assert report["ir"]["effects"][0]["kind"] == "on_attack"
    assert [sentence["status"] for sentence in report["sentences"]] == ["compiled", "unparsed"]
    assert {"charge", "shooting"} <= set(report["sentences"][1]["expected"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_lines_can_come_from_standard_input_or_be_escaped(run, monkeypatch, encoding):
    lines = [
        "WHEN: Your opponent’s Shooting phase.",
        "TARGET: One friendly BEAST unit.",
        "EFFECT: Your unit has +1 T.",
    ]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\r\n".join(lines).encode(encoding))))
    piped = run("parse", "--kind", "stratagem", "-").out
    assert piped.startswith("status: compiled")
    assert run("parse", "--kind", "stratagem", "\\n".join(lines)).out == piped


def test_a_corpus_supplies_names(run, sample_corpus):
    with load_corpus(sample_corpus) as corpus:
        text = f"Friendly {corpus.snapshot().datasheets[0].name} units have Stealth."
    assert run("parse", text).out.startswith("status: unparsed")
    assert run("parse", text, "--corpus", sample_corpus).out.startswith("status: compiled")


def test_an_unknown_kind_is_a_wrong_call(run):
    result = run("parse", RULE, "--kind", "poem")
    assert (result.status, result.out, "stratagem" in result.err) == (2, "", True)


def test_text_cannot_steer_the_terminal(run):
    assert "\x1b" not in run("parse", "This model \x1b[2J hums.").out


def test_explain_prints_each_stage_and_the_rules_that_fired(run):
    text = (
        "In your turn, select one enemy unit. That unit is singed. While a unit is singed, it cannot shoot."
    )
    run("parse", text)
    shown = run("parse", "--explain", text).out
    stages = [line.strip("= ") for line in shown.splitlines() if line.startswith("== ")]
    assert stages == ["outline", "declare", "parse", "lower", "bind", "normalise", "verify", "result"]
    assert "singed: state, declared by" in shown
    assert "sentence 2, from start_sentence: a forest of" in shown
    assert "latest_that_fits: ‘That unit’ -> ref" in shown
    assert "next_step_under_the_last_trigger: ‘That unit is singed’ -> under when" in shown
    assert "definition_at_the_top: ‘While a unit is singed" in shown
    assert "passes: " in shown


def test_a_refusal_has_a_code_and_the_words_at_fault(run):
    text = "This unit has Stealth. That weapon has [LANCE]."
    assert "refused (unknown_reference) at ‘That weapon’" in run("parse", "--explain", text).out
    (refusal,) = json.loads(run("parse", "--json", text).out)["ir"]["unparsed"]
    assert (refusal["code"], text[slice(*refusal["at"])]) == ("unknown_reference", "That weapon")


def test_a_rule_that_fails_as_a_whole_says_why(run):
    assert "not compiled: the rule selects" in run("parse", "In your turn, select one enemy unit.").out
