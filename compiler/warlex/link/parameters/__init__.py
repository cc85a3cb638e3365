"""Finds an edition's numbers and switches in the text of its core rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from textwrap import shorten
from typing import Any

from warlex.link.parameters.armies import army_parameters
from warlex.link.parameters.audit import may_affect_parameter
from warlex.link.parameters.sources import SOURCES
from warlex.link.parameters.statements import Statement, read_statements, topic_of
from warlex.model.parameters import describe_parameter
from warlex.model.records import Parameter, RuleRecord, Wording
from warlex.text.diagnostics import Diagnostic

# The rules that give another's parameters, but only where that one says that it follows them.
_FOLLOWED_BY = {"snap_shooting": "overwatch", "leadership": "battle_shock"}
_LONGEST_QUOTE = 200


@dataclass(frozen=True)
class _CoreRule:
    record: RuleRecord
    topic: str | None
    statements: list[Statement]

    @property
    def wording(self) -> Wording:
        return self.record.wordings[0]

    def warning(self, code: str, message: str) -> Diagnostic:
        place = next(iter(self.wording.provenance), None)
        return Diagnostic(
            severity="warning",
            code=code,
            message=f"{self.record.name}: {message}",
            path=place.path if place else None,
            line=place.first_line if place else None,
            record_id=self.record.id,
        )


@dataclass(frozen=True)
class _Stated:
    """A value that one sentence gives."""

    value: Any
    rule: _CoreRule
    span: tuple[int, int]


def can_state_parameters(rule: RuleRecord) -> bool:
    """The core rules and core stratagems can. Only their text is read, so they need not be compiled."""
    is_core_stratagem = rule.kind == "stratagem" and rule.faction is None and rule.owner is None
    return rule.mode == "standard" and (is_core_stratagem or rule.kind == "core_rule")


def find_parameters(rules: Sequence[RuleRecord]) -> tuple[tuple[Parameter, ...], tuple[Diagnostic, ...]]:
    """The parameters that the preferred wordings state, by name, and the doubts about them."""
    rules = list(filter(can_state_parameters, rules))
    stated: dict[str, list[_Stated]] = {}
    doubts: list[Diagnostic] = []
    for rule in _core_rules(rules):
        for statement in rule.statements:
            values, doubt = _values(rule, statement)
            for name, value in values:
                stated.setdefault(name, []).append(_Stated(value, rule, statement.span))
            doubts += [doubt] if doubt else []
    for name, value, record, span in army_parameters(rules):
        stated.setdefault(name, []).append(_Stated(value, _CoreRule(record, None, []), span))
    doubts += [doubt for name, found in stated.items() for doubt in _disagreements(name, found)]
    chosen = {name: found[0] for name, found in stated.items()}
    _join_cover_exception(chosen, {d.record_id for d in doubts if d.code != "parameter_conflict"})
    return tuple(_parameter(name, chosen[name]) for name in sorted(chosen)), tuple(dict.fromkeys(doubts))


def _core_rules(records: Sequence[RuleRecord]) -> list[_CoreRule]:
    """The rules that can state parameters. Those with a topic come first, and so win a disagreement."""
    rules = []
    for record in records:
        is_stratagem, topic = record.kind == "stratagem", topic_of(record.name)
        if not is_stratagem or topic == "overwatch":
            statements = read_statements(record.wordings[0].text, labelled=is_stratagem)
            rules.append(_CoreRule(record, topic, statements))
    followed = {
        claim.values[0]
        for rule in rules
        for statement in rule.statements
        for claim in statement.claims
        if claim.kind == "follows" and _FOLLOWED_BY.get(claim.values[0]) == rule.topic
    }
    rules = [rule for rule in rules if rule.topic in followed or rule.topic not in _FOLLOWED_BY]
    return sorted(rules, key=lambda rule: (rule.topic is None, rule.record.id))


def _values(rule: _CoreRule, statement: Statement) -> tuple[list[tuple[str, Any]], Diagnostic | None]:
    """What a sentence gives, and a warning if it says more about a parameter than could be kept."""
    sentence = rule.wording.text[slice(*statement.span)]
    quoted = shorten(sentence, _LONGEST_QUOTE, placeholder="…")
    if not statement.claims and may_affect_parameter(rule.topic, sentence):
        return [], rule.warning("parameter_unread", f"no parameter could be read from: {quoted}")
    values = []
    doubt = None
    for claim in statement.claims:
        sources = [source for source in SOURCES if source.concerns(rule.topic, claim)]
        given = [(s.name, value) for s in sources if (value := s.read(rule.topic, claim)) is not None]
        values += given
        if sources and not given:
            message = f"{sources[0].name} cannot hold all that this says: {quoted}"
            doubt = rule.warning("parameter_qualified", message)
    return values, doubt


def _disagreements(name: str, found: list[_Stated]) -> Iterator[Diagnostic]:
    kept = found[0]
    for other in found[1:]:
        if other.value != kept.value:
            ours, theirs = (describe_parameter(name, each.value) for each in (kept, other))
            message = (
                f"{name} is given as {theirs}, but first as {ours} in {kept.rule.record.name}, which is kept"
            )
            yield other.rule.warning("parameter_conflict", message)


def _join_cover_exception(chosen: dict[str, _Stated], doubted: set[str | None]) -> None:
    """Cover's exception has a sentence of its own, but is a part of its effect."""
    exception, effect = chosen.pop("cover.exception", None), chosen.get("cover.effect")
    if effect and exception:
        ends = (*effect.span, *exception.span) if exception.rule is effect.rule else effect.span
        value = effect.value | {"except": exception.value}
        chosen["cover.effect"] = replace(effect, value=value, span=(min(ends), max(ends)))
    elif effect and effect.rule.record.id in doubted:
        # What could not be read may be the exception, and without that the value would be wrong.
        del chosen["cover.effect"]


def _parameter(name: str, stated: _Stated) -> Parameter:
    wording = stated.rule.wording
    return Parameter(
        name=name,
        value=stated.value,
        rule_id=stated.rule.record.id,
        wording=wording.number,
        span=stated.span,
        provenance=wording.provenance,
    )
