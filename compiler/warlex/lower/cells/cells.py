"""Lowers cells.lark."""

from warlex.lower.forest import require


def spelt_keyword(*written: str) -> str:
    require(written[0].lower() != "non", "‘non’ negates a keyword, and is no part of it")
    return " ".join(written).upper()
