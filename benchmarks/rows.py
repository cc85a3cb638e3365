"""Each row of the table: the work, its baseline and its target."""

import json
import os
import shutil
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from benchmarks.workbench import Workbench, in_turns, python

_EXPORT = "game/10e-2026-06-13"
_PAGES = "text/10e-2026-01-25"
_SOUP = """
import sys, pathlib, bs4
for page in pathlib.Path(sys.argv[1]).rglob("*.html"):
    bs4.BeautifulSoup(page.read_bytes(), "lxml")
"""
_WEAPONS = """
import sys, warlex
assert warlex.load_corpus(sys.argv[1]).snapshot("10e").datasheet("Mortarion").weapons
"""
_EMBEDDED = "import wh40kdc; wh40kdc.Dataset.embedded()"
_TURNS = 5
# Peak memory moves a little between equal runs, so "does not grow" allows this much.
_SAME_MEMORY = 1.1


class Row(NamedTuple):
    work: str
    ours: object
    baseline: object
    ratio: str
    target: str
    # Whether the target is met, or else why that is not asked.
    met: bool | str

    def cells(self) -> list[str]:
        verdict = self.met if isinstance(self.met, str) else "yes" if self.met else "**no**"
        return [*map(str, self[:-1]), verdict]


def parsing(bench: Workbench) -> Row:
    found = json.loads(
        python("-m", "benchmarks.parsing", bench.compile(bench.inputs / _EXPORT).output).printed
    )
    ratio = found["driver"] / found["earley"]
    return Row(
        f"parse {found['sentences']} real sentences",
        f"{found['driver']:,.0f} a second",
        f"Lark Earley: {found['earley']:.1f} a second",
        f"{ratio:,.0f} times as fast",
        "at least 200 times faster",
        ratio >= 200,
    )


def export(bench: Workbench) -> Row:
    folder = bench.inputs / _EXPORT
    (bare,) = bench.compile_beside(folder, ("-m", "benchmarks.bare_load", folder), runs=_TURNS)
    ours, rest = bench.compile(folder).cost, bench.compile(folder).without_rules
    ratio = ours.seconds / bare.seconds
    return Row(
        "compile the 2026 export of 10th edition",
        ours,
        f"a bare load: {bare}",
        f"{ratio:.1f} times the time ({rest / bare.seconds:.1f} without the rules)",
        "at most 8 times, under 600 MB",
        ratio <= 8 and ours.megabytes < 600,
    )


def html(bench: Workbench) -> Row:
    folder = bench.inputs / "html"
    (soup,) = bench.compile_beside(folder, ("-c", _SOUP, folder), runs=_TURNS)
    ours, rest = bench.compile(folder).cost, bench.compile(folder).without_rules
    ratio = soup.seconds / ours.seconds
    return Row(
        f"compile {len(list(folder.rglob('*.html')))} saved pages",
        ours,
        f"BeautifulSoup only parsing them: {soup}",
        f"{ratio:.1f} times as fast ({soup.seconds / rest:.1f} without the rules)",
        "at least 2 times faster",
        ratio >= 2,
    )


def game(bench: Workbench) -> Row:
    whole, one = bench.compile(bench.inputs / "game").cost, bench.compile(bench.inputs / _EXPORT).cost
    time, memory = whole.seconds / one.seconds, whole.megabytes / one.megabytes
    return Row(
        "compile the whole game: three snapshots and their diffs",
        whole,
        f"the 2026 export alone: {one}",
        f"{time:.1f} times the time, {memory:.2f} times the memory",
        "none",
        "",
    )


def opening(bench: Workbench) -> Row:
    work, target = "open the whole game and read one datasheet's weapons", "at least 2 times faster"
    if not find_spec("wh40kdc"):
        return Row(work, "", "wh40kdc is not installed", "", target, "skipped")
    ours, theirs = in_turns(("-c", _WEAPONS, _whole_game(bench)), ("-c", _EMBEDDED), runs=15)
    ratio = theirs.seconds / ours.seconds
    return Row(
        work, ours, f"wh40kdc loading its data: {theirs}", f"{ratio:.1f} times as fast", target, ratio >= 2
    )


def attacks(bench: Workbench) -> Row:
    work, target = "the exact odds of 200 real single-weapon attacks", "at most 20 times"
    if not find_spec("wh40kdc"):
        return Row(work, "", "wh40kdc is not installed", "", target, "skipped")
    found = json.loads(python("-m", "benchmarks.attacks", _whole_game(bench)).printed)
    ratio = found["warlex"] / found["wh40kdc"]
    return Row(
        work,
        f"{found['warlex']:.3f} s ({found['first']:.1f} s the first time, with reading the corpus)",
        f"wh40kdc's cruncher, for their means: {found['wh40kdc']:.4f} s",
        f"{ratio:.1f} times the time",
        target,
        ratio <= 20,
    )


def rank(bench: Workbench) -> Row:
    against = ("--target", "Necron Warriors", "--snapshot", "11e", "--corpus", _whole_game(bench))
    ours, one = in_turns(
        ("-m", "warlex", "rank", "--faction", "Space Marines", *against),
        ("-m", "warlex", "attack", "Intercessor Squad", "--weapon", "5x Bolt rifle", *against),
        runs=_TURNS,
    )
    ratio = ours.seconds / one.seconds
    work = "rank all Space Marines against one target"
    return Row(work, ours, f"one attack: {one}", f"{ratio:.1f} times the time", "at most 5 times", ratio <= 5)


def _whole_game(bench: Workbench) -> Path:
    ready = os.environ.get("WARLEX_GAME_BUILD")
    return Path(ready).resolve() if ready else bench.compile(bench.inputs / "game").output


def snapshots(bench: Workbench) -> Row:
    for day in range(1, 11):
        shutil.copytree(bench.inputs / _PAGES, bench.scratch / "snapshots" / f"10e-2026-06-{day:02}")
    one, ten = bench.compile(bench.inputs / _PAGES).cost, bench.compile(bench.scratch / "snapshots").cost
    time, memory = ten.seconds / one.seconds, ten.megabytes / one.megabytes
    return Row(
        "compile one folder of text pages under ten dates",
        ten,
        f"under one: {one}",
        f"{time:.1f} times the time, {memory:.2f} times the memory",
        "at most 11 times, in the same memory",
        time <= 11 and memory <= _SAME_MEMORY,
    )


def pages(bench: Workbench) -> Row:
    found = sorted((bench.inputs / _PAGES).glob("*.txt"))
    one, ten = (bench.compile(_copied(found, n, bench.scratch / f"pages-{n}")).cost for n in (1, 10))
    ratio = ten.seconds / one.seconds
    return Row(
        f"compile {10 * len(found)} text pages as one snapshot",
        ten,
        f"{len(found)} pages: {one}",
        f"{ratio:.1f} times the time",
        "at most 11 times",
        ratio <= 11,
    )


def _copied(files: list[Path], times: int, folder: Path) -> Path:
    """Each copy ends in another number of blank lines, so that none can be passed over as a duplicate."""
    folder.mkdir()
    for number, file in enumerate(files):
        for copy in range(times):
            (folder / f"{number}-{copy}{file.suffix}").write_bytes(file.read_bytes() + b"\n" * copy)
    return folder


ROWS: dict[str, Callable[[Workbench], Row]] = {
    "parse": parsing,
    "export": export,
    "html": html,
    "game": game,
    "open": opening,
    "attacks": attacks,
    "rank": rank,
    "snapshots": snapshots,
    "pages": pages,
}
