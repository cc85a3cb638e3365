"""Runs each piece of work in a new process, and takes its processor time and peak memory."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

_ROOT = Path(__file__).parents[1]
_LOAD_GRAMMARS = "import tests.grammar.languages as g; [g.tables_for(name) for name in g.LANGUAGES]"
# getrusage counts bytes on macOS, and kibibytes elsewhere.
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    printed: str

    def __str__(self) -> str:
        return f"{self.seconds:.{2 if self.seconds < 10 else 1}f} s, {self.megabytes:.0f} MB"


def python(*arguments: str | Path) -> Cost:
    """What Python costs with these arguments."""
    return _run([sys.executable, *map(str, arguments)])


def in_turns(*programs: Sequence[str | Path], runs: int) -> list[Cost]:
    """Each program's median cost. They take turns, so that a slow spell of the machine falls on all."""
    rounds = [[python(*arguments) for arguments in programs] for _ in range(runs)]
    return [sorted(costs)[runs // 2] for costs in zip(*rounds, strict=True)]


def _run(command: list[str]) -> Cost:
    with subprocess.Popen(command, cwd=_ROOT, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"this failed: {' '.join(command)}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _RSS_UNIT / 1e6, printed)


class Compiled(NamedTuple):
    cost: Cost
    output: Path

    @property
    def without_rules(self) -> float:
        """The seconds that are left if the rules' text took none."""
        return self.cost.seconds - float(self.cost.printed.split()[-1])


class Workbench:
    """The real inputs, a scratch folder, and the compiles that several rows share."""

    def __init__(self, inputs: Path, scratch: Path) -> None:
        self.inputs = inputs
        self.scratch = scratch
        self._compiled: dict[Path, Compiled] = {}
        # No row should pay for what is done once, at installation or on first use.
        python("-m", "compileall", "-q", "compiler")
        python("-c", _LOAD_GRAMMARS)

    def compile(self, folder: Path) -> Compiled:
        if folder not in self._compiled:
            self.compile_beside(folder, runs=1)
        return self._compiled[folder]

    def compile_beside(self, folder: Path, *baselines: Sequence[str | Path], runs: int) -> list[Cost]:
        """Compiles a folder in turns with other programs, and gives their costs."""
        output = Path(tempfile.mkdtemp(dir=self.scratch))
        ours = ("-m", "benchmarks.timed_compile", folder, "--out", output)
        cost, *theirs = in_turns(ours, *baselines, runs=runs)
        self._compiled[folder] = Compiled(cost, output)
        return theirs
