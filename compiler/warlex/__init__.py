"""A compiler for Warhammer 40,000 rules.

The public names are imported on first use, so that loading a corpus never loads a parser.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from warlex.army import load_army as load_army
    from warlex.build import compile_corpus as compile_corpus
    from warlex.diff import diff_snapshots as diff_snapshots
    from warlex.play import Situation as Situation
    from warlex.play import attack_odds as attack_odds
    from warlex.play import rank_units as rank_units
    from warlex.play import unit_attack_odds as unit_attack_odds
    from warlex.play import usable_stratagems as usable_stratagems
    from warlex.rules import parse_rule as parse_rule
    from warlex.store import load_corpus as load_corpus

_HOMES = {
    "Situation": "warlex.play",
    "attack_odds": "warlex.play",
    "rank_units": "warlex.play",
    "unit_attack_odds": "warlex.play",
    "usable_stratagems": "warlex.play",
    "compile_corpus": "warlex.build",
    "diff_snapshots": "warlex.diff",
    "load_army": "warlex.army",
    "load_corpus": "warlex.store",
    "parse_rule": "warlex.rules",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'warlex' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
