"""Each row of the table: the work, its baseline and its target."""

import json
import shutil
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from benchmarks.workbench import EXPORT, TURNS, Cost, Workbench, in_turns, python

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
_RULES_CHANGED = 300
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
        python("-m", "benchmarks.parsing", bench.compile(bench.inputs / EXPORT).output).printed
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


def _in_bare_loads(bench: Workbench, title: str, work: Callable[[], Cost], runs: int, most: float) -> Row:
    ours, load = bench.beside_bare_loads(work, runs)
    ratio = ours.seconds / load.seconds
    baseline = f"a bare load: {load}"
    return Row(title, ours, baseline, f"{ratio:.1f} times the time", f"at most {most} times", ratio <= most)


def export(bench: Workbench) -> Row:
    def cold() -> Cost:
        return bench.compile(bench.inputs / EXPORT).cost

    row = _in_bare_loads(bench, "compile the 2026 export of 10th edition, cold", cold, 1, 22)
    return row._replace(target=f"{row.target}, under 1 GB", met=row.met and cold().megabytes < 1000)


def unchanged(bench: Workbench) -> Row:
    again = partial(bench.compile_again, bench.inputs / EXPORT, bench.inputs / EXPORT)
    return _in_bare_loads(bench, "the same again, unchanged", again, TURNS, 1)


def changed(bench: Workbench) -> Row:
    copy = shutil.copytree(bench.inputs / EXPORT, bench.scratch / "changed" / Path(EXPORT).name)
    _change_rules(copy)
    again = partial(bench.compile_again, bench.inputs / EXPORT, copy)
    return _in_bare_loads(bench, f"the same with {_RULES_CHANGED} rules changed", again, TURNS, 10)


def _change_rules(folder: Path) -> None:
    table = folder / "Stratagems.csv"
    text = table.read_text(encoding="utf-8")
    table.unlink()
    table.write_text(text.replace("end of the phase,", "end of the turn,", _RULES_CHANGED), encoding="utf-8")


def stored_diff(bench: Workbench) -> Row:
    diff = partial(python, "-m", "warlex", "diff", "10e", "11e", "--corpus", bench.whole_game())
    return _in_bare_loads(bench, "print the diff of a stored pair", diff, TURNS, 1.5)


def other_diff(bench: Workbench) -> Row:
    diff = partial(python, "-m", "warlex", "diff", "10e-2024-06-23", "11e", "--corpus", bench.whole_game())
    return _in_bare_loads(bench, "print the diff of another pair", diff, TURNS, 6)


def html(bench: Workbench) -> Row:
    folder = bench.inputs / "html"
    ours, soup = bench.compile(folder).cost, python("-c", _SOUP, folder)
    ratio = soup.seconds / ours.seconds
    return Row(
        f"compile {len(list(folder.rglob('*.html')))} saved pages, cold",
        ours,
        f"BeautifulSoup only parsing them: {soup}",
        f"{ratio:.1f} times as fast",
        "at least 2 times faster",
        ratio >= 2,
    )


def game(bench: Workbench) -> Row:
    copy = shutil.copytree(bench.inputs / "game", bench.scratch / "updated")
    _change_rules(copy / Path(EXPORT).name)
    cold, ours = bench.compile(bench.inputs / "game").cost, bench.compile_again(bench.inputs / "game", copy)
    ratio = ours.seconds / cold.seconds
    work = "compile the whole game with one snapshot updated"
    return Row(work, ours, f"cold: {cold}", f"{ratio:.2f} of the time", "at most a third", ratio <= 1 / 3)


def opening(bench: Workbench) -> Row:
    work, target = "open the whole game and read one datasheet's weapons", "at least 2 times faster"
    if not find_spec("wh40kdc"):
        return Row(work, "", "wh40kdc is not installed", "", target, "skipped")
    ours, theirs = in_turns(("-c", _WEAPONS, bench.whole_game()), ("-c", _EMBEDDED), runs=15)
    ratio = theirs.seconds / ours.seconds
    return Row(
        work, ours, f"wh40kdc loading its data: {theirs}", f"{ratio:.1f} times as fast", target, ratio >= 2
    )


def attacks(bench: Workbench) -> Row:
    work, target = "the exact odds of 200 real single-weapon attacks", "at most 20 times"
    if not find_spec("wh40kdc"):
        return Row(work, "", "wh40kdc is not installed", "", target, "skipped")
    found = json.loads(python("-m", "benchmarks.attacks", bench.whole_game()).printed)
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
    against = ("--target", "Necron Warriors", "--snapshot", "11e", "--corpus", bench.whole_game())
    ours, one = in_turns(
        ("-m", "warlex", "rank", "--faction", "Space Marines", *against),
        ("-m", "warlex", "attack", "Intercessor Squad", "--weapon", "5x Bolt rifle", *against),
        runs=TURNS,
    )
    ratio = ours.seconds / one.seconds
    work = "rank all Space Marines against one target"
    return Row(work, ours, f"one attack: {one}", f"{ratio:.1f} times the time", "at most 5 times", ratio <= 5)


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
    "unchanged": unchanged,
    "changed": changed,
    "stored-diff": stored_diff,
    "other-diff": other_diff,
    "html": html,
    "game": game,
    "open": opening,
    "attacks": attacks,
    "rank": rank,
    "snapshots": snapshots,
    "pages": pages,
}
