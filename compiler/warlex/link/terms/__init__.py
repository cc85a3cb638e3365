"""Links each use of a term to the rule that defines it. The IR, and so its hash, is left as it is."""

from collections.abc import Iterator, Sequence

from warlex.link.ids import id_under
from warlex.link.source_records import grouped
from warlex.link.terms.definitions import Definition, Evidence, definitions_of
from warlex.link.terms.mentions import mentions, places_of, term_key, words_of
from warlex.link.terms.scopes import TermTable
from warlex.model import ir
from warlex.model.base import DEFINING_KINDS, EQUIPMENT_KINDS
from warlex.model.records import DatasheetRecord, RuleRecord, Term, TermUse, Wording

_WITHOUT_TERMS = (*EQUIPMENT_KINDS, "faq", "erratum")


def link_terms(rules: Sequence[RuleRecord], datasheets: Sequence[DatasheetRecord]) -> list[RuleRecord]:
    """The rules with their `terms`, and their wordings with their `term_uses`."""
    prose = [rule for rule in rules if rule.kind not in _WITHOUT_TERMS]
    # Copies of a text share one tree, which is walked once.
    trees = {id(wording.ir): wording.ir for rule in prose for wording in rule.wordings}
    nodes = {key: [n for n in ir.walk(tree) if isinstance(n, ir.Node)] for key, tree in trees.items()}
    table = TermTable((definitions_of(rule, nodes[id(rule.wordings[0].ir)]) for rule in prose), datasheets)
    uses = {
        rule.id: [tuple(_uses(rule, wording, nodes[id(wording.ir)], table)) for wording in rule.wordings]
        for rule in prose
    }
    used = {use.term_id for of_rule in uses.values() for found in of_rule for use in found}
    listed = (each for each in table if _is_a_term_by_itself(each) or _id(each) in used)
    defined = grouped(listed, lambda each: each.rule.id)
    return [_linked(rule, defined.get(rule.id, ()), uses.get(rule.id, ())) for rule in rules]


def _uses(
    rule: RuleRecord, wording: Wording, nodes: Sequence[ir.Node], table: TermTable
) -> Iterator[TermUse]:
    """One for each name and term, however often the wording has it."""
    found: dict[TermUse, set[tuple[int, int] | None]] = {}
    for mention in mentions(nodes):
        meant = table.meant_by(mention, rule)
        use = TermUse(
            name=mention.name,
            term_id=_id(meant) if meant else None,
            defined_by=meant.rule.id if meant else None,
        )
        found.setdefault(use, set()).add(words_of(mention.name, wording.text, mention.span))
    for use, spans in found.items():
        yield use.model_copy(update={"spans": tuple(sorted(filter(None, spans)))})


def _is_a_term_by_itself(definition: Definition) -> bool:
    """A rule's name, or a phrase that only looks like a term, is one only if some rule uses it as one."""
    rule = definition.rule
    if definition.sort in (None, "rule"):
        return False
    is_repeated = rule.kind in DEFINING_KINDS and len(places_of(definition.name, rule.wordings[0].text)) > 1
    return definition.evidence >= Evidence.STATED or is_repeated


def _id(definition: Definition) -> str:
    return id_under(definition.rule.id, "term", definition.name)


def _linked(
    rule: RuleRecord, definitions: Sequence[Definition], uses: Sequence[tuple[TermUse, ...]]
) -> RuleRecord:
    if not (definitions or any(uses)):
        return rule
    places = rule.wordings[0].provenance
    # A term that has an abbreviation is in the table under both.
    terms = {
        _id(each): Term(id=_id(each), name=each.name, sort=each.sort, span=each.span, provenance=places)
        for each in sorted(definitions, key=lambda each: (each.span or (0, 0), term_key(each.name)))
    }
    pairs = zip(rule.wordings, uses, strict=True)
    wordings = tuple(wording.model_copy(update={"term_uses": found}) for wording, found in pairs)
    return rule.model_copy(update={"terms": tuple(terms.values()), "wordings": wordings})
