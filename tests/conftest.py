import os
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import pytest
from filelock import FileLock

import warlex
from tests.files import SAMPLE
from warlex.cli import main


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """The tests leave the user's cache alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WARLEX_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def own_results(monkeypatch):
    """A test that patches the compiler must not meet the results of another, nor leave it any."""
    monkeypatch.setattr("warlex.cache._RESULTS", f"results-{uuid4().hex}")


@pytest.fixture(scope="session")
def real_inputs():
    """The folder of real pages and exports, which is not ours to ship."""
    folder = os.environ.get("WARLEX_CORPUS")
    if not folder:
        pytest.skip("set WARLEX_CORPUS to a folder of real inputs")
    return Path(folder)


@pytest.fixture
def raw(tmp_path):
    return tmp_path / "raw"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(capsys):
    """Runs the command line in this process, and gives its exit status, output and messages."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        captured = capsys.readouterr()
        return SimpleNamespace(status=stopped.value.code or 0, out=captured.out, err=captured.err)

    return run


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """Compiles a folder once for the whole run, and gives the output folder."""

    @cache
    def compiled(folder):
        out = tmp_path_factory.mktemp("corpus") / "output"
        warlex.compile_corpus([folder], out)
        return out

    return compiled


@pytest.fixture(scope="session")
def sample_corpus(compiled):
    return compiled(SAMPLE)


@pytest.fixture(scope="session")
def pages_corpus(compiled, real_inputs):
    return compiled(real_inputs / "pages")


@pytest.fixture(scope="session")
def game_corpus(tmp_path_factory, request):
    """The whole game. Compiling it is slow, so WARLEX_GAME_BUILD can name an output folder to use instead."""
    if ready := os.environ.get("WARLEX_GAME_BUILD"):
        return Path(ready)
    inputs = request.getfixturevalue("real_inputs") / "game"
    # The processes of a parallel run each have a folder inside the run's own, and share one compile.
    own = tmp_path_factory.getbasetemp()
    out = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "game"
    with FileLock(out.with_suffix(".lock")):
        if not out.exists():
            warlex.compile_corpus([inputs], out)
    return out
