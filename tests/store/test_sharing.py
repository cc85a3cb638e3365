"""A corpus in threads and in worker processes."""

import multiprocessing
import pickle
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from tests.build.invented import write_export
from warlex import compile_corpus, load_corpus
from warlex.build import NothingToCompile
from warlex.store import CorpusError, UnknownNameError
from warlex.text.diagnostics import InputError

UNITS = range(100, 250)


@pytest.fixture(scope="module")
def many_units(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    write_export(
        folder / "raw",
        Datasheets=[f"{n}|Unit {n}|IH|1||Other|||false|||||" for n in UNITS],
        Datasheets_wargear=[f"{n}|{k}|1||Gun {n} {k}||12|Ranged|1|3|4|0|1" for n in UNITS for k in range(4)],
        Datasheets_abilities=[
            f"{n}|1|||Knack {n}|This unit has the Stealth ability.|Datasheet|" for n in UNITS
        ],
    )
    return compile_corpus(folder / "raw", folder / "output").out


def contents(sheet):
    return sheet.name, [weapon.name for weapon in sheet.weapons or ()], [rule.name for rule in sheet.rules]


def test_threads_get_the_answers_and_the_objects_of_one_thread(many_units):
    expected = list(map(contents, load_corpus(many_units).snapshot().datasheets))
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with load_corpus(many_units) as corpus, ThreadPoolExecutor(8) as pool:
            snapshot = corpus.snapshot()
            sheets = list(pool.map(lambda _: snapshot.rules_of("ability")[0].owner, range(8)))
            assert all(sheet is sheets[0] and sheet.faction is sheets[0].faction for sheet in sheets)
            assert list(pool.map(contents, snapshot.datasheets)) == expected
    finally:
        sys.setswitchinterval(usual)


def objects_of(corpus):
    snapshot = corpus.snapshot("10e")
    sheet = snapshot.datasheet("Ember Guard")
    return [
        corpus,
        snapshot,
        sheet,
        sheet.faction,
        sheet.weapons[0],
        sheet.rules[0],
        snapshot.detachments[0],
        snapshot.parameters[0],
        sheet.army_rules[0],
        snapshot.search("hearth")[0],
    ]


@pytest.mark.parametrize("method", sorted({"spawn", "fork"} & set(multiprocessing.get_all_start_methods())))
def test_objects_travel_to_a_worker_and_come_back_as_themselves(sample_corpus, monkeypatch, method):
    monkeypatch.chdir(sample_corpus.parent)
    with load_corpus(sample_corpus.name) as corpus:
        monkeypatch.undo()
        objects = objects_of(corpus)
        with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
            assert pool.submit(list, objects).result() == objects
            assert pool.submit(getattr, objects[4], "record").result() == objects[4].record


def test_a_pickle_is_a_small_reference_that_outlives_its_corpus(sample_corpus):
    with load_corpus(sample_corpus) as corpus:
        sheet = corpus.datasheet("Ember Guard")
        pickled, expected = pickle.dumps(sheet), contents(sheet)
    assert len(pickled) < 1000
    assert contents(pickle.loads(pickled)) == expected


def test_a_pickle_does_not_quietly_mean_a_newer_compile(raw, out):
    with load_corpus(compile_corpus(write_export(raw), out).out) as corpus:
        pickled = pickle.dumps(corpus.datasheet("Siege Tank"))
    compile_corpus(write_export(raw, Datasheets_keywords=["7|Vehicle||false"]), out)
    with pytest.raises(CorpusError, match="compiled anew"):
        pickle.loads(pickled)


def test_errors_can_be_pickled(raw, out):
    raw.write_bytes(b"")
    with pytest.raises(NothingToCompile) as nothing:
        compile_corpus(raw, out)
    for error in (nothing.value, InputError("a.csv", "it is odd"), UnknownNameError("no such", ["other"])):
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))
