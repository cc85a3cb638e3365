"""Lowers cells.lark."""

from warlex.lower.forest import require


def spelt_keyword(*written: str) -> str:
    require(written[0].lower() != "non", "that negates the keyword")
    return " ".join(written).upper()
