"""Lowers cells.lark."""


def spelt_keyword(*written: str) -> str:
    return " ".join(written).upper()
