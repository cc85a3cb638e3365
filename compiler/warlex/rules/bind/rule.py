"""Binds the sentences of a rule that is written as prose: an ability, a stratagem and the like."""

from collections.abc import Sequence
from typing import NamedTuple

from warlex.lower import syntax
from warlex.model import ir
from warlex.model.base import DEFINING_KINDS, RuleKind
from warlex.model.ir.scopes import Effect
from warlex.model.refusal import RefusalError
from warlex.parser.lexicon import Lexicon
from warlex.rules.bind.binder import Binder
from warlex.rules.bind.entries import Entry
from warlex.rules.bind.frames import Note, effects_of
from warlex.rules.bind.headings import checked_parts
from warlex.rules.bind.keyword_lists import settled_keyword_lists
from warlex.rules.bind.layout import arrange, check_selection_limits
from warlex.rules.bind.mentions import Mention
from warlex.rules.bind.own_models import with_own_models
from warlex.rules.bind.regroup import regrouped, with_paragraphs_joined
from warlex.rules.sentences import ParsedSentence
from warlex.text.document import Document

# The field of the IR that holds the effects of each block of a stratagem.
_FIELDS = {"when": "targeting", "trigger": "targeting", "target": "targeting", "restrictions": "restrictions"}


class BoundRule(NamedTuple):
    ir: ir.RuleIR
    # The role for the label of a stratagem's one friendly target.
    roles: dict[int, ir.Role]
    notes: Sequence[Note] = ()


def bind_prose(
    document: Document,
    sentences: list[ParsedSentence],
    kind: RuleKind,
    limits: Sequence[ir.Limit],
    lexicon: Lexicon,
) -> BoundRule:
    """Binds the sentences that have not been refused. `limits` are those in the rule's name."""
    binder = Binder(stratagem=kind == "stratagem", owned=kind in ("ability", "enhancement"))
    ownerless = kind in ("detachment_rule", "stratagem")
    binder.references.ownerless = ownerless
    entries = arrange(document, sentences, lexicon, owned=kind not in DEFINING_KINDS)
    rule = ir.RuleIR()
    for at, entry in enumerate(entries):
        binder.enter(_FIELDS.get(entry.source.block or "", "effects"))
        if entry.heading or entry.stands_apart:
            binder.start_part(() if entry.refused else entry.opens)
            held = any(isinstance(scope, syntax.GrantRule) for scope in entry.opens)
            binder.references.ownerless = ownerless and not held
        elif entry.refused:
            binder.start_afresh()
        if entry.nodes and not (entry.refused or entry.heading):
            binder.references.opens_an_ability = at == 0 and kind == "ability"
            try:
                entry.nodes = settled_keyword_lists(entry.nodes, lexicon)
                rule = _with_sentence(rule, entry, binder, kind)
            except RefusalError as error:
                code, reason, span = error.refusal
                raise RefusalError(code, reason, span or entry.source.span) from None
    notes = binder.references.notes
    rule = rule.but(
        **{field: regrouped(effects_of(root.body), notes) for field, root in binder.roots.items()}
    )
    if kind in DEFINING_KINDS:
        rule = rule.but(effects=with_paragraphs_joined(rule.effects, notes))
    if kind == "ability":
        rule = with_own_models(rule, lexicon)
    rule = rule.but(effects=checked_parts(rule.effects))
    check_selection_limits(rule.effects)
    effects: tuple[Effect, ...] = rule.effects
    for limit in reversed(limits) if effects else ():
        effects = (ir.Limited(limit=limit, effects=effects),)
    return BoundRule(rule.but(effects=effects), _target_roles(binder.references.mentions), notes)


def _with_sentence(rule: ir.RuleIR, entry: Entry, binder: Binder, kind: RuleKind) -> ir.RuleIR:
    """The rule with the sentence's bearer, triggers or targets. Its clauses go to the binder."""
    references, source = binder.references, entry.source
    references.home, references.visible = None, []
    if isinstance(first := entry.nodes[0], syntax.Eligibility):
        if rule.bearer or kind == "stratagem":
            raise RefusalError("unclear_layout", "the rule already says who can have it")
        rule = rule.but(bearer=references.thing(first.bearer))
        references.mentions.clear()
    elif triggers := [node for node in entry.nodes if isinstance(node, syntax.Trigger)]:
        if kind != "stratagem":
            # An option's TRIGGER has been joined to that option by now.
            raise RefusalError("unclear_layout", "it is unclear which effects the trigger is for")
        with references.alternatives(len(triggers) > 1):
            rule = rule.but(when=rule.when + tuple(map(references.trigger, triggers)))
    elif targets := [node for node in entry.nodes if isinstance(node, syntax.Thing)]:
        rule = rule.but(targets=rule.targets + tuple(map(references.target, targets)))
        binder.add(entry.clauses, starts_item=True, starts_paragraph=False)
    else:
        binder.add(entry.clauses, starts_item=source.starts_item, starts_paragraph=source.starts_paragraph)
    return rule


def _target_roles(mentions: list[Mention]) -> dict[int, ir.Role]:
    """A stratagem's only friendly target is `your_unit` or `your_model`."""
    match list({mention.referent: mention for mention in mentions if mention.is_your_target}.values()):
        case [Mention(referent=ir.Ref(label=label), noun="unit" | "model" as noun, plural=False)]:
            return {label: ir.Role(role="your_unit" if noun == "unit" else "your_model")}
    return {}
