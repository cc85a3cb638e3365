import pytest

from tests.store import invented
from warlex.store import load_corpus


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Four snapshots, written out of order. The 11th edition one has only core rules."""
    core = tuple(rule for rule in invented.snapshot().rules if rule.faction is None)
    folder = invented.write_corpus(
        tmp_path_factory.mktemp("invented"),
        invented.snapshot("10e", "2026-01-02"),
        invented.snapshot("11e", None, datasheets=(), detachments=(), rules=core),
        invented.snapshot("10e", "2024-05-06"),
        invented.snapshot("10e", None),
    )
    with load_corpus(folder) as corpus:
        yield corpus


@pytest.fixture
def snapshot(corpus):
    return corpus.snapshot("10e")
