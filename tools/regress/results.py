"""What one version of the compiler makes of the game's rules. Results are kept under that version's hash."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from pydantic import JsonValue

from tools.regress.game import write_json

WORKER = Path(__file__).with_name("worker.py")
# Everything that `parse_rule` imports.
_PACKAGES = ("rules", "lower", "render", "parser", "model", "text")
# Below this many rules, a second process costs more to start than it saves.
_RULES_FOR_A_PROCESS = 100
_RESULT_FILES_KEPT = 40


class Result(NamedTuple):
    """`meaning` and `ir` are None for a rule that does not compile, and `english` then says why."""

    meaning: str | None
    english: str
    ir: JsonValue
    # The alternatives of the prose grammar and the words of the vocabulary that it is compiled with.
    alternatives: list[str]
    words: list[str]


def check_out(repository: Path, revision: str, folder: Path) -> None:
    """Unpacks the compiler and the grammar of a revision."""
    command = ["git", "archive", "--end-of-options", revision, "compiler", "grammar"]
    archive = subprocess.run(command, cwd=repository, capture_output=True, check=False)
    if archive.returncode:
        raise SystemExit(f"regress: {revision} cannot be read ({archive.stderr.decode().strip()})")
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)


def results_of(tree: Path, game: Path, positions: list[int]) -> dict[int, Result]:
    """The results for the rules at these positions in the game file, from the sources under `tree`."""
    kept = game.with_name(f"results-{_digest(tree, game)}.json")
    known = json.loads(kept.read_bytes()) if kept.exists() else {}
    if missing := [position for position in positions if str(position) not in known]:
        known |= _compile(tree, game, missing)
        write_json(kept, known)
    kept.touch()
    by_last_use = sorted(game.parent.glob("results-*.json"), key=lambda file: file.stat().st_mtime)
    for file in by_last_use[:-_RESULT_FILES_KEPT]:
        file.unlink(missing_ok=True)
    return {position: Result(*known[str(position)]) for position in positions}


def _digest(tree: Path, game: Path) -> str:
    digest = hashlib.sha256(
        game.name.encode() + WORKER.read_bytes() + WORKER.with_name("usage.py").read_bytes()
    )
    for folder in (tree / "grammar", *(tree / "compiler" / "warlex" / name for name in _PACKAGES)):
        for path in sorted(folder.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.relative_to(tree).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _compile(tree: Path, game: Path, positions: list[int]) -> dict[str, JsonValue]:
    """Each process takes one stretch of the rules, since neighbours share their names and sentences."""
    count = min(os.cpu_count() or 1, 1 + len(positions) // _RULES_FOR_A_PROCESS)
    size = -(-len(positions) // count)
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join((str(tree / "compiler"), str(tree / "grammar")))
    }

    def work(start: int) -> dict[str, JsonValue]:
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "results.json")
            command = [sys.executable, "-P", str(WORKER), str(game), str(output)]
            share = json.dumps(positions[start : start + size]).encode()
            if subprocess.run(command, input=share, env=environment, check=False).returncode:
                raise SystemExit("regress: the compiler did not start")
            found: dict[str, JsonValue] = json.loads(output.read_bytes())
            return found

    with ThreadPoolExecutor(count) as pool:
        shares = pool.map(work, range(0, len(positions), size))
        return {position: result for share in shares for position, result in share.items()}
