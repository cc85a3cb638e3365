import pytest

from tests.army import invented
from tests.files import write
from tests.store.invented import write_corpus
from warlex import load_army, load_corpus


@pytest.fixture(scope="package")
def fen_corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fen")
    write_corpus(folder, invented.snapshot())
    with load_corpus(folder) as corpus:
        yield corpus


@pytest.fixture
def read(fen_corpus, tmp_path):
    """The army in some text or bytes."""
    return lambda content: load_army(write(tmp_path / "list", content), fen_corpus)
