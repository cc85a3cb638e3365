"""Lowers keyword_choices.lark."""

from warlex.lower.prose._shared import NameList
from warlex.lower.prose.names import all_named
from warlex.lower.syntax import Clause, Grant, Select, Thing, pointer_to


def choose_keyword(beneficiary: Thing | None, keywords: tuple[str, ...]) -> Clause:
    select = Select(selected=all_named("keyword", NameList("or", keywords)))
    if not beneficiary:
        return Clause(effects=(select,))
    return Clause(effects=(select, Grant(subject=beneficiary, granted=pointer_to("keyword"))))
