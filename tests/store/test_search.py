import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fuzzing import tries


def ids(hits):
    return [hit.rule.id for hit in hits]


def test_all_words_must_occur_in_any_form_or_case(snapshot):
    assert ids(snapshot.search("EEL gathering")) == ["fen/reeve/hymn"]


def test_a_hit_has_the_wording_and_the_stretches_that_match(snapshot):
    [hit] = snapshot.search("eels sings")
    assert hit.wording == 2
    assert [hit.excerpt[start:end] for start, end in hit.matches] == ["sings", "eels"]


def test_a_rule_is_listed_once_however_many_wordings_match(snapshot):
    assert ids(snapshot.search("sings", kind="ability")) == ["fen/reeve/hymn"]


def test_quotes_mark_a_phrase_but_inches_do_not(snapshot):
    assert ids(snapshot.search('"eels climb"')) == ["core/faq"]
    assert ids(snapshot.search('"climb eels"')) == []
    assert ids(snapshot.search("“climb eels”")) == []
    assert ids(snapshot.search('2" reach is 2"')) == ["core/reach"]


def test_names_are_searched_too(snapshot):
    assert ids(snapshot.search("high water")) == ["fen/high-water"]


def test_a_search_can_be_narrowed(snapshot):
    assert len(snapshot.search("marsh")) == 5
    assert len(snapshot.search("marsh", faction="fen wardens")) == 3
    assert len(snapshot.search("marsh", limit=2)) == 2


def test_the_corpus_searches_the_newest_snapshot_that_has_a_match(corpus):
    assert {hit.rule.snapshot.id for hit in corpus.search("marsh")} == {"11e-undated"}
    assert {hit.rule.snapshot.id for hit in corpus.search("hymn")} == {"10e-2026-01-02"}
    assert {hit.rule.snapshot.id for hit in corpus.search("marsh", faction="Fen Wardens")} == {
        "10e-2026-01-02"
    }


@pytest.mark.parametrize(
    "query", ["eels OR reach", "eels NOT climb", "name:reach", "ree*", "NEAR(eels climb)"]
)
def test_operators_are_only_words(snapshot, query):
    assert snapshot.search(query) == ()


@tries(100)
@given(st.text(st.one_of(st.sampled_from('"*^-+():{} \0'), st.characters())))
def test_no_query_is_an_error(corpus, query):
    assert set(ids(corpus.search(f"climb {query}"))) <= {"core/faq"}
