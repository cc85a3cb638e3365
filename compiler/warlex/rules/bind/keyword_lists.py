"""Settles from the datasheets which choices a keyword at either end of a list goes with."""

from itertools import pairwise

from warlex.lower import syntax
from warlex.model import ir
from warlex.model.ir.base import SomeTree
from warlex.model.ir.edits import replaced
from warlex.model.refusal import RefusalError
from warlex.parser.known import CORE_KEYWORDS, FACTION_KEYWORDS
from warlex.parser.lexicon import Lexicon


def settled_keyword_lists(nodes: tuple[SomeTree, ...], lexicon: Lexicon) -> tuple[SomeTree, ...]:
    for choice in [node for node in ir.walk(nodes) if isinstance(node, syntax.AnyOf)]:
        _check_the_last_keyword(choice, lexicon)
        if shared := (
            _with_its_faction(choice, lexicon)
            or _with_the_faction_in_its_name(choice, lexicon)
            or _with_the_last_keyword(choice, lexicon)
        ):
            nodes = tuple(replaced(node, choice, shared) for node in nodes)
    return nodes


def _with_its_faction(choice: syntax.AnyOf, lexicon: Lexicon) -> syntax.AnyOf | None:
    """In "ORKS WALKER or MARSH units" both are ORKS, if only some of the MARSH datasheets are."""
    match choice.conditions:
        case [syntax.AllOf(conditions=[ir.Keyword() as faction, *_]) as first, *others]:
            if faction.keyword not in FACTION_KEYWORDS or not _is_one_run(first):
                return None
            open_ones = [other for other in others if _is_partly_of(faction, other, lexicon)]
            options = (
                syntax.AllOf(conditions=(faction, other), span=other.span) if other in open_ones else other
                for other in others
            )
            return choice.but(conditions=(first, *options)) if open_ones else None
    return None


def _with_the_faction_in_its_name(choice: syntax.AnyOf, lexicon: Lexicon) -> syntax.AnyOf | None:
    """In "ORKS MARSH KING/MARSH QUEEN" the second is the ORKS MARSH QUEEN, if a datasheet has that name."""
    first, *others = choice.conditions
    name = first.keyword if isinstance(first, ir.Keyword) else ""
    faction = max((each for each in FACTION_KEYWORDS if name.startswith(f"{each} ")), key=len, default=None)
    if faction is None:
        return None
    options = [
        other.but(keyword=f"{faction} {other.keyword}")
        if isinstance(other, ir.Keyword) and lexicon.company(f"{faction} {other.keyword}")
        else other
        for other in others
    ]
    return None if options == others else choice.but(conditions=(first, *options))


def _with_the_last_keyword(choice: syntax.AnyOf, lexicon: Lexicon) -> syntax.AnyOf | None:
    """In "A, B or C INFANTRY" all are INFANTRY, if C is no faction and the others always are."""
    match choice.conditions:
        case [*singles, syntax.AllOf(conditions=[ir.Keyword() as head, ir.Keyword() as sort]) as last]:
            if head.keyword in FACTION_KEYWORDS or not _is_one_run(last):
                return None
            companies = (isinstance(one, ir.Keyword) and lexicon.company(one.keyword) for one in singles)
            if all(company and sort.keyword in company.always for company in companies):
                options = (syntax.AllOf(conditions=(one, sort), span=one.span) for one in singles)
                return choice.but(conditions=(*options, last))
    return None


def _is_partly_of(faction: ir.Keyword, option: syntax.Condition, lexicon: Lexicon) -> bool:
    if not isinstance(option, ir.Keyword) or option.keyword in FACTION_KEYWORDS:
        return False
    company = lexicon.company(option.keyword)
    return company is not None and faction.keyword in company.ever - company.always


def _check_the_last_keyword(choice: syntax.AnyOf, lexicon: Lexicon) -> None:
    """In "A, B or C INFANTRY", the last keyword must be one that can be read as going with C alone."""
    if not isinstance(last := choice.conditions[-1], syntax.AllOf):
        return
    run = [part.keyword for part in last.conditions if isinstance(part, ir.Keyword)]
    singles = [part.keyword for part in choice.conditions[:-1] if isinstance(part, ir.Keyword)]
    if len(run) < len(last.conditions) or len(singles) < len(choice.conditions) - 1:
        return
    if _is_one_run(last) and not all(_stands_alone(single, run, lexicon) for single in singles):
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
