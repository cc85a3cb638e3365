"""Datasheets, detachments, rules, parameters and search results, for the terminal."""

from collections.abc import Iterable, Sequence
from typing import Any

from rich.text import Text

from warlex.diff.describe import kind_title
from warlex.model.base import Place
from warlex.model.parameters import describe_parameter, parameter_title
from warlex.model.records import Wording
from warlex.render import render
from warlex.report.amendment import starting_amendment
from warlex.report.stat_tables import UNKNOWN, model_table, price_table, weapon_table
from warlex.report.terminal import Lines, aligned, indented, section, styled
from warlex.report.wording import counted, credit, place_title, rule_title, sort_title
from warlex.store import Datasheet, Detachment, Entry, Hit, Link, Parameter, Rule, Term, Weapon
from warlex.text.diagnostics import Diagnostic

_STATUS_STYLES = {"compiled": "green", "partial": "yellow", "unparsed": "red", "reference": "dim"}
_SECTIONS = {
    "ability": "Abilities",
    "enhancement": "Enhancements",
    "stratagem": "Stratagems",
    "wargear_option": "Wargear options",
}
_PLACES_LISTED = 5


def show_entry(entry: Entry) -> Lines:
    match entry:
        case Datasheet():
            yield from _datasheet(entry)
        case Detachment():
            yield from _detachment(entry)
        case Rule():
            yield from _whole_rule(entry)
        case Parameter():
            yield from _parameter(entry)
        case Term():
            yield from _term(entry)
    yield Text()
    yield styled(credit(entry.snapshot), "dim")


def show_hits(hits: Sequence[Hit]) -> Lines:
    for hit in hits:
        rule = hit.rule
        yield _rule_title(rule) + styled(f"  {_facts(kind_title(rule.kind), *_whose(rule))}", "dim")
        if hit.excerpt:
            excerpt = styled(hit.excerpt)
            for start, end in hit.matches:
                excerpt.stylize("bold yellow", start, end)
            yield Text("  ") + excerpt
        yield styled(f"  {rule.id}", "dim")
        yield Text()
    yield styled(f"From {hits[0].rule.snapshot.id}. {credit(hits[0].rule.snapshot)}", "dim")


def _datasheet(sheet: Datasheet) -> Lines:
    legends = "Legends" if sheet.legends else None
    yield from _heading(
        sheet, sheet.name, "datasheet", sheet.faction, sheet.subfaction, legends, _mode(sheet)
    )
    yield from section("Models", _table(sheet.models and model_table(sheet.models)))
    yield from _weapons(sheet.weapons)
    if sheet.unknown_weapons:
        yield _listing("No source gives a profile for", sheet.unknown_weapons)
    yield from section("Points", _table(sheet.prices and price_table(sheet.prices), header=False))
    yield Text()
    yield _listing("Keywords", _keywords(sheet, of_faction=False))
    yield _listing("Faction keywords", _keywords(sheet, of_faction=True))
    yield _listing("Core abilities", sheet.core_abilities)
    yield _listing("Army rules", _linked(sheet.army_rules))
    yield _listing("Leads", _linked(sheet.leads))
    # Most units have neither, in either edition, so these are mentioned only where there are some.
    for title, links in (("Supports", sheet.supports), ("Led by", sheet.led_by)):
        if links:
            yield _listing(title, _linked(links))
    yield from _rules(sheet.rules)
    if sheet.unknown_rules:
        yield Text()
        yield _listing("Unknown, as no source shows them", map(kind_title, sheet.unknown_rules))
    yield from _trace(sheet, [note for weapon in sheet.weapons or () for note in weapon.diagnostics])


def _detachment(detachment: Detachment) -> Lines:
    facts = (detachment.faction, detachment.subfaction, _mode(detachment))
    yield from _heading(detachment, detachment.name, "detachment", *facts)
    if detachment.detachment_points is not None:
        others = (f"{chapter} {points}" for chapter, points in detachment.chapter_points.items())
        yield _listing("Detachment points", (detachment.detachment_points, *others))
    if detachment.force_dispositions:
        yield _listing("Force dispositions", detachment.force_dispositions)
    yield from _rules(detachment.rules)
    yield from _trace(detachment)


def _parameter(parameter: Parameter) -> Lines:
    yield from _heading(parameter, parameter.name, "parameter")
    yield Text()
    yield styled(f"{parameter_title(parameter.name)}: {describe_parameter(parameter.name, parameter.value)}")
    rule = parameter.rule
    text = next(wording.text for wording in rule.wordings if wording.number == parameter.wording)
    yield from section(f"From {rule.name or kind_title(rule.kind)}", _prose(text[slice(*parameter.span)]))
    yield styled(f"  {rule.id}", "dim")
    yield from _trace(parameter)


def _term(term: Term) -> Lines:
    rule = term.rule
    yield from _heading(term, term.title, sort_title(term.sort), *_whose(rule))
    yield from section(f"Defined by the {kind_title(rule.kind)}", _rule(rule))
    yield styled(f"  {rule.id}", "dim")
    yield from section("Used by", _users(term) if term.users else [styled("no other rule")])
    yield from _trace(term)


def _users(term: Term) -> Lines:
    for rule in term.users:
        yield _cited(rule)


def _cited(rule: Rule) -> Text:
    title = rule_title(rule.name, rule.kind, rule.owner.name if rule.owner else None)
    return styled(title) + styled(f"  {rule.id}", "dim")


def _terms_of(rule: Rule) -> Lines:
    borrowed = {use.term or use.name: None for use in rule.term_uses if use.term not in rule.terms}
    if borrowed:
        yield from section("Uses", map(_use, borrowed))
    if rule.terms:
        yield from section("Defines")
    for term in rule.terms:
        users = f", used by {counted(len(term.users), 'other rule')}:" if term.users else ""
        yield styled(f"  {term.title}", "bold") + styled(f" ({sort_title(term.sort)}){users}")
        yield from indented(indented(_users(term)))


def _use(term: Term | str) -> Text:
    if isinstance(term, str):
        return styled(term, "bold") + styled(": no rule in scope defines it, or several do", "yellow")
    return styled(term.title, "bold") + styled(", defined by ") + _cited(term.rule)


def _whole_rule(rule: Rule) -> Lines:
    facts = (*_whose(rule), rule.category, rule.number, rule.about and f"about {rule.about}")
    yield from _heading(rule, _rule_name(rule), kind_title(rule.kind), *facts)
    if rule.only_in:
        yield _listing("Only in", rule.only_in)
    for wording in rule.wordings:
        title = f"Wording {wording.number}" if len(rule.wordings) > 1 else "Text"
        title += ", preferred" if wording.preferred and len(rule.wordings) > 1 else ""
        yield Text()
        yield styled(title, "bold cyan") + _status(wording.status)
        yield from indented(_wording(wording))
        if wording.meaning and not wording.text:
            yield styled(f"  Meaning {wording.meaning}", "dim")
        elif wording.ir and wording.meaning:
            yield styled(f"  Meaning {wording.meaning}:", "dim")
            yield from indented(indented(_prose(render(wording.ir))))
        yield from indented(_places(wording.provenance))
    yield from _terms_of(rule)
    if rule.weapons:
        yield from _weapons(rule.weapons)
    for title, texts in (("Examples", rule.examples), ("Notes", rule.notes)):
        if texts:
            yield from section(title, _prose("\n".join(texts)))
    if rule.diagnostics:
        yield from section("Diagnostics", map(_diagnostic, rule.diagnostics))
    if rule.status in ("partial", "unparsed") and rule.text and not rule.wordings[0].amendment:
        yield from section("To amend this rule, edit what follows and save it in raw/ as a .toml file")
        yield from map(styled, starting_amendment(rule).splitlines())


def _rules(rules: Sequence[Rule]) -> Lines:
    for kind in dict.fromkeys(rule.kind for rule in rules):
        lines = (line for rule in rules if rule.kind == kind for line in _rule(rule))
        yield from section(_SECTIONS.get(kind, kind_title(kind).capitalize()), lines)


def _rule(rule: Rule) -> Lines:
    """A rule as part of its owner: the preferred wording alone, which stands for a missing name."""
    lines = list(_wording(rule.wordings[0]))
    title = _rule_title(rule) if rule.name else lines.pop(0) + _status(rule.status)
    if len(rule.wordings) > 1:
        title += styled(f"  {counted(len(rule.wordings), 'wording')}: warlex show {rule.id}", "dim")
    yield title
    lines += map(_diagnostic, rule.diagnostics)
    yield from indented(lines) if rule.name else lines


def _rule_title(rule: Rule) -> Text:
    return styled(_rule_name(rule), "bold") + _status(rule.status)


def _rule_name(rule: Rule) -> str:
    words = [rule.name or kind_title(rule.kind).capitalize(), *(f"({f.title()})" for f in rule.tags.flags)]
    if rule.kind == "stratagem":
        words.append(f"(cost {UNKNOWN})" if rule.cp is None else f"({rule.cp}CP)")
    if rule.points is not None:
        words.append(f"({counted(rule.points, 'point')})")
    return " ".join(words)


def _wording(wording: Wording) -> Lines:
    yield from _text(wording)
    if wording.amendment:
        yield styled(f"Amended: {wording.amendment.reason}", "yellow")


def _text(wording: Wording) -> Lines:
    if not wording.text and wording.ir and (english := render(wording.ir)):
        yield from _prose(english)
        return
    yield from _prose(wording.text)
    for sentence in wording.sentences:
        if sentence.status == "unparsed":
            quoted = f": {sentence.text}" if sentence.text and sentence.text != wording.text else ""
            yield styled(f"! Not compiled ({sentence.reason}){quoted}", "yellow")


def _weapons(weapons: Sequence[Weapon] | None) -> Lines:
    if not weapons:
        yield from section("Weapons", _table(weapons))
    for kind in ("ranged", "melee"):
        if of_kind := [weapon for weapon in weapons or () if weapon.kind == kind]:
            yield from section(f"{kind.capitalize()} weapons", _table(weapon_table(of_kind)))


def _keywords(sheet: Datasheet, *, of_faction: bool) -> list[str] | None:
    if sheet.keywords is None:
        return None
    keywords = (keyword for keyword in sheet.keywords if keyword.is_faction == of_faction)
    return [_limited(keyword.keyword, keyword.model, *keyword.only_in) for keyword in keywords]


def _linked(links: Sequence[Link[Any]] | None) -> list[str] | None:
    return None if links is None else [_link_title(link) for link in links]


def _link_title(link: Link[Any]) -> str:
    title = _limited(link.name, *link.only_in, link.with_keyword)
    return f"{title} (not in {', '.join(link.not_in)})" if link.not_in else title


def _limited(name: str, *limits: str | None) -> str:
    return f"{name} ({', '.join(filter(None, limits))} only)" if any(limits) else name


def _whose(rule: Rule) -> tuple[object, ...]:
    return rule.faction or "core", rule.owner and rule.owner.name, _mode(rule)


def _mode(entry: Datasheet | Detachment | Rule) -> str | None:
    return None if entry.mode == "standard" else entry.mode.replace("_", " ").title()


def _heading(entry: Entry, name: str, *facts: object) -> Lines:
    yield styled(name, "bold")
    yield styled(_facts(*facts, entry.snapshot.id))
    if entry.address.id != name:
        yield styled(entry.address.id, "dim")


def _trace(entry: Entry, more: Sequence[Diagnostic] = ()) -> Lines:
    if diagnostics := [*entry.diagnostics, *more]:
        yield from section("Diagnostics", map(_diagnostic, diagnostics))
    yield Text()
    yield from _places(entry.provenance)


def _places(places: Sequence[Place]) -> Lines:
    for place in places[:_PLACES_LISTED]:
        yield styled(f"Source: {place_title(place)} (SHA-256 {place.sha256[:12]})", "dim")
    if len(places) > _PLACES_LISTED:
        yield styled(f"and {counted(len(places) - _PLACES_LISTED, 'more source')}, which --json lists", "dim")


def _diagnostic(diagnostic: Diagnostic) -> Text:
    style = "dim" if diagnostic.severity == "info" else "yellow"
    return styled(f"{diagnostic.severity} {diagnostic.code}: {diagnostic.message}", style)


def _table(rows: Sequence[Any] | None, *, header: bool = True) -> Lines:
    if not rows:
        yield styled(UNKNOWN if rows is None else "none")
        return
    for number, row in enumerate(aligned(rows)):
        yield styled(row, "dim" if header and number == 0 else "")


def _listing(title: str, items: Iterable[object] | None) -> Text:
    listed = UNKNOWN if items is None else ", ".join(map(str, items)) or "none"
    return styled(f"{title}: ", "bold cyan") + styled(listed)


def _prose(text: str) -> Lines:
    return map(styled, text.split("\n")) if text else iter([styled("(no text in this corpus)", "dim")])


def _status(status: str) -> Text:
    return styled(f"  [{status}]", _STATUS_STYLES[status])


def _facts(*facts: object) -> str:
    return ", ".join(str(fact) for fact in facts if fact)
