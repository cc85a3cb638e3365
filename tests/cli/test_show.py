import json

import pytest

from tests.link.invented import link_sheet, rule
from tests.store import invented
from warlex import export
from warlex.render import render
from warlex.report.show import show_entry
from warlex.store import load_corpus


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return invented.write_corpus(tmp_path_factory.mktemp("invented"), invented.snapshot())


@pytest.fixture
def show(run, folder):
    return lambda *arguments: run("show", *arguments, "--corpus", folder)


def lines(result):
    assert (result.status, result.err) == (0, "")
    return [" ".join(line.split()) for line in result.out.splitlines()]


def test_a_datasheet_shows_its_tables_and_lists(show):
    assert set(lines(show("kara", "reve"))) >= {
        "datasheet, Fen Wardens, 10e-2026-01-02",
        'Rêve 20+" 5 3+ 6 7+ 0 5+, 4+ against ranged attacks (conditional)',
        'Eel 20" 5 3+ 6 7+ 0 unknown',
        'Arc gun – high 18" D6+3 3+ 4 -1 1 heavy, anti-vehicle 4+, rapid fire d6+3, bog shot',
        'Gaff 18" 2 N/A 4 -1 1',
        "Gaff Melee 2 3+ 4 -1 2D3-1",
        "3 models 90",
        "Core abilities: Deadly Demise D3, Leader",
        "Leads: Siege Punt, Lost Levy",
        "Dread Hymn (Aura) (Bondsman) [unparsed] 2 wordings: warlex show fen/reeve/hymn",
        "Unknown, as no source shows them: transport capacity",
        "Source: fen/wardens.txt:1–2 (SHA-256 abababababab)",
        "Powered by Wahapedia. The rules belong to Games Workshop; warlex is unofficial.",
    }


def test_unknown_is_told_from_none(show):
    shown = "\n".join(lines(show("fen/punt")))
    assert "Models\nunknown\n\nWeapons\nnone\n\nPoints\nunknown\n\nKeywords: unknown" in shown


@pytest.mark.parametrize("name", ["Dread Hymn", "Kara Reve"])
def test_a_rule_shows_what_did_not_compile_and_its_diagnostics(show, name):
    shown = lines(show(name))
    assert f"! Not compiled ({invented.REASON})" in shown
    assert any(line.startswith("warning keyword_loss_suspected: ") for line in shown)


def test_a_rule_shows_every_wording_with_its_source(show):
    shown = lines(show("Dread Hymn"))
    assert {"Wording 1, preferred [unparsed]", "Wording 2 [unparsed]"} <= set(shown)
    assert sum(line.startswith("Source: ") for line in shown) == 2


def test_a_detachment_shows_its_rules_with_their_costs(show):
    shown = set(lines(show("mire host")))
    assert shown >= {
        "Detachment points: 2, Reed Guard 3",
        "SINK (1CP) [compiled]",
        "Lamp (15 points) [unparsed]",
    }


def test_a_parameter_shows_the_sentence_that_gives_it(show):
    assert {"From Reach", 'Reach is 2".'} <= set(lines(show("engagement_range.horizontal")))


def test_json_has_the_record_its_rules_and_their_diagnostics(show):
    shown = json.loads(show("Kara Reve", "--json").out)
    assert (shown["type"], shown["snapshot"], len(shown["weapons"])) == ("datasheet", "10e-2026-01-02", 4)
    assert [rule["isAura"] for rule in shown["rules"]] == [True]
    assert [diagnostic["code"] for diagnostic in shown["diagnostics"]] == ["keyword_loss_suspected"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Skiff"], "Fen Wardens/Skiff, Space Marines/Skiff"),
        (["Skiff", "--snapshot", "11e"], "it has 10e-2026-01-02"),
        (["Sink", "--kind", "enhancement"], "no enhancement 'Sink'"),
    ],
)
def test_a_wrong_name_is_a_wrong_call(show, arguments, message):
    result = show(*arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_names_and_text_stay_text(run, tmp_path):
    text = "[bold]Wade[/bold] \x1b[31m:smile:"
    rule = invented.rule("x", "ability", text, invented.wording(text))
    invented.write_corpus(tmp_path, invented.snapshot(datasheets=(), rules=(rule,), parameters=()))
    for arguments in (["show", "x"], ["search", "wade"]):
        out = run(*arguments, "--corpus", tmp_path).out
        assert out.count("[bold]Wade[/bold]  [31m:smile:") == 2
        assert "\x1b" not in out


def test_a_corpus_without_text_says_so(run, tmp_path):
    invented.write_corpus(tmp_path, export.without_text(invented.snapshot()), has_text=False)
    assert "(no text in this corpus)" in lines(run("show", "Reach", "--corpus", tmp_path))
    assert "only names were searched" in run("search", "Sink", "--corpus", tmp_path).err


def test_search_lists_rules_with_excerpts(run, folder):
    shown = lines(run("search", "eels", "climb", "--corpus", folder))
    assert shown[1:3] == ["Q: Can eels climb?", "core/faq"]


def test_a_query_can_start_with_a_minus(run, folder):
    assert "core/reach" in run("search", "-2 reach", "--corpus", folder).out


def test_search_says_when_there_are_more_or_none(run, folder):
    some = run("search", "marsh", "--limit", 2, "--json", "--corpus", folder)
    assert [hit["text"] for hit in json.loads(some.out)] == [invented.HYMN] * 2
    assert "More than 2 match" in some.err
    none = run("search", "dragon", "--json", "--corpus", folder)
    assert (none.status, json.loads(none.out), none.err) == (0, [], "No rule matches 'dragon'.\n")


def test_a_real_rule_that_may_have_lost_a_keyword_says_so(run, pages_corpus):
    assert "keyword_loss_suspected" in run("show", "dance macabre", "--corpus", pages_corpus).out


def test_everything_in_the_sample_can_be_shown(sample_corpus):
    with load_corpus(sample_corpus) as corpus:
        for entry in (entry for pool in corpus.snapshot().pools() for entry in pool):
            assert entry.address.id in "\n".join(line.plain for line in show_entry(entry))


def test_without_text_a_rule_is_shown_as_the_english_of_its_ir(run, tmp_path):
    text = "Models in this unit have the Stealth ability."
    snapshot = link_sheet(rules=(rule(text),))
    invented.write_corpus(tmp_path, export.without_text(snapshot), has_text=False)
    for name in ("Siege Tank", "Dig In"):
        shown = run("show", name, "--corpus", tmp_path).out
        assert shown.count(render(snapshot.rules[0].wordings[0].ir)) == 1
