import io
import json

import pytest

from tests.files import ROOT, write

LIST = ROOT / "examples" / "cinder-host.txt"
TEXT = LIST.read_text(encoding="utf-8")
THIRD_SQUAD = "\nAshwing Lancers (70 Points)\n3x Ashwing Lancer\n3x Spark carbine\n3x Talon spear\n"


@pytest.fixture
def warlex(run, sample_corpus):
    return lambda *arguments: run(*arguments, "--corpus", sample_corpus)


def test_the_json_is_a_simulators_input(warlex):
    result = warlex("army", LIST, "--json")
    army = json.loads(result.out)
    assert (result.status, army["legal"], army["problems"], army["unchecked"]) == (0, True, [], [])
    names = "format", "snapshot", "faction", "detachments", "battle_size", "points"
    expected = "app", "11e-undated", "Cinder Host", ["Furnace Vanguard"], "Incursion", 870
    assert tuple(army[name] for name in names) == expected
    marshal, guard = army["units"][:2]
    assert (marshal["attached_to"], marshal["bodyguard_index"], guard["models"]) == ("Ember Guard", 1, 10)
    caster = {"name": "Slag caster", "count": 2, "weapon_ids": ["cinder-host/ember-guard/ranged/slag-caster"]}
    assert caster in guard["wargear"]
    assert sum(group["count"] for group in guard["model_groups"]) == 10
    assert "cinder-host/kiln-marshal/ability/voice-of-the-forge" in guard["rules"]


def test_another_snapshot_shows_where_prices_differ(warlex):
    out = warlex("army", LIST, "--snapshot", "10e").out
    assert "850 points (the list says 870)" in out
    assert "Slag Colossus: 240 points (the list says 265)" in out


def test_an_illegal_list_on_standard_input(warlex, monkeypatch):
    text = TEXT.replace("2x Slag caster", "3x Slag caster").replace("7x Cinder", "6x Cinder")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    result = warlex("army", "-")
    assert result.status == 1
    assert (
        "Ember Guard, line 18: it has 3x Slag caster, and can have 2 (cinder-host/ember-guard/" in result.out
    )


def test_a_file_that_is_no_list(warlex, tmp_path):
    result = warlex("army", write(tmp_path / "notes.txt", "Buy glue."))
    assert (result.status, result.out, "notes.txt: it is no army list" in result.err) == (1, "", True)


def test_a_title_stays_text(warlex, tmp_path):
    path = write(tmp_path / "list.txt", TEXT.replace("First Firing", "[bold]<b>x</b>\x1b[2J"))
    assert warlex("army", path).out.startswith("[bold]<b>x</b> [2J")
    assert "<b>x" not in warlex("diff", "10e", "11e", "--army", path, "--format", "html").out


def test_a_diff_shows_only_what_touches_the_army(warlex):
    whole, ours = (warlex("diff", "10e", "11e", *more).out for more in ([], ["--army", LIST]))
    assert ours.startswith("First Firing: 850 -> 870 points, and still legal.\n")
    for touching in (
        "Forge hammer A",
        "Brand of the First Kiln",
        "TEMPERED PLATE",
        "Banked Fires",
        "Incursion:",
    ):
        assert touching in ours
    for other in ("Soot Stalker", "Ashfall Raiders", "Bellows Heart", "Strike Force:"):
        assert (other in whole, other in ours) == (True, False), other


@pytest.mark.parametrize("form", ["text", "markdown", "html", "json"])
def test_a_diff_says_why_a_list_is_no_longer_legal(warlex, tmp_path, form):
    path = write(tmp_path / "list.txt", TEXT.partition("Slag Colossus")[0] + THIRD_SQUAD * 2)
    out = warlex("diff", "10e", "11e", "--army", path, "--format", form).out
    assert "the army has 3 of it, and the limit is 2" in out
    assert json.loads(out)["army"]["new"]["legal"] is False if form == "json" else "no longer legal" in out
