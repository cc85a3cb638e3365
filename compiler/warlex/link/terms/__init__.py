"""Links each use of a term to the rule that defines it. The IR, and so its hash, is left as it is."""

from collections.abc import Iterator, Sequence

from warlex.link.ids import id_under
from warlex.link.source_records import grouped
from warlex.link.terms.definitions import Evidence, NamedText
from warlex.link.terms.mentions import places_of, term_key
from warlex.link.terms.of_text import WITHOUT_TERMS, defined_in, mentioned_in
from warlex.link.terms.scopes import Definition, TermTable
from warlex.model.base import DEFINING_KINDS
from warlex.model.records import DatasheetRecord, RuleRecord, Term, TermUse, Wording


def link_terms(rules: Sequence[RuleRecord], datasheets: Sequence[DatasheetRecord]) -> list[RuleRecord]:
    """The rules with their `terms`, and their wordings with their `term_uses`."""
    prose = [rule for rule in rules if rule.kind not in WITHOUT_TERMS]
    table = TermTable(map(_definitions, prose), datasheets)
    uses = {rule.id: [tuple(_uses(rule, wording, table)) for wording in rule.wordings] for rule in prose}
    used = {use.term_id for of_rule in uses.values() for found in of_rule for use in found}
    listed = (each for each in table if _id(each) in used or _is_a_term_by_itself(each))
    defined = grouped(listed, lambda each: each.rule.id)
    return [_linked(rule, defined.get(rule.id, ()), uses.get(rule.id, ())) for rule in rules]


def _definitions(rule: RuleRecord) -> dict[str, Definition]:
    # The sources lack the core rules of the other modes, whose terms would pass for a faction's own.
    least = Evidence.CAPITALS if rule.mode == "standard" else Evidence.GIVEN
    found = defined_in(NamedText(rule.wordings[0], rule.kind, rule.name))
    return {key: Definition(rule, *each) for key, each in found.items() if each.evidence >= least}


def _uses(rule: RuleRecord, wording: Wording, table: TermTable) -> Iterator[TermUse]:
    """One for each name and term, however often the wording has it."""
    found: dict[tuple[str, str | None, str | None], set[tuple[int, int] | None]] = {}
    for mention in mentioned_in(NamedText(wording, rule.kind, rule.name)):
        meant = table.meant_by(mention, rule)
        use = (mention.name, _id(meant), meant.rule.id) if meant else (mention.name, None, None)
        found.setdefault(use, set()).add(mention.span)
    for (name, term_id, rule_id), spans in found.items():
        yield TermUse(
            name=name, term_id=term_id, defined_by=rule_id, spans=tuple(sorted(filter(None, spans)))
        )


def _is_a_term_by_itself(definition: Definition) -> bool:
    """A rule's name, or a phrase that only looks like a term, is one only if some rule uses it as one."""
    rule = definition.rule
    if definition.sort in (None, "rule"):
        return False
    if definition.evidence >= Evidence.STATED:
        return True
    return rule.kind in DEFINING_KINDS and len(places_of(definition.name, rule.wordings[0].text)) > 1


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
