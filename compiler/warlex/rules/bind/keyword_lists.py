"""Checks that in "A, B or C INFANTRY", the last keyword can be read as going with C alone."""

from collections.abc import Iterable
from itertools import pairwise

from warlex.lower import syntax
from warlex.model import ir
from warlex.model.ir.base import Tree
from warlex.model.refusal import RefusalError
from warlex.parser.known import CORE_KEYWORDS, FACTION_KEYWORDS
from warlex.parser.lexicon import Lexicon


def check_keyword_lists(nodes: Iterable[Tree], lexicon: Lexicon) -> None:
    for choice in ir.walk(tuple(nodes)):
        if not isinstance(choice, syntax.AnyOf) or not isinstance(
            last := choice.conditions[-1], syntax.AllOf
        ):
            continue
        run = [part.keyword for part in last.conditions if isinstance(part, ir.Keyword)]
        singles = [part.keyword for part in choice.conditions[:-1] if isinstance(part, ir.Keyword)]
        if len(run) < len(last.conditions) or len(singles) < len(choice.conditions) - 1:
            continue
        if not _is_one_run(last):
            continue
        if not all(_stands_alone(single, run, lexicon) for single in singles):
            reason = f"ambiguous: ‘{run[-1]}’ may go with the last choice or with all of them"
            raise RefusalError("ambiguous_parse", reason, choice.span)


def _is_one_run(keywords: syntax.AllOf) -> bool:
    """Unlike those of "VEHICLE units that can FLY", they have only spaces between them."""
    spans = [part.span for part in keywords.conditions if part.span]
    return all(after[0] - before[1] <= 1 for before, after in pairwise(spans))


def _stands_alone(keyword: str, run: list[str], lexicon: Lexicon) -> bool:
    """True if the rest of the run would pick the same units, or none, or only some that the run has."""
    head, *rest = run
    company = lexicon.company(keyword)
    if company is None:
        # With no datasheets, a faction is still wider than a keyword that is none.
        wider = head in FACTION_KEYWORDS and keyword not in FACTION_KEYWORDS
        return wider or rest[-1] not in CORE_KEYWORDS
    return company.always.issuperset(rest) or not company.ever.issuperset(rest) or head in company.always
