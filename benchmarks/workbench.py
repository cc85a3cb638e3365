"""Runs each piece of work in a new process, and takes its wall time and peak memory."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

EXPORT = "game/10e-2026-06-13"
TURNS = 5

_ROOT = Path(__file__).parents[1]
_LOAD_GRAMMARS = "import tests.grammar.languages as g; [g.tables_for(name) for name in g.LANGUAGES]"
# getrusage counts bytes on macOS, and kibibytes elsewhere.
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
_SECONDS_BETWEEN_SAMPLES = 0.2


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    printed: str

    def __str__(self) -> str:
        return f"{self.seconds:.{2 if self.seconds < 10 else 1}f} s, {self.megabytes:.0f} MB"


def python(*arguments: str | Path) -> Cost:
    """What Python costs with these arguments."""
    command, began = [sys.executable, *map(str, arguments)], time.perf_counter()
    ended, samples = threading.Event(), [0]

    def sample(pid: int) -> None:
        while not ended.wait(_SECONDS_BETWEEN_SAMPLES):
            samples.append(_bytes_with_workers(pid))

    with subprocess.Popen(command, cwd=_ROOT, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        threading.Thread(target=sample, args=(process.pid,), daemon=True).start()
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    ended.set()
    if status:
        raise SystemExit(f"this failed: {' '.join(command)}")
    return Cost(time.perf_counter() - began, max(*samples, usage.ru_maxrss * _RSS_UNIT) / 1e6, printed)


def in_turns(*programs: Sequence[str | Path], runs: int) -> list[Cost]:
    """Each program's median cost. They take turns, so that a slow spell of the machine falls on all."""
    rounds = [[python(*arguments) for arguments in programs] for _ in range(runs)]
    return list(map(_median, zip(*rounds, strict=True)))


def _median(costs: Sequence[Cost]) -> Cost:
    return sorted(costs)[len(costs) // 2]


def _bytes_with_workers(pid: int) -> int:
    """Only Linux tells this. Elsewhere the largest single process is what counts."""
    with suppress(OSError):
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return own + sum(_bytes_with_workers(int(child)) for child in children)
    return 0


class Compiled(NamedTuple):
    """A cold compile, with the cache that it left."""

    cost: Cost
    output: Path
    cache: Path


class Workbench:
    """The real inputs, a scratch folder, and the compiles that several rows share."""

    def __init__(self, inputs: Path, scratch: Path) -> None:
        self.inputs = inputs
        self.scratch = scratch
        self._compiled: dict[Path, Compiled] = {}
        self._grammars = scratch / "grammars"
        os.environ["WARLEX_CACHE"] = str(self._grammars)
        # No row should pay for what is done once, at installation or on first use.
        python("-m", "compileall", "-q", "compiler")
        python("-c", _LOAD_GRAMMARS)

    def beside_bare_loads(self, work: Callable[[], Cost], runs: int) -> tuple[Cost, Cost]:
        """The median costs of the work and of a bare load, which is timed around each of its runs."""
        load = partial(python, "-m", "benchmarks.bare_load", self.inputs / EXPORT)
        ours, loads = [], [load()]
        for _ in range(runs):
            loads += [load(), load()]
            ours.append(work())
        loads += [load(), load()]
        return _median(ours), _median(loads)

    def compile(self, folder: Path) -> Compiled:
        if folder not in self._compiled:
            place = Path(tempfile.mkdtemp(dir=self.scratch))
            cache = shutil.copytree(self._grammars, place / "cache")
            self._compiled[folder] = Compiled(
                _compile(folder, place / "output", cache), place / "output", cache
            )
        return self._compiled[folder]

    def compile_again(self, first: Path, folder: Path) -> Cost:
        """With the cache as `first` left it and, if it is the same folder, into the same output."""
        earlier = self.compile(first)
        if folder == first:
            return _compile(folder, earlier.output, earlier.cache)
        with tempfile.TemporaryDirectory(dir=self.scratch) as place:
            return _compile(
                folder, Path(place, "output"), shutil.copytree(earlier.cache, Path(place, "cache"))
            )

    def whole_game(self) -> Path:
        ready = os.environ.get("WARLEX_GAME_BUILD")
        return Path(ready).resolve() if ready else self.compile(self.inputs / "game").output


def _compile(folder: Path, output: Path, cache: Path) -> Cost:
    usual, os.environ["WARLEX_CACHE"] = os.environ["WARLEX_CACHE"], str(cache)
    cost = python("-m", "warlex", "compile", folder, "--out", output)
    os.environ["WARLEX_CACHE"] = usual
    return cost
