import errno
import json

import pytest

from tests.store import invented
from warlex.model.records import Link
from warlex.rules import parse_rule
from warlex.store import DATABASE, load_corpus
from warlex.store.writer import CorpusWriter

VIEWS = {
    "v_datasheets": "id faction name mode legends",
    "v_models": "datasheet_id faction datasheet model move toughness save wounds leadership oc invulnerable",
    "v_weapons": "datasheet_id faction datasheet weapon profile kind range attacks skill strength ap damage "
    "abilities",
    "v_points": "datasheet_id faction datasheet models points condition",
    "v_keywords": "datasheet_id faction datasheet keyword is_faction",
    "v_leaders": "leader_id leader relation unit_id unit only_in not_in with_keyword rule_id",
    "v_detachments": "id faction name detachment_points force_dispositions subfaction mode",
    "v_enhancements": "id faction detachment name points detachment_id mode",
    "v_rules": "id kind mode faction owner name cp text status meaning ir wording preferred",
    "v_terms": "faction name sort rule_id id",
    "v_term_uses": "rule_id wording name defined_by term_id used_as",
    "v_amendments": "rule_id wording status reason",
    "v_sentences": "rule_id wording block text status reason",
    "v_effects": "rule_id wording kind subject role operation value attack conditional",
    "v_parameters": "name value rule_id",
    "v_provenance": "record_id wording path sha256 locator first_line last_line",
    "v_diagnostics": "severity code path line message",
}


def select(corpus, columns, view, where="1"):
    return corpus.query(f"SELECT {columns} FROM {view} WHERE snapshot = '10e-2026-01-02' AND {where}")


def test_a_snapshot_survives_the_round_trip(corpus):
    for edition, date in [("10e", "2026-01-02"), ("10e", None)]:
        written = invented.snapshot(edition, date)
        assert corpus.snapshot(written.id).record.model_dump_json() == written.model_dump_json()


def test_the_same_snapshots_give_the_same_bytes(tmp_path):
    first, second = (invented.write_corpus(tmp_path / name, invented.snapshot()) for name in "ab")
    assert (first / DATABASE).read_bytes() == (second / DATABASE).read_bytes()


def test_no_foreign_key_dangles(corpus):
    assert corpus.query("PRAGMA foreign_key_check") == []
    assert corpus.query("PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("view", VIEWS)
def test_each_view_has_its_published_columns(corpus, view):
    columns = corpus.query("SELECT name FROM pragma_table_info(?)", view)
    assert [name for (name,) in columns] == ["snapshot", *VIEWS[view].split()]


def test_numbers_are_integers_and_dice_are_text(corpus):
    assert select(corpus, "weapon, profile, range, attacks, skill, ap, damage", "v_weapons") == [
        ("Arc gun", "low", 18, 2, 3, -1, 1),
        ("Arc gun", "high", 18, "D6+3", 3, -1, 1),
        ("Gaff", None, 18, 2, None, -1, 1),
        ("Gaff", None, None, 2, 3, -1, "2D3-1"),
    ]


def test_weapon_abilities_are_a_sorted_list_in_lower_case(corpus):
    [(abilities,)] = select(corpus, "abilities", "v_weapons", "profile = 'high'")
    assert json.loads(abilities) == ["anti-vehicle 4+", "bog shot", "heavy", "rapid fire d6+3"]


def test_a_limited_invulnerable_save_is_never_shown_as_a_plain_one(corpus):
    assert select(corpus, "model, invulnerable", "v_models") == [("Rêve", 5), ("Heron", None), ("Eel", None)]
    assert select(corpus, "value, against, rule_id", "v_invulnerable_saves", "model = 'Heron'") == [
        (4, "ranged", "fen/reeve/hymn")
    ]


def test_a_keyword_of_several_models_is_one_row(corpus):
    assert sorted(select(corpus, "keyword, is_faction", "v_keywords")) == [
        ("FEN WARDENS", 1),
        ("INFANTRY", 0),
    ]


def test_a_rule_has_a_row_for_each_wording(corpus):
    rows = select(corpus, "wording, preferred, owner, ir", "v_rules", "name = 'Dread Hymn'")
    assert [row[:3] for row in rows] == [(1, 1, "Ka’ra Rêve"), (2, 0, "Ka’ra Rêve")]
    assert json.loads(rows[0][3])["unparsed"][0]["kind"] == "unparsed"


def test_effects_tell_a_penalty_to_be_hit_from_a_penalty_to_hit(tmp_path):
    texts = {
        "veil": "Each time a ranged attack targets this unit, subtract 1 from the Hit roll.",
        "limp": "Each time this model makes an attack, subtract 1 from the Hit roll.",
    }
    rules = [
        invented.rule(id, "ability", id, invented.wording(**dict(parse_rule(text).compiled)))
        for id, text in texts.items()
    ]
    invented.write_corpus(tmp_path, invented.snapshot(datasheets=(), rules=rules, parameters=()))
    with load_corpus(tmp_path) as corpus:
        assert sorted(select(corpus, "rule_id, subject, role, operation, value, attack", "v_effects")) == [
            ("limp", "hit", "attacker", "subtract", 1, None),
            ("veil", "hit", "target", "subtract", 1, "ranged"),
        ]


def test_parameter_values_are_json(corpus):
    values = [json.loads(value) for (value,) in select(corpus, "value", "v_parameters")]
    assert values == [2, [1, 2], False, {"kind": "save", "amount": 1}]


def test_provenance_covers_datasheets_weapons_detachments_and_wordings(corpus):
    ids = "'fen/reeve', 'fen/reeve/melee/gaff', 'fen/host', 'fen/reeve/hymn'"
    assert set(select(corpus, "record_id, wording, first_line", "v_provenance", f"record_id IN ({ids})")) == {
        ("fen/reeve", None, 1),
        ("fen/reeve/melee/gaff", None, 5),
        ("fen/host", None, 12),
        ("fen/reeve/hymn", 1, 21),
        ("fen/reeve/hymn", 2, 22),
    }


def test_a_refused_file_is_a_diagnostic_of_no_snapshot(corpus):
    assert corpus.query("SELECT snapshot, path FROM v_diagnostics WHERE severity = 'error'") == [
        (None, "notes.txt")
    ]
    assert corpus.diagnostics == (invented.REFUSAL,)


def test_names_stay_text_in_sql(tmp_path):
    name = "x'); DROP TABLE rules; --"
    written = invented.snapshot(datasheets=(invented.datasheet("x", name, name),), rules=(), parameters=())
    with load_corpus(invented.write_corpus(tmp_path, written)) as corpus:
        assert corpus.snapshot().faction(name).datasheet(name).name == name


@pytest.mark.parametrize(
    ("datasheets", "message"),
    [
        ([invented.datasheet("a", "Punt")] * 2, "have the id 'a'"),
        ([invented.datasheet("a", "Punt", leads=(Link(name="Skiff", id="b"),))], "'b', which is no record"),
    ],
)
def test_an_id_that_is_doubled_or_dangles_is_refused(tmp_path, datasheets, message):
    with pytest.raises(ValueError, match=message):
        invented.write_corpus(tmp_path, invented.snapshot(datasheets=datasheets, rules=(), parameters=()))


def test_a_full_disk_is_an_os_error(tmp_path):
    def write():
        with CorpusWriter(tmp_path / DATABASE) as writer:
            writer._connection.execute("PRAGMA max_page_count = 1")
            writer.add(invented.snapshot())

    with pytest.raises(OSError, match=DATABASE) as raised:
        write()
    assert raised.value.errno == errno.ENOSPC


def test_the_compiled_sample_is_written_again_as_it_was_read(sample_corpus, tmp_path):
    with load_corpus(sample_corpus) as corpus:
        invented.write_corpus(tmp_path, *(snapshot.record for snapshot in corpus.snapshots))
    paths = [path.relative_to(sample_corpus) for path in sample_corpus.glob("json/*/*.json")]
    assert paths
    assert [
        path for path in paths if (tmp_path / path).read_bytes() != (sample_corpus / path).read_bytes()
    ] == []
