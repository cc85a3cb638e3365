import json
import subprocess
import sys
from functools import partial

import pytest

from tests.diff.invented import FACTION, WHOLE, datasheet, detachment, rule, snapshot
from tests.store.invented import write_corpus
from warlex.export.no_text import without_text
from warlex.model.records import Link
from warlex.rules import parse_rule

GOOD = "This model has the Stealth ability."
ARMY = "INFANTRY units from your army have the Stealth ability."
NEW = "This model has 5+ InSv."
HALF = f"{GOOD} This model hums 3 tunes <b>loudly</b>."
BAD = "This unit hums 12 tunes."
UNBOUND = "That unit has the Stealth ability."
PLOY = "WHEN: Fight phase.\nTARGET: One whistling unit.\nEFFECT: Roll over."


def army(edition, texts, **more):
    sentries, mob = datasheet(), datasheet("Mob", "Orks", weapons=())
    rules = [rule(f"Rule {number}", text, sentries) for number, text in enumerate(texts)]
    others = rule("Sneaky", GOOD, mob), rule("Ploy", PLOY, kind="stratagem"), rule("Q", "Why?", kind="faq")
    return snapshot(sentries, mob, *rules, *others, edition=edition, **more)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(
        tmp_path_factory.mktemp("coverage"),
        army("10e", [GOOD], date="2024-01-01"),
        army("10e", [GOOD, GOOD, HALF, BAD, UNBOUND], date="2026-01-01"),
        army("11e", ["This model has the stealth ability", NEW, "It sings."]),
    )


@pytest.fixture
def coverage(run, corpus):
    return lambda *arguments: json.loads(run("coverage", "--corpus", corpus, "--json", *arguments).out)


def counts(shares):
    return {name: (share["compiled"], share["partial"], share["unparsed"]) for name, share in shares.items()}


def test_each_editions_newest_is_measured_unless_one_is_named(coverage):
    assert [each["snapshot"] for each in coverage()["snapshots"]] == ["10e-2026-01-01", "11e-undated"]
    assert [s["snapshot"] for s in coverage("--snapshot", "10e-2024-01-01")["snapshots"]] == [
        "10e-2024-01-01"
    ]


def test_a_text_counts_once_and_reference_text_not_at_all(coverage):
    (tenth,) = coverage("--snapshot", "10e")["snapshots"]
    assert counts(tenth["kinds"]) == {
        "when": (1, 0, 0),
        "target": (0, 0, 1),
        "core_stratagem": (0, 1, 0),
        "ability": (1, 1, 2),
        "stratagem": (0, 1, 0),
    }
    assert counts(tenth["factions"]) == {FACTION: (1, 1, 2), "Orks": (1, 0, 0), "Core rules": (0, 1, 0)}
    assert (tenth["overall"]["total"], tenth["overall"]["share"]) == (5, 0.2)


def test_a_text_is_new_only_if_its_letters_and_digits_are(coverage):
    (eleventh,) = coverage("--snapshot", "11e")["snapshots"]
    assert counts(eleventh["kinds"])["new_in_11e"] == (1, 0, 1)


def test_failures_are_grouped_by_phrase_or_else_by_reason(coverage):
    first, second = coverage("--snapshot", "10e", "--kind", "ability")["failures"]
    assert (first["phrase"], first["reason"], first["count"]) == ("hums N", None, 2)
    assert [e["text"][e["stopped_at"] :][:6] for e in first["examples"]] == ["hums 3", "hums 1"]
    assert (second["phrase"], second["examples"][0]["text"]) == (None, UNBOUND)
    assert second["reason"]


@pytest.fixture
def measure(run, tmp_path):
    def measure(*records, **more):
        corpus = write_corpus(tmp_path, snapshot(*records, **more))
        return json.loads(run("coverage", "--corpus", corpus, "--json").out)

    return measure


def gaps(report):
    return [
        (gap["phrase"] or gap["reason"], gap["blocks_alone"], gap["blocks"]) for gap in report["failures"]
    ]


def abilities(*texts):
    sentries = datasheet()
    return sentries, *(rule(f"Rule {number}", text, sentries) for number, text in enumerate(texts))


def test_gaps_are_ranked_by_the_rules_that_they_alone_block(measure):
    drones = "This unit drones on."
    both = [f"This unit hums {number} tunes. This unit warbles softly." for number in (2, 3, 4)]
    report = measure(*abilities(drones, drones, *both))
    assert gaps(report) == [("drones on", 1, 1), ("hums N", 0, 3), ("warbles softly", 0, 3)]


def test_a_reference_that_fails_after_another_failure_is_no_gap(measure):
    assert gaps(measure(*abilities(f"{BAD} {UNBOUND}"))) == [("hums N", 1, 1)]


@pytest.mark.parametrize("changes", [{"code": None}, {"reason": "worded otherwise"}])
def test_either_a_code_or_a_released_reason_shows_a_consequence(measure, changes):
    sentries, humming = abilities(f"{BAD} {UNBOUND}")
    (wording,) = humming.wordings
    first, second = wording.ir.unparsed
    second = second.but(reason="‘that unit’ refers to nothing before it").but(**changes)
    sentences = wording.sentences[0], wording.sentences[1].model_copy(update={"reason": second.reason})
    stored = wording.model_copy(
        update={"ir": wording.ir.but(unparsed=(first, second)), "sentences": sentences}
    )
    assert gaps(measure(sentries, humming.model_copy(update={"wordings": (stored,)}))) == [("hums N", 1, 1)]


def test_a_reference_that_fails_first_is_a_gap(measure):
    assert [counts for _, *counts in gaps(measure(*abilities(f"{UNBOUND} {BAD}")))] == [[0, 1], [0, 1]]


def test_text_that_the_source_lost_is_a_gap_beside_the_sentences(measure):
    sentries, humming = abilities(BAD)
    cut = humming.wordings[0].model_copy(update=dict(parse_rule(BAD, incomplete=True).compiled))
    found = gaps(measure(sentries, humming.model_copy(update={"wordings": (cut,)})))
    assert [counts for _, *counts in found] == [[0, 1], [0, 1]]


def test_a_datasheet_is_whole_with_its_own_and_its_army_rules(measure):
    good, bad = (
        rule(name, text, kind="army_rule", faction=FACTION) for name, text in [("A", ARMY), ("B", BAD)]
    )
    unarmed = partial(datasheet, weapons=())
    sheets = [
        unarmed("Whole", army_rules=(Link(name="A", id=good.id),)),
        unarmed("Bad army rule", army_rules=(Link(name="B", id=bad.id),)),
        unarmed("Bad ability"),
        unarmed("Army rule not held", army_rules=(Link(name="C", id=None),)),
        unarmed("Army rules unknown", army_rules=None),
        unarmed("Options unknown", unknown_rules=("wargear_option",)),
        unarmed("Other mode", mode="combat_patrol"),
    ]
    own = rule("Quiet", GOOD, sheets[0]), rule("Hum", BAD, sheets[2])
    whole = measure(good, bad, *sheets, *own)["snapshots"][0]["whole_datasheets"]
    assert whole == {"compiled": 1, "unknown": 3, "total": 6, "share": 1 / 6}


@pytest.mark.parametrize(("holdings", "compiled", "unknown"), [(WHOLE, 1, 0), ((), 0, 1)])
def test_a_detachment_is_whole_only_if_the_sources_hold_all_of_it(measure, holdings, compiled, unknown):
    anvil, hammer = detachment(), detachment("Hammer Cohort")
    rules = rule("Firm", ARMY, anvil, "detachment_rule"), rule("Ploy", PLOY, hammer, "stratagem")
    whole = measure(anvil, hammer, *rules, holdings=holdings)["snapshots"][0]["whole_detachments"]
    assert (whole["compiled"], whole["unknown"], whole["total"]) == (compiled, unknown, 2)


def test_whole_datasheets_follow_the_faction_and_not_the_kind(coverage, run, corpus):
    assert "Whole datasheets 1/2 50.0% 1/2 50.0%" in " ".join(run("coverage", "--corpus", corpus).out.split())
    assert coverage("--faction", "orks")["snapshots"][0]["whole_datasheets"]["share"] == 1
    assert coverage("--kind", "ability")["snapshots"][0]["whole_datasheets"] is None


def test_a_rule_that_fails_as_a_whole_is_listed_with_its_reason(run, tmp_path):
    idle = rule("Idle", "WHEN: Fight phase.", kind="stratagem")
    assert "the rule has no effect" in run("coverage", "--corpus", write_corpus(tmp_path, snapshot(idle))).out


def test_a_faction_gets_only_its_own_rules(coverage, run, corpus):
    orks = coverage("--faction", "orks")
    assert ([*orks["snapshots"][0]["factions"]], orks["failures"]) == (["Orks"], [])
    assert run("coverage", "--corpus", corpus, "--faction", "Ash Legion").status == 2


def test_the_table_marks_where_parsing_stopped(run, corpus):
    out = run("coverage", "--corpus", corpus, "--limit", "1").out
    assert "Abilities 1/4 25.0% 3/4 75.0%" in " ".join(out.split())
    assert "This unit ▸hums 12 tunes." in out
    assert UNBOUND not in out


def test_the_web_page_is_written_and_keeps_text_as_text(run, corpus):
    page = corpus / "reports" / "coverage.html"
    assert str(page) in run("coverage", "--corpus", corpus).err
    assert "<mark>hums 3 tunes &lt;b&gt;loudly" in page.read_text(encoding="utf-8")


def test_a_page_that_cannot_be_written_does_not_cost_the_table(run, tmp_path):
    corpus = write_corpus(tmp_path, army("10e", [GOOD]))
    (corpus / "reports").write_text("in the way")
    result = run("coverage", "--corpus", corpus)
    assert (result.status, "Abilities" in result.out, "Could not write" in result.err) == (0, True, True)


def test_a_corpus_without_text_counts_rules(run, tmp_path):
    corpus = write_corpus(tmp_path, without_text(army("10e", [GOOD, BAD])))
    report = json.loads(run("coverage", "--corpus", corpus, "--json").out)
    assert (counts(report["snapshots"][0]["kinds"])["ability"], report["failures"]) == ((2, 0, 1), [])


def test_it_does_not_load_the_parser(corpus):
    script = (
        "import atexit, sys; from warlex.cli import main;"
        "atexit.register(lambda: print({'lark', 'warlex.parser'} & {*sys.modules})); main(sys.argv[1:])"
    )
    command = [sys.executable, "-c", script, "coverage", "--corpus", corpus]
    assert subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1] == b"set()"
