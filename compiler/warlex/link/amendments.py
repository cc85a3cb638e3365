"""Gives rules the wordings of a user's amendments, and reports those that no longer fit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from warlex.link.findings import Findings, listed, where
from warlex.link.source_records import grouped
from warlex.link.spelling import name_key, text_key
from warlex.model.base import Edition
from warlex.model.raw import RawAmendment
from warlex.model.records import Amendment, RuleRecord, Wording
from warlex.text.diagnostics import Diagnostic

# Compiles a wording's text as that of the rule.
Compile = Callable[[RuleRecord, Wording, Findings], Wording]
Outcome = Literal["fits", "outdated", "no_rule"]

_REFERENCE_KINDS = ("core_rule", "faq", "erratum")


class Fate(NamedTuple):
    """How the amendment at some position in the list has fared in one snapshot."""

    amendment: int
    edition: Edition
    date: str
    outcome: Outcome


class Amendments:
    """All the amendments of one compile, and how each has fared so far."""

    def __init__(self, amendments: Sequence[RawAmendment] = (), fates: Iterable[Fate] = ()) -> None:
        self._positions = {amendment: position for position, amendment in enumerate(amendments)}
        self.fates = list(fates)

    def apply(
        self,
        edition: Edition,
        date: str | None,
        rules: Sequence[RuleRecord],
        compile: Compile,
        diagnostics: list[Diagnostic],
    ) -> list[RuleRecord]:
        fitting: dict[str, list[RawAmendment]] = {}
        for amendment, named in self._named(edition, rules):
            fit = [rule for rule in named if _is_expected(rule, amendment)]
            outcome: Outcome = "fits" if fit else "outdated" if named else "no_rule"
            self.fates.append(Fate(self._positions[amendment], edition, date or "", outcome))
            for rule in fit:
                fitting.setdefault(rule.id, []).append(amendment)
            for rule in () if fit else named:
                message = (
                    f"the amendment in {where(amendment.place)} expects another text, so it is not applied"
                )
                _findings(rule, diagnostics).inform("amendment_not_applied", message, amendment.place)
        return [
            _amended(rule, fitting[rule.id], compile, diagnostics) if rule.id in fitting else rule
            for rule in rules
        ]

    def warnings(self) -> Iterator[Diagnostic]:
        """One that misses an older snapshot needs no mending, so these wait until all have been seen."""
        fates = grouped(sorted(self.fates), lambda fate: fate.amendment)
        for amendment, position in self._positions.items():
            newest = {fate.edition: fate.outcome for fate in fates.get(position, ())}
            found = grouped(newest, newest.__getitem__)
            if "outdated" in found:
                code, editions = "amendment_outdated", listed(found["outdated"])
                cause = f"its text in the newest snapshot of {editions} is not the one expected"
            elif "fits" not in found:
                code, editions = "amendment_unused", amendment.edition or "any edition"
                cause = f"the newest snapshot of {editions} has no such rule that can be amended"
            else:
                continue
            yield Diagnostic(
                severity="warning",
                code=code,
                message=f"{amendment.rule} is not amended: {cause}",
                path=amendment.place.path,
                line=amendment.place.first_line,
            )

    def _named(
        self, edition: Edition, rules: Sequence[RuleRecord]
    ) -> Iterator[tuple[RawAmendment, list[RuleRecord]]]:
        if wanted := [each for each in self._positions if each.edition in (None, edition)]:
            amendable = [rule for rule in rules if rule.kind not in _REFERENCE_KINDS]
            by_id = grouped(amendable, lambda rule: rule.id)
            by_name = grouped(amendable, lambda rule: name_key(rule.name or ""))
            for each in wanted:
                yield each, by_id.get(each.rule.lower()) or by_name.get(name_key(each.rule), [])


def _is_expected(rule: RuleRecord, amendment: RawAmendment) -> bool:
    return text_key(rule.wordings[0].text) == text_key(amendment.expected)


def _findings(rule: RuleRecord, diagnostics: list[Diagnostic]) -> Findings:
    return Findings(diagnostics, rule.id, ", ".join(filter(None, (rule.owner, rule.name))) or rule.id)


def _amended(
    rule: RuleRecord, amendments: list[RawAmendment], compile: Compile, diagnostics: list[Diagnostic]
) -> RuleRecord:
    findings, first = _findings(rule, diagnostics), amendments[0]
    if len({each.text for each in amendments}) > 1:
        places = listed(where(each.place) for each in amendments)
        findings.warn("amendment_conflict", f"{places} word it differently, so none is applied", first.place)
        return rule
    draft = Wording(
        text=first.text,
        status="unparsed",
        number=len(rule.wordings) + 1,
        preferred=True,
        amendment=Amendment(reason=first.reason),
        provenance=tuple(each.place for each in amendments),
    )
    wording = compile(rule, draft, findings)
    if wording.status != "compiled":
        reasons = [node.reason for node in wording.ir.unparsed] if wording.ir else []
        message = ": ".join(["its amendment is applied but does not compile", *reasons[:1]])
        findings.warn("amendment_not_compiled", message, first.place)
    others = (each.model_copy(update={"preferred": False}) for each in rule.wordings)
    return rule.model_copy(update={"wordings": (wording, *others)})
