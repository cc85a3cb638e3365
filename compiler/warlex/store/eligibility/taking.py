"""Whether a datasheet can be the target of a stratagem, or the bearer of an enhancement."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from warlex.model import ir
from warlex.model.records import DatasheetRecord, RuleRecord
from warlex.store.eligibility.fit import Answer, Candidate, alternatives, every, fits, keyword_key, some

_OWNER = (ir.Role(role="this_model"), ir.Role(role="this_unit"))


def serving_under(sheet: DatasheetRecord, rules: Sequence[RuleRecord]) -> Candidate:
    """The unit with the keywords that these rules give it. One that takes a choice is only possible."""
    unit = Candidate.unit(sheet)
    for whole in filter(None, (rule.wordings[0].ir for rule in rules)):
        always = list(_unconditional(whole.effects))
        for grant in ir.walk(whole):
            if isinstance(grant, ir.Grant) and grant.operation == "gain":
                gifts = alternatives(grant.granted, whole)
                keywords = [
                    each.name for each in gifts if isinstance(each, ir.Named) and each.noun == "keyword"
                ]
                if keywords:
                    reached = grant.subject in _OWNER or fits(grant.subject, unit, whole, in_battle=None)
                    certain = grant in always and not isinstance(grant.subject, ir.Ref)
                    unit = unit.gaining(keywords, every([reached, certain or None]))
    return unit


def _unconditional(effects: Sequence[ir.Node]) -> Iterator[ir.Node]:
    for effect in effects:
        yield effect
        if isinstance(effect, ir.ForPurposes):
            yield from _unconditional(effect.effects)


def doubting(unit: Candidate, rule: RuleRecord, known: Set[str]) -> Candidate:
    """The unit as one that might have any keyword of the rule that is not `known` to belong to others."""
    named = {keyword_key(n.keyword) for n in ir.walk(rule.wordings[0].ir) if isinstance(n, ir.Keyword)}
    return replace(unit, possible=unit.possible | (named - known))


def can_be_target(unit: Candidate, stratagem: RuleRecord) -> Answer:
    wording = stratagem.wordings[0]
    failed = {sentence.block for sentence in wording.sentences if sentence.status != "compiled"}
    if wording.ir is None or not wording.ir.targets:
        return None if wording.ir is None or failed & {"target", None} else False
    answer = some(fits(target, unit, wording.ir) for target in wording.ir.targets)
    barred = (_bars_as_target(effect, unit, wording.ir) for effect in wording.ir.restrictions)
    return every([answer, not any(barred), None if "target" in failed else True])


def _bars_as_target(effect: ir.Node, unit: Candidate, rule: ir.RuleIR) -> bool:
    """Whether a restriction rules the unit out, whatever happens in the battle."""
    match effect:
        case ir.Act(
            subject=ir.Role(role="you"),
            modality="cannot",
            action=ir.Action(verb="target" | "select", object=ir.Selector() as whom, details=details),
        ) if all(isinstance(detail, ir.Involving) for detail in details):
            return fits(whom, unit, rule, in_battle=None) is True
    return False


def can_bear(unit: Candidate, enhancement: RuleRecord, own_rules: Sequence[RuleRecord]) -> Answer:
    """Whether the unit fits the enhancement's bearer, and the core rules' limits on every enhancement."""
    wording = enhancement.wordings[0]
    if any(map(_forbids_enhancements, own_rules)):
        return False
    if wording.ir is None or wording.ir.bearer is None:
        # The bearer is named in the first sentence, if at all.
        opening_compiled = bool(wording.sentences) and wording.sentences[0].status == "compiled"
        allowed = some(_core_limits(model, _is_upgrade(enhancement)) for model in unit.models())
        return every([allowed, opening_compiled or None])
    whole = wording.ir
    return some(_bears(unit, bearer, enhancement, whole) for bearer in alternatives(whole.bearer, whole))


def _bears(unit: Candidate, bearer: object, enhancement: RuleRecord, whole: ir.RuleIR) -> Answer:
    if not isinstance(bearer, ir.Selector):
        return None
    if _names_hero(bearer, unit):
        return fits(bearer, unit, whole)
    if bearer.noun == "unit":
        return every([fits(bearer, unit, whole), _core_limits(unit, any_unit=True)])
    as_one = bearer.but(noun=None)
    return some(
        every([fits(as_one, model, whole), _core_limits(model, _is_upgrade(enhancement))])
        for model in unit.models()
    )


def _core_limits(bearer: Candidate, any_unit: bool) -> Answer:
    hero = bearer.has("EPIC HERO")
    return every([any_unit or bearer.has("CHARACTER"), None if hero is None else not hero])


def _names_hero(bearer: ir.Selector, unit: Candidate) -> bool:
    """An enhancement that names an Epic Hero as its bearer overrides the core rules."""
    named = {keyword_key(node.keyword) for node in ir.walk(bearer) if isinstance(node, ir.Keyword)}
    return bool(unit.has("EPIC HERO")) and keyword_key(unit.sheet.name) in named


def _is_upgrade(enhancement: RuleRecord) -> bool:
    return enhancement.label == "Upgrade" or "upgrade" in enhancement.tags.flags


def _forbids_enhancements(rule: RuleRecord) -> bool:
    whole = rule.wordings[0].ir
    for effect in whole.effects if whole else ():
        match effect:
            case ir.Act(modality="cannot", action=ir.Action(verb="be_given", object=ir.Selector() as what)):
                if effect.subject in _OWNER and what.noun == "enhancement" and not what.filters:
                    return True
    return False
