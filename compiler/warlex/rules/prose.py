"""Compiles the rules that are written as prose: abilities, stratagems, enhancements and the like."""

from typing import Any

from warlex.lower.syntax import Clause, Eligibility, Limits
from warlex.model.base import RuleKind
from warlex.model.ir import Choose, Limit, Limited, Ref, Role, RuleIR
from warlex.model.ir.armies import ByBattleSize, ExclusiveTag, OneChapter, PointsLimit, SelectionLimit
from warlex.parser.lexicon import Lexicon
from warlex.rules.binding import Binder
from warlex.rules.cues import HOMES
from warlex.rules.mentions import UnboundError
from warlex.rules.outline import Entry, arrange, limits_follow_selections
from warlex.rules.spelling import respell
from warlex.rules.steps import Draft, Homes, Step, read_step
from warlex.rules.values import ill_typed
from warlex.text.sentences import split_sentences

DEFINING_KINDS = ("army_rule", "detachment_rule")
_LIMITS = (OneChapter, PointsLimit, SelectionLimit)
_HOMES: Homes = {
    **HOMES,
    "can": lambda node: (
        HOMES["can"](node) or isinstance(node, _LIMITS) or bool(isinstance(node, Choose) and node.each)
    ),
    "cannot": lambda node: HOMES["cannot"](node) or isinstance(node, (*_LIMITS, ExclusiveTag)),
    "up to": lambda node: HOMES["up to"](node) or isinstance(node, ByBattleSize),
}
_FIELDS = {"when": "targeting", "trigger": "targeting", "target": "targeting", "restrictions": "restrictions"}


def read_prose(text: str, lexicon: Lexicon, *, stratagem: bool) -> list[Step]:
    steps: list[Step] = []
    for stretch in split_sentences(text, labelled=stratagem, outlined=not stratagem):
        if stretch.is_heading:
            steps.append(read_step("prose", "start_heading", stretch, lexicon))
            continue
        opens = not steps or steps[-1].stretch.block != stretch.block
        start = {"when": "start_when", "trigger": "start_when", "target": "start_target"}.get(
            stretch.block or ""
        )
        step = read_step("prose", start if start and opens else "start_sentence", stretch, lexicon)
        step.failure = step.failure or ill_typed(step)
        steps.append(step)
    return steps


def draft_prose(steps: list[Step], limit: Limit | None, lexicon: Lexicon, kind: RuleKind) -> Draft:
    """Binds the sentences that have not failed. One that cannot be bound fails, and the rest go again."""
    while True:
        rule = _Rule(kind)
        entries = arrange(steps, lexicon, owned=kind not in DEFINING_KINDS)
        try:
            return Draft(steps, rule.bind(entries, limit), _HOMES)
        except UnboundError as error:
            assert rule.step is not None
            rule.step.failure = str(error)


class _Rule:
    def __init__(self, kind: RuleKind) -> None:
        self.kind = kind
        self.stratagem = kind == "stratagem"
        self.binder = Binder(stratagem=self.stratagem)
        self.heads: dict[str, Any] = {}
        self.step: Step | None = None

    def bind(self, entries: list[Entry], limit: Limit | None) -> RuleIR:
        for at, entry in enumerate(entries):
            step = entry.step
            block = step.stretch.block
            self.binder.enter(_FIELDS.get(block or "", "effects"))
            # Nothing that is open reaches past a heading.
            if step.failure or entry.heading or entry.stands_apart:
                self.binder.skip()
            if entry.nodes and not (step.failure or entry.heading):
                self.step = step
                self.binder.references.opens_an_ability = at == 0 and self.kind == "ability"
                self._add(entry, opens=at == 0 or entries[at - 1].step.stretch.block != block)
        blocks: dict[str, Any] = {name: root.effects() for name, root in self.binder.roots.items()}
        if not limits_follow_selections(blocks.get("effects", ())):
            raise UnboundError("no selection waits for this limit")
        if limit and blocks.get("effects"):
            blocks["effects"] = _limited(limit, blocks["effects"])
        return respell(RuleIR(**self.heads, **blocks), self._roles(), stratagem=self.stratagem)

    def _add(self, entry: Entry, *, opens: bool) -> None:
        references, stretch, nodes = self.binder.references, entry.step.stretch, entry.nodes
        references.home, references.visible = None, []
        if isinstance(nodes[0], Eligibility):
            if "bearer" in self.heads or self.stratagem:
                raise UnboundError("the rule already says who can have it")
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
