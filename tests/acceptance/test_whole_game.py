"""Real exports, JSON and saved pages, compiled from end to end."""

import json

import pytest

from tests.files import column, query
from warlex.model.factions import FACTIONS


def test_three_snapshots_with_one_name_for_each_faction(game_corpus):
    counts = query(game_corpus, "SELECT snapshot, count(*) FROM v_datasheets GROUP BY 1 ORDER BY 1")
    # Each export also has a virtual datasheet, which is no unit.
    assert counts == [("10e-2024-06-23", 1360), ("10e-2026-06-13", 1711), ("11e-2026-07-23", 1009)]
    assert set(column(game_corpus, "SELECT faction FROM v_rules WHERE faction IS NOT NULL")) <= set(FACTIONS)
    failures = "SELECT message FROM v_diagnostics WHERE severity = 'error' OR code = 'parser_failed'"
    assert not column(game_corpus, failures)


def test_every_row_is_kept_or_reported_and_no_key_dangles(game_corpus):
    manifest = json.loads((game_corpus / "manifest.json").read_text(encoding="utf-8"))
    sources = [source for snapshot in manifest["snapshots"] for source in snapshot["sources"]]
    tallies = [source["tally"] for source in sources if source["format"] == "export"]
    assert len(tallies) == 39
    assert all(tally["read"] == tally["kept"] + tally["reported"] for tally in tallies)
    assert not query(game_corpus, "PRAGMA foreign_key_check")


def test_every_value_is_typed(game_corpus):
    assert not column(game_corpus, "SELECT message FROM v_diagnostics WHERE code = 'unreadable_value'")
    assert not query(game_corpus, "SELECT * FROM v_weapons WHERE 0 IN (attacks, skill, strength, damage)")
    assert not query(game_corpus, "SELECT * FROM v_models WHERE toughness IS NULL OR wounds IS NULL")


def test_a_unit_has_one_id_in_the_export_and_the_json(game_corpus):
    sql = """SELECT new.id FROM v_datasheets new JOIN v_datasheets old USING (faction, name)
        WHERE new.snapshot LIKE '11e%' AND old.snapshot LIKE '10e-2026%'
        GROUP BY new.id HAVING sum(old.id = new.id) = ?"""
    assert len(query(game_corpus, sql, 1)) > 900
    assert not query(game_corpus, sql, 0)


def test_deep_strike_comes_from_each_editions_core_rules(game_corpus):
    sql = "SELECT snapshot, value FROM v_parameters WHERE name = 'deep_strike.distance'"
    found = {snapshot: int(value) for snapshot, value in query(game_corpus, sql)}
    assert (found["10e-2026-06-13"], found["11e-2026-07-23"]) == (9, 8)


def test_the_excerpts_compile_and_boyz_have_four_prices(compiled, real_inputs):
    out = compiled(real_inputs / "excerpts")
    sql = "SELECT models, points, condition FROM v_points WHERE datasheet = 'Boyz' ORDER BY points"
    assert query(out, sql) == [(10, 85, None), (10, 95, "4th+ unit"), (20, 170, None), (20, 180, "4th+ unit")]
    assert {"Serberys Raiders", "Skitarii Marshal"} <= set(column(out, "SELECT name FROM v_datasheets"))
    assert not query(out, "SELECT * FROM v_diagnostics WHERE severity = 'error'")
    assert not query(out, "SELECT * FROM v_diagnostics WHERE code = 'unknown_weapon_ability'")


@pytest.mark.parametrize(
    ("name", "what"), [("9e-2022-04-20", "9th edition"), ("age-of-sigmar--clanrats.html", "Age of Sigmar")]
)
def test_another_edition_or_game_is_refused_by_name(run, real_inputs, tmp_path, name, what):
    result = run("compile", real_inputs / "wrong" / name, "--out", tmp_path / "out")
    [line] = result.err.splitlines()
    assert (result.status, list(tmp_path.iterdir())) == (1, [])
    assert line.startswith(f"warlex: {name}: ")
    assert what in line
