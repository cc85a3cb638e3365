"""Compiles the rules that are written as prose: abilities, stratagems, enhancements and the like."""

from typing import Any

from warlex.lower.syntax import Clause, Eligibility, Limits
from warlex.model.base import RuleKind
from warlex.model.ir import Limit, Limited, Ref, Role, RuleIR
from warlex.model.refusal import RefusalError
from warlex.parser.lexicon import Lexicon
from warlex.rules.bind.binder import Binder
from warlex.rules.bind.layout import Entry, arrange, limits_follow_selections
from warlex.rules.normalise import normalise
from warlex.rules.sentences import Draft, ParsedSentence, parse_sentence
from warlex.text.sentences import SentenceSpan, split_sentences

DEFINING_KINDS = ("army_rule", "detachment_rule")
_FIELDS = {"when": "targeting", "trigger": "targeting", "target": "targeting", "restrictions": "restrictions"}


def read_prose(text: str, lexicon: Lexicon, *, stratagem: bool) -> list[ParsedSentence]:
    steps: list[ParsedSentence] = []
    stretches = split_sentences(text, labelled=stratagem, outlined=not stratagem)
    choice = _alternatives(text, stretches)
    for stretch in stretches:
        if choice and choice.start <= stretch.start < choice.span[1]:
            if not steps or steps[-1].source is not choice:
                steps.append(parse_sentence("prose", "start_alternatives", choice, lexicon))
            continue
        if stretch.is_heading:
            steps.append(parse_sentence("prose", "start_heading", stretch, lexicon))
            continue
        opens = not steps or steps[-1].source.block != stretch.block
        start = {"when": "start_when", "trigger": "start_when", "target": "start_target"}.get(
            stretch.block or ""
        )
        steps.append(
            parse_sentence("prose", start if start and opens else "start_sentence", stretch, lexicon)
        )
    return steps


def _alternatives(text: str, stretches: list[SentenceSpan]) -> SentenceSpan | None:
    """The lines of a choice with no lead-in, as one stretch. They must be all of the rule's effect."""
    if "Or:" not in text:
        return None
    effect = [stretch for stretch in stretches if stretch.block in (None, "effect")]
    lines = [s for s in effect if s.starts_paragraph and not s.text.startswith("+")]
    if len(lines) > 2 and lines[1].starts_item and not lines[0].starts_item:
        # The first line says who can have the enhancement.
        lines = lines[1:] if lines[0].text.endswith((" only.", ").")) else []
    if len(lines) < 2 or not all(text.startswith("Or:", line.start) for line in lines[1:]):
        return None
    start = lines[0].start - len("- ") * lines[0].starts_item
    return SentenceSpan(text[start : effect[-1].span[1]], start, lines[0].block, starts_paragraph=True)


def draft_prose(steps: list[ParsedSentence], limit: Limit | None, lexicon: Lexicon, kind: RuleKind) -> Draft:
    """Binds the sentences that have not failed. One that cannot be bound fails, and the rest go again."""
    while True:
        rule = _Rule(kind)
        entries = arrange(steps, lexicon, owned=kind not in DEFINING_KINDS)
        try:
            return Draft(steps, rule.bind(entries, limit))
        except RefusalError as error:
            assert rule.step is not None
            rule.step.refusal = error.refusal


class _Rule:
    def __init__(self, kind: RuleKind) -> None:
        self.kind = kind
        self.stratagem = kind == "stratagem"
        self.binder = Binder(stratagem=self.stratagem)
        self.binder.references.owned = kind in ("ability", "enhancement")
        self.heads: dict[str, Any] = {}
        self.step: ParsedSentence | None = None

    def bind(self, entries: list[Entry], limit: Limit | None) -> RuleIR:
        for at, entry in enumerate(entries):
            step = entry.step
            block = step.source.block
            self.binder.enter(_FIELDS.get(block or "", "effects"))
            # Nothing that is open reaches past a heading.
            if step.refusal or entry.heading or entry.stands_apart:
                self.binder.skip()
            if entry.nodes and not (step.refusal or entry.heading):
                self.step = step
                self.binder.references.opens_an_ability = at == 0 and self.kind == "ability"
                self._add(entry, opens=at == 0 or entries[at - 1].step.source.block != block)
        blocks: dict[str, Any] = {name: root.effects() for name, root in self.binder.roots.items()}
        if not limits_follow_selections(blocks.get("effects", ())):
            raise RefusalError("unclear_layout", "no selection waits for this limit")
        if limit and blocks.get("effects"):
            blocks["effects"] = _limited(limit, blocks["effects"])
        return normalise(RuleIR(**self.heads, **blocks), self._roles(), stratagem=self.stratagem)

    def _add(self, entry: Entry, *, opens: bool) -> None:
        references, stretch, nodes = self.binder.references, entry.step.source, entry.nodes
        references.home, references.visible = None, []
        if isinstance(nodes[0], Eligibility):
            if "bearer" in self.heads or self.stratagem:
                raise RefusalError("unclear_layout", "the rule already says who can have it")
            self.heads["bearer"] = references.bind(nodes[0].bearer)
            references.mentions.clear()
        elif opens and stretch.block == "target":
            things = [node for node in nodes if not isinstance(node, Clause)]
            self.heads["targets"] = self.heads.get("targets", ()) + tuple(map(references.bind_target, things))
            self.binder.add(tuple(nodes[len(things) :]), starts_item=True, starts_paragraph=False)
        elif opens and stretch.block in ("when", "trigger"):
            with references.alternatives(len(nodes) > 1):
                self.heads["when"] = self.heads.get("when", ()) + tuple(map(references.bind, nodes))
        else:
            self.binder.add(
                tuple(nodes), starts_item=stretch.starts_item, starts_paragraph=stretch.starts_paragraph
            )

    def _roles(self) -> dict[int, Role]:
        """A stratagem's only friendly target is `your_unit` or `your_model`."""
        yours = {
            mention.referent: mention
            for mention in self.binder.references.mentions
            if mention.target and mention.side != "enemy"
        }
        if len(yours) != 1:
            return {}
        ((referent, mention),) = yours.items()
        if not isinstance(referent, Ref) or mention.plural or mention.noun not in ("unit", "model"):
            return {}
        return {referent.label: Role(role="your_unit" if mention.noun == "unit" else "your_model")}


def _limited(limit: Limit, effects: tuple[Any, ...]) -> tuple[Limited]:
    if isinstance(limit, Limits):
        effects = _limited(limit.also, effects)
        limit = Limit(times=limit.times, period=limit.period, per=limit.per)
    return (Limited(limit=limit, effects=effects),)
