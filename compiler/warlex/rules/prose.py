"""Compiles the rules that are written as prose: abilities, stratagems, enhancements and the like."""

from typing import Any

from warlex.lower.syntax import Clause, Eligibility
from warlex.model.ir import Limit, Limited, Ref, Role, RuleIR
from warlex.model.ir.base import shifted
from warlex.parser.lexicon import Lexicon
from warlex.rules.binding import Binder
from warlex.rules.cues import HOMES
from warlex.rules.mentions import UnboundError
from warlex.rules.spelling import respell
from warlex.rules.steps import Draft, Step, read_step
from warlex.text.sentences import split_sentences

_FIELDS = {"when": "targeting", "trigger": "targeting", "target": "targeting", "restrictions": "restrictions"}


def read_prose(text: str, lexicon: Lexicon, *, stratagem: bool) -> list[Step]:
    steps: list[Step] = []
    for stretch in split_sentences(text, labelled=stratagem):
        opens = not steps or steps[-1].stretch.block != stretch.block
        start = {"when": "start_when", "trigger": "start_when", "target": "start_target"}.get(
            stretch.block or ""
        )
        steps.append(read_step("prose", start if start and opens else "start_sentence", stretch, lexicon))
    return steps


def draft_prose(steps: list[Step], limit: Limit | None, *, stratagem: bool) -> Draft:
    """Binds the sentences that have not failed. One that cannot be bound fails, and the rest go again."""
    while True:
        rule = _Rule(stratagem)
        try:
            return Draft(steps, rule.bind(steps, limit), HOMES)
        except UnboundError as error:
            assert rule.step is not None
            rule.step.failure = str(error)


class _Rule:
    def __init__(self, stratagem: bool) -> None:
        self.stratagem = stratagem
        self.binder = Binder(stratagem=stratagem)
        self.heads: dict[str, Any] = {}
        self.step: Step | None = None

    def bind(self, steps: list[Step], limit: Limit | None) -> RuleIR:
        for at, step in enumerate(steps):
            block = step.stretch.block
            self.binder.enter(_FIELDS.get(block or "", "effects"))
            if step.failure:
                self.binder.skip()
            else:
                self.step = step
                self._add(step, opens=at == 0 or steps[at - 1].stretch.block != block)
        blocks: dict[str, Any] = {name: root.effects() for name, root in self.binder.roots.items()}
        if limit and blocks.get("effects"):
            blocks["effects"] = (Limited(limit=limit, effects=blocks["effects"]),)
        return respell(RuleIR(**self.heads, **blocks), self._roles(), stratagem=self.stratagem)

    def _add(self, step: Step, *, opens: bool) -> None:
        references, stretch = self.binder.references, step.stretch
        reading = step.reading
        nodes = [
            shifted(node, stretch.start) for node in (reading if isinstance(reading, tuple) else (reading,))
        ]
        references.home, references.visible = None, []
        if isinstance(reading, Eligibility):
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
