"""What the card of one rule shows, ready for its template."""

from typing import NamedTuple

from markupsafe import Markup

from warlex.model.records import RuleRecord, Wording
from warlex.report.rules_pages.addresses import anchor
from warlex.report.rules_pages.contents import Edition, has_failed
from warlex.report.rules_pages.rule_text import Failure, failures_of, text_html


class WordingCard(NamedTuple):
    record: Wording
    text: Markup
    failures: list[Failure]
    # JSON that cannot end the script element that holds it.
    ir: Markup | None


class Card(NamedTuple):
    """`status` is what the filter sees: `failed` if any wording is not compiled."""

    anchor: str
    status: str
    title: str
    cost: str
    facts: str
    wordings: list[WordingCard]


def card(rule: RuleRecord, edition: Edition) -> Card:
    name = rule.name or rule.about
    flags = (f"({flag.title()})" for flag in rule.tags.flags)
    limits = f"{', '.join(rule.only_in)} only" if rule.only_in else None
    return Card(
        anchor=anchor(rule.id, rule.owner_id),
        status="failed" if has_failed(rule) else rule.wordings[0].status,
        title=" ".join(filter(None, (rule.number, name, *flags))) if name else "",
        cost=_cost(rule),
        facts=" · ".join(filter(None, (rule.category, rule.phase, rule.turn, limits))),
        wordings=[_wording(each, edition.ir_json(rule, each), edition.has_text) for each in rule.wordings],
    )


def _cost(rule: RuleRecord) -> str:
    if rule.kind == "stratagem":
        return "cost unknown" if rule.cp is None else f"{rule.cp} CP"
    return "" if rule.points is None else f"{rule.points} pts"


def _wording(wording: Wording, ir_json: str | None, has_text: bool) -> WordingCard:
    ir = Markup(ir_json.replace("<", r"\u003c")) if ir_json else None
    failures = failures_of(wording, ir_json) if has_text else []
    return WordingCard(wording, text_html(wording.text, failures), failures, ir)
