"""Recompiles the real game's rules, and lists those that compile differently than at a git revision."""

import argparse
import json
import os
import tempfile
from pathlib import Path

import platformdirs

from tools.regress.game import Game, Rule, game_file
from tools.regress.report import Comparison, one_offs, report
from tools.regress.results import check_out, results_of
from warlex.text.diagnostics import WarlexError

ROOT = Path(__file__).parents[2]


def main(arguments: list[str] | None = None, repository: Path = ROOT) -> None:
    options = _options(arguments, repository)
    cache = Path(os.environ.get("WARLEX_CACHE") or platformdirs.user_cache_dir("warlex"), "regress")
    cache.mkdir(parents=True, exist_ok=True)
    try:
        file = game_file(options.game, cache)
    except WarlexError as error:
        raise SystemExit(f"regress: {error}") from error
    game: Game = json.loads(file.read_bytes())
    rules = game["rules"]
    chosen = [position for position, rule in enumerate(rules) if _is_chosen(rule, options)]
    if not chosen:
        raise SystemExit("regress: no rule passes the filters")
    chosen.sort(key=lambda position: rules[position]["faction"])
    with tempfile.TemporaryDirectory() as folder:
        check_out(repository, options.base, Path(folder))
        before = results_of(Path(folder), file, chosen)
    after = results_of(repository, file, chosen)
    comparisons = [Comparison(rules[position], before[position], after[position]) for position in chosen]
    print(*report(comparisons, with_ir=options.ir), sep="\n")
    if not (options.faction or options.words):
        print(*one_offs(comparisons, listed=options.one_offs), sep="\n")


def _options(arguments: list[str] | None, repository: Path) -> argparse.Namespace:
    corpus = os.environ.get("WARLEX_CORPUS")
    parser = argparse.ArgumentParser(prog="regress", description=__doc__)
    parser.add_argument("--base", default="HEAD", help="the git revision to compare with")
    parser.add_argument(
        "--game",
        type=Path,
        default=Path(corpus, "game") if corpus else repository / "raw",
        help="the inputs: by default game/ under WARLEX_CORPUS, or else raw/",
    )
    parser.add_argument("--kind", default="", help="only these kinds of rule, with commas between them")
    parser.add_argument("--faction", default="", help="only factions with this in their name")
    parser.add_argument("--words", default="", help="only rules with this in their name or text")
    parser.add_argument("--ir", action="store_true", help="also show how the IR differs")
    parser.add_argument("--one-offs", action="store_true", help="list what only one text uses")
    return parser.parse_args(arguments)


def _is_chosen(rule: Rule, options: argparse.Namespace) -> bool:
    return (
        (not options.kind or rule["kind"] in options.kind.split(","))
        and _plain(options.faction) in _plain(rule["faction"])
        and _plain(options.words) in _plain(f"{rule['name']}\n{rule['text']}")
    )


def _plain(text: str) -> str:
    return text.casefold().replace("'", "’")


if __name__ == "__main__":
    main()
