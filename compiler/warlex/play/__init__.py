"""Questions asked at the table: stratagems and attack odds."""

from warlex.play.attack import attack_odds
from warlex.play.result import AttackOdds, Hazard, Offer, RuleNote, TargetModels
from warlex.play.stratagems import usable_stratagems
from warlex.play.table.situation import Situation

__all__ = [
    "AttackOdds",
    "Hazard",
    "Offer",
    "RuleNote",
    "Situation",
    "TargetModels",
    "attack_odds",
    "usable_stratagems",
]
