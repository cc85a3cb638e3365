"""What one text mentions and defines, whichever snapshot has it. That is noted on its IR."""

from collections.abc import Sequence
from functools import partial

from warlex.link.terms.definitions import Defined, NamedText, defined_by
from warlex.link.terms.mentions import Mention, mentions, words_of
from warlex.model import ir
from warlex.model.base import EQUIPMENT_KINDS
from warlex.model.ir.as_json import noted
from warlex.model.ir.base import Span

WITHOUT_TERMS = (*EQUIPMENT_KINDS, "faq", "erratum")

_Found = tuple[list[Mention], dict[str, Defined]]


def mentioned_in(rule: NamedText) -> list[Mention]:
    """Each has the span of its name's own words, if the text has them."""
    return [Mention(name, noun, _span(span)) for name, noun, span in _noted(rule)[0]]


def defined_in(rule: NamedText) -> dict[str, Defined]:
    found = _noted(rule)[1].items()
    return {key: Defined(name, sort, _span(span), evidence) for key, (name, sort, span, evidence) in found}


def _noted(rule: NamedText) -> _Found:
    tree = rule.wording.ir
    return noted(tree, f"terms of {rule.kind} {rule.name}", partial(_found, rule)) if tree else _found(rule)


def _found(rule: NamedText) -> _Found:
    nodes = [node for node in ir.walk(rule.wording.ir) if isinstance(node, ir.Node)]
    text = rule.wording.text
    named = [each._replace(span=words_of(each.name, text, each.span)) for each in mentions(nodes)]
    return named, defined_by(rule, nodes, mentions_any=bool(named))


def _span(ends: Sequence[int] | None) -> Span | None:
    return (ends[0], ends[1]) if ends else None
