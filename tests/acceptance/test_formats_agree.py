"""The same real rules from different formats, held against each other and against their files."""

import hashlib
import html
import random
import re

import pytest

from tests.files import column, query
from tests.rules.game import snapshot_record
from warlex import compile_corpus, parse_rule
from warlex.link.spelling import name_key
from warlex.model.scopes import Scopes

MAY, JUNE = "10e-2026-05-22", "10e-2026-06-13"
WEAPONS = """SELECT snapshot, datasheet_id, lower(weapon), lower(profile), kind,
    range, attacks, skill, strength, ap, damage, abilities FROM v_weapons"""


@pytest.fixture(scope="module")
def html_corpus(compiled, real_inputs):
    return compiled(real_inputs / "html")


@pytest.fixture(scope="module")
def text_corpus(compiled, real_inputs):
    return compiled(real_inputs / "text")


def test_every_page_compiles(html_corpus, text_corpus):
    for corpus, pages in ((html_corpus, 64), (text_corpus, 55)):
        assert column(corpus, "SELECT count(DISTINCT path) FROM v_provenance") == [pages]


def test_text_has_the_weapon_profiles_of_its_html(html_corpus, text_corpus):
    from_text = set(query(text_corpus, WEAPONS))
    sheets = set(query(text_corpus, "SELECT snapshot, id FROM v_datasheets"))
    from_html = {row for row in query(html_corpus, WEAPONS) if row[:2] in sheets}
    assert len(sheets) == 55
    assert len(from_text & from_html) >= 0.99 * len(from_text | from_html)


def test_text_has_the_stratagems_of_its_html(html_corpus, text_corpus):
    sql = """SELECT replace(replace(path, '.html', ''), '.txt', ''), id, cp FROM v_rules r
        JOIN v_provenance p ON p.snapshot = r.snapshot AND p.record_id = r.id WHERE kind = 'stratagem'"""
    from_text = set(query(text_corpus, sql))
    pages = {page for page, _, _ in from_text}
    assert from_text == {row for row in query(html_corpus, sql) if row[0] in pages}


def test_text_and_html_of_one_unit_make_one_datasheet(real_inputs, tmp_path):
    folders = [real_inputs / form / "10e-2025-09-08" for form in ("text", "html")]
    compile_corpus(folders, tmp_path)
    sql = "SELECT count(*) FROM v_datasheets d JOIN v_provenance p ON p.record_id = d.id GROUP BY d.id"
    assert column(tmp_path, sql) == [2] * 8
    assert not query(tmp_path, "SELECT id FROM v_rules WHERE kind = 'stratagem' AND wording > 1")


def test_may_html_has_the_text_and_meaning_of_the_june_export(html_corpus, game_corpus):
    # The export has no FAQ, and of the core rules only the abilities.
    sql = """SELECT id, text, meaning, kind FROM v_rules
        WHERE snapshot = ? AND preferred AND status != 'reference'"""
    pages = {row[0]: row[1:] for row in query(html_corpus, sql, MAY)}
    export = {row[0]: row[1:] for row in query(game_corpus, sql, JUNE)}
    shared = sorted(pages.keys() & export.keys())
    assert len(shared) > 600
    assert [id for id in shared if pages[id][0] != export[id][0]] == []
    # Pages that lack a weapon or a term leave a rule uncompiled. Given the game's names, it has its meaning.
    differing = {id for id in shared if pages[id][1] != export[id][1]}
    assert [id for id in differing if pages[id][1] is not None] == []
    assert len(differing) < 0.01 * len(shared)
    game = snapshot_record(game_corpus, JUNE)
    scopes = Scopes(game.datasheets, game.rules)
    meanings = {
        rule.id: parse_rule(pages[rule.id][0], rule.kind, rule.name, scopes.rule(rule)).meaning
        for rule in game.rules
        if rule.id in differing
    }
    assert meanings == {id: export[id][1] for id in differing}
    # Only the pages have the army rules of Boarding Actions, and a part of a rule under its own heading.
    assert {pages[id][2] for id in pages.keys() - export.keys()} <= {"army_rule", "detachment_rule"}


@pytest.mark.parametrize(
    ("folder", "ending"), [("game", ".csv"), ("game", ".json"), ("html", ".html"), ("text", ".txt")]
)
def test_provenance_leads_back_to_the_place_in_the_file(compiled, real_inputs, game_corpus, folder, ending):
    sql = """WITH named AS (SELECT snapshot, id, name FROM v_datasheets
            UNION SELECT snapshot, id, name FROM v_rules WHERE kind IN ('stratagem', 'ability'))
        SELECT path, sha256, first_line, last_line, name FROM v_provenance p
        JOIN named n ON n.snapshot = p.snapshot AND n.id = p.record_id
        WHERE path LIKE ? AND name NOT LIKE '%Footnote%' ORDER BY path, first_line, name"""
    corpus = game_corpus if folder == "game" else compiled(real_inputs / folder)
    places = query(corpus, sql, f"%{ending}")
    for path, sha256, first, last, name in random.Random(1).sample(places, 60):
        data = (real_inputs / folder / path).read_bytes()
        lines = b"\n".join(data.split(b"\n")[first - 1 : last]).decode("utf-8")
        assert hashlib.sha256(data).hexdigest() == sha256
        # The JSON gives the tags of a name as flags.
        assert name_key(name.partition("(")[0]) in name_key(html.unescape(re.sub("<[^<>]*>", "", lines))), (
            path,
            first,
        )
