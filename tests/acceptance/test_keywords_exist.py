"""Every keyword that a real rule is compiled with stands for something."""

import json
import re
from collections.abc import Iterator

import pytest

from tests.files import column, query

PROSE = "('ability', 'stratagem', 'enhancement', 'detachment_rule', 'army_rule')"
# The rules print these as keywords, though no datasheet here has them and no rule here grants them.
UNGRANTED = {"AREA TERRAIN", "BATTLECLADE", "DESTRIER", "EXPLOSIVE", "TITAN"}


def nodes(value) -> Iterator[dict]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            yield from nodes(part)


def keywords_in(value) -> set[str]:
    return {singular(node["keyword"]) for node in nodes(value) if node.get("kind") == "keyword"}


def singular(name: str) -> str:
    return name.upper().removesuffix("S")


@pytest.fixture(scope="module")
def compiled_rules(game_corpus):
    sql = f"SELECT DISTINCT ir FROM v_rules WHERE snapshot LIKE '%2026%' AND kind IN {PROSE} AND status = ?"
    return [json.loads(ir) for (ir,) in query(game_corpus, sql, "compiled")]


@pytest.fixture(scope="module")
def on_datasheets(game_corpus):
    """Rules use the name of a unit, or of a model in it, as they use its keywords."""
    names = (
        "SELECT keyword FROM v_keywords UNION SELECT name FROM v_datasheets UNION SELECT model FROM v_models"
    )
    found = [name for name in column(game_corpus, names) if name]
    for ir in column(game_corpus, "SELECT DISTINCT ir FROM v_rules WHERE kind = 'composition'"):
        found += [node["name"] for node in nodes(json.loads(ir or "null")) if node.get("name")]
    return set(map(singular, found))


@pytest.fixture(scope="module")
def granted(game_corpus, compiled_rules):
    gifts = [node["granted"] for node in nodes(compiled_rules) if node.get("kind") == "grant"]
    named = [node["name"] for node in nodes(gifts) if node.get("noun") == "keyword" and "name" in node]
    # A rule grants a keyword whether or not it compiles.
    texts = " ".join(column(game_corpus, "SELECT DISTINCT text FROM v_rules WHERE text LIKE '%keyword%'"))
    written = re.findall(r"(?:gains?|have|has|given) the ([^.]+?) (?:Faction )?keyword", texts)
    return set(map(singular, named + [name for run in written for name in re.split(", | and ", run)]))


def test_every_keyword_is_on_a_datasheet_or_granted_by_a_rule(compiled_rules, on_datasheets, granted):
    unknown = keywords_in(compiled_rules) - on_datasheets - granted - UNGRANTED
    assert not unknown, ", ".join(sorted(unknown))
