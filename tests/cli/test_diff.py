import json
import re

import pytest


@pytest.fixture
def diff(run, sample_corpus):
    return lambda *arguments: run("diff", *arguments, "--corpus", sample_corpus)


def test_json_has_the_published_form(diff):
    report = json.loads(diff("10e", "11e", "--format", "json").out)
    assert (report["old"][:3], report["new"][:3]) == ("10e", "11e")
    assert report["changes"][0]["name"] == "engagement_range.horizontal"
    for change in report["changes"]:
        assert change.keys() >= {"kind", "mode", "faction", "owner", "name", "old_name", "summary", "change"}
        assert bool(change["provenance"]["old"]) == (change["change"] != "added")
        assert bool(change["provenance"]["new"]) == (change["change"] != "removed")
        assert all(field.keys() >= {"path", "old", "new"} for field in change["fields"])
    assert json.loads(diff("10e", "11e", "--json").out) == report


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_each_form_leads_with_the_core_mechanics(diff, form):
    result = diff("10e", "11e", "--format", form)
    assert (result.status, result.err) == (0, "")
    assert result.out.index("Engagement range") < result.out.index("Cinder Host")


def test_exit_code_says_whether_anything_changed(diff):
    assert diff("10e", "11e", "--exit-code").status == 1
    assert diff("10e", "10e", "--exit-code").status == 0


def test_a_faction_gets_only_its_own_changes(diff):
    for name, faction in (("cinder host", "Cinder Host"), ("core", None)):
        changes = json.loads(diff("10e", "11e", "--faction", name, "--json").out)["changes"]
        assert {change["faction"] for change in changes} == {faction}


def test_an_unknown_snapshot_or_faction_gets_the_list(diff):
    snapshot, faction = diff("9e", "11e"), diff("10e", "11e", "--faction", "Ash Legion")
    assert (snapshot.status, faction.status) == (2, 2)
    assert "10e-undated, 11e-undated" in snapshot.err
    assert "Cinder Host" in faction.err


def test_compile_writes_the_reports_that_the_index_links(sample_corpus):
    reports = sample_corpus / "reports"
    links = re.findall(r'href="([^":]+)"', (reports / "index.html").read_text(encoding="utf-8"))
    assert {f"diff-10e-undated-to-11e-undated.{form}" for form in ("html", "md", "json")} <= set(links)
    assert all((reports / link).is_file() for link in links)
