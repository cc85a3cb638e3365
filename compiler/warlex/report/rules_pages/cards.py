"""The card of one rule, as HTML. A snapshot has thousands, which a template writes more slowly."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from markupsafe import Markup

from warlex.model.records import RuleRecord, Term, Wording
from warlex.report.rules_pages.addresses import anchor
from warlex.report.rules_pages.contents import Faction, has_failed
from warlex.report.rules_pages.fragments import escaped, source_html, weapons_html
from warlex.report.rules_pages.rule_text import Failure, TermLink, failures_of, text_html
from warlex.report.wording import counted, rule_title, sort_title

_MOST_FAILURES_SHOWN_OPEN = 3


def cards_html(rules: Iterable[RuleRecord], faction: Faction) -> Markup:
    return Markup("".join([line for rule in rules for line in _card(rule, faction)]))


def _card(rule: RuleRecord, faction: Faction) -> Iterator[str]:
    own_anchor = escaped(anchor(rule.id, rule.owner_id))
    # What the page's filter sees.
    status = "failed" if has_failed(rule) else rule.wordings[0].status
    turn = f' data-turn="{escaped(rule.turn)}"' if rule.turn else ""
    yield f'<article class="rule {rule.kind}" id="{own_anchor}" data-status="{status}"{turn}>\n'
    yield _heading(rule, own_anchor)
    limits = f"{', '.join(rule.only_in)} only" if rule.only_in else None
    if facts := " · ".join(filter(None, (rule.category, rule.phase, rule.turn, limits))):
        yield f'<p class="facts">{escaped(facts)}</p>'
    for wording in rule.wordings:
        if wording.preferred:
            yield from _wording(rule, wording, faction)
        else:
            whose = "The source’s" if rule.wordings[0].amendment else "Another"
            yield f'<details class="other"><summary>{whose} wording ({wording.status})</summary>'
            yield from (*_wording(rule, wording, faction), "</details>")
    for term in rule.terms:
        if faction.users(term):
            yield _term(rule, term, own_anchor, faction)
    if rule.weapons:
        yield weapons_html(rule.weapons, rule.owner_id)
    for example in rule.examples:
        yield f'<p class="note"><b>Example:</b> {escape(example)}</p>'
    for note in rule.notes:
        yield f'<p class="note">{escape(note)}</p>'
    yield "</article>\n"


def _heading(rule: RuleRecord, own_anchor: str) -> str:
    name, title = rule.name or rule.about, ""
    if name:
        title = " ".join(filter(None, (rule.number, name, *(f"({f.title()})" for f in rule.tags.flags))))
    cost = _cost(rule)
    badge = f' <span class="cost">{cost}</span>' if cost else ""
    return f'<h3><a href="#{own_anchor}">{escaped(title)}</a>{badge}</h3>' if title or cost else ""


def _cost(rule: RuleRecord) -> str:
    if rule.kind == "stratagem":
        return "cost unknown" if rule.cp is None else f"{rule.cp} CP"
    return "" if rule.points is None else f"{rule.points} pts"


def _wording(rule: RuleRecord, wording: Wording, faction: Faction) -> Iterator[str]:
    ir_json = faction.ir_json(rule, wording)
    failures = failures_of(wording, ir_json, faction.stops(rule, wording)) if faction.has_text else []
    # The others are the terms that cannot be linked in the text, by the address of their definition.
    links, others = [], {}
    for use in wording.term_uses:
        if use.term_id and use.defined_by != rule.id:
            address = faction.address(use.term_id)
            links += [TermLink(*span, address) for span in use.spans]
            if not (use.spans and wording.text):
                others[address] = use.name
    yield f'<div class="wording"><div class="text">{text_html(wording.text, failures, links)}</div>\n'
    if others:
        used = (f'<a class="term" href="{escape(to)}">{escape(name)}</a>' for to, name in others.items())
        yield f'<p class="note">Uses {", ".join(used)}</p>'
    if wording.amendment:
        yield f'<p class="note"><b>Amended:</b> {escape(wording.amendment.reason)}</p>'
    if failures:
        yield from _reasons(failures)
    yield f"{source_html(rule.id, wording, ir_json)}</div>\n"


def _reasons(failures: Sequence[Failure]) -> Iterator[str]:
    shown = " open" if len(failures) <= _MOST_FAILURES_SHOWN_OPEN else ""
    parts = f": {len(failures)} parts" if len(failures) > 1 else ""
    yield f'<details class="reasons"{shown}><summary>Not compiled{parts}</summary><ol>\n'
    for start, end, reason, words in failures:
        quoted = f": <q>{escape(words)}</q>" if words else ""
        yield f'<li data-span="{start},{end}">{escape(reason)}{quoted}</li>\n'
    yield "</ol></details>\n"


def _term(rule: RuleRecord, term: Term, own_anchor: str, faction: Faction) -> str:
    users = sorted(
        (rule_title(each.name, each.kind, each.owner), faction.address(each.id))
        for each in faction.users(term)
    )
    items = "".join(f'<li><a href="{escape(address)}">{escape(name)}</a></li>' for name, address in users)
    return (
        f'<div class="definition" id="{escape(anchor(term.id, rule.owner_id))}">'
        f"<p><b>{escape(term.title_in(rule.name, rule.wordings[0].text))}</b> "
        f'<span class="soft">({sort_title(term.sort)}), <a href="#{own_anchor}">defined above</a>, '
        f"is used by {counted(len(users), 'other rule')}:</span></p>\n<ul>{items}</ul></div>\n"
    )
