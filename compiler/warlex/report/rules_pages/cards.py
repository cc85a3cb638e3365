"""What the card of one rule shows, ready for its template."""

from typing import NamedTuple

from markupsafe import Markup

from warlex.model.records import RuleRecord, Term, Wording
from warlex.report.rules_pages.addresses import anchor
from warlex.report.rules_pages.contents import Faction, has_failed
from warlex.report.rules_pages.fragments import source_html
from warlex.report.rules_pages.rule_text import Failure, TermLink, failures_of, text_html
from warlex.report.wording import rule_title, sort_title


class WordingCard(NamedTuple):
    record: Wording
    text: Markup
    failures: list[Failure]
    source: Markup
    # The terms that cannot be linked in the text, by the address of their definition.
    other_terms: dict[str, str]


class TermCard(NamedTuple):
    """`users` has the title and the address of each rule that uses the term."""

    anchor: str
    title: str
    sort: str
    users: list[tuple[str, str]]


class Card(NamedTuple):
    """`status` is what the filter sees: `failed` if any wording is not compiled."""

    anchor: str
    status: str
    title: str
    cost: str
    facts: str
    wordings: list[WordingCard]
    terms: list[TermCard]


def card(rule: RuleRecord, faction: Faction) -> Card:
    name = rule.name or rule.about
    flags = (f"({flag.title()})" for flag in rule.tags.flags)
    limits = f"{', '.join(rule.only_in)} only" if rule.only_in else None
    return Card(
        anchor=anchor(rule.id, rule.owner_id),
        status="failed" if has_failed(rule) else rule.wordings[0].status,
        title=" ".join(filter(None, (rule.number, name, *flags))) if name else "",
        cost=_cost(rule),
        facts=" · ".join(filter(None, (rule.category, rule.phase, rule.turn, limits))),
        wordings=[_wording(rule, each, faction) for each in rule.wordings],
        terms=[_term(rule, term, faction) for term in rule.terms if faction.users(term)],
    )


def _cost(rule: RuleRecord) -> str:
    if rule.kind == "stratagem":
        return "cost unknown" if rule.cp is None else f"{rule.cp} CP"
    return "" if rule.points is None else f"{rule.points} pts"


def _wording(rule: RuleRecord, wording: Wording, faction: Faction) -> WordingCard:
    ir_json = faction.ir_json(rule, wording)
    failures = failures_of(wording, ir_json, faction.stops(rule, wording)) if faction.has_text else []
    links, others = [], {}
    for use in wording.term_uses:
        if use.term_id and use.defined_by != rule.id:
            address = faction.address(use.term_id)
            links += [TermLink(*span, address) for span in use.spans]
            if not (use.spans and wording.text):
                others[address] = use.name
    source = source_html(rule.id, wording, ir_json)
    return WordingCard(wording, text_html(wording.text, failures, links), failures, source, others)


def _term(rule: RuleRecord, term: Term, faction: Faction) -> TermCard:
    users = (
        (rule_title(each.name, each.kind, each.owner), faction.address(each.id))
        for each in faction.users(term)
    )
    title = term.title_in(rule.name, rule.wordings[0].text)
    return TermCard(anchor(term.id, rule.owner_id), title, sort_title(term.sort), sorted(users))
