"""Questions asked at the table: stratagems, attack odds and rankings."""

from warlex.play.attack import attack_odds, unit_attack_odds
from warlex.play.rank import rank_units
from warlex.play.result import (
    AttackOdds,
    Hazard,
    LeftOut,
    Offer,
    RankedUnit,
    Ranking,
    RuleNote,
    TargetModels,
    WeaponLine,
)
from warlex.play.stratagems import usable_stratagems
from warlex.play.table.setup import ModelSetup, UnitSetup
from warlex.play.table.situation import Situation

__all__ = [
    "AttackOdds",
    "Hazard",
    "LeftOut",
    "ModelSetup",
    "Offer",
    "RankedUnit",
    "Ranking",
    "RuleNote",
    "Situation",
    "TargetModels",
    "UnitSetup",
    "WeaponLine",
    "attack_odds",
    "rank_units",
    "unit_attack_odds",
    "usable_stratagems",
]
