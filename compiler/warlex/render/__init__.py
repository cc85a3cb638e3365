"""IR to canonical English, which compiles to the same meaning again.

Braces group words, and #1 labels a thing so that "unit #1" can refer to it.
"""

from typing import Any

from warlex.model.ir import Node, Remark, RuleIR, Unparsed
from warlex.model.ir.descriptions import members_of
from warlex.render import armies as armies  # Importing these registers their nodes.
from warlex.render import definitions as definitions
from warlex.render import effects as effects
from warlex.render import holes as holes
from warlex.render import tables as tables
from warlex.render.actions import triggers_text
from warlex.render.english import english
from warlex.render.equipment import equipment_text
from warlex.render.scopes import bullets, items_of, sentence
from warlex.render.things import enclosed, nominal, spelt


def render(node: Node) -> str:
    """The English for a whole rule or for any node of one."""
    return english(node)


@english.register
def _unparsed(node: Unparsed) -> str:
    return f"[not compiled: {node.reason}]"


@english.register
def _remark(node: Remark) -> str:
    """The English of a whole rule leaves its remarks out."""
    return f"[{spelt(node.sort)}]"


@english.register
def _rule(rule: RuleIR) -> str:
    labelled = bool(rule.when or rule.targets or rule.restrictions)
    targets = (
        [enclosed(target) for target in rule.targets] if len(rule.targets) > 1 else map(english, rule.targets)
    )
    lines = [
        f"WHEN: {sentence(triggers_text(rule.when))}" if rule.when else "",
        f"TARGET: {sentence(' and '.join(targets))}" if rule.targets else "",
        bullets(items_of(rule.targeting)),
        sentence(f"{_bearer(rule.bearer)} only") if rule.bearer else "",
        _block("EFFECT:" if labelled else "", rule.effects),
        _block("RESTRICTIONS:", rule.restrictions),
        equipment_text(rule.equipment) if rule.equipment else "",
        *map(english, rule.unparsed),
    ]
    return "\n".join(line for line in lines if line) or "This rule has no effect of its own."


def _bearer(bearer: Any) -> str:
    members = members_of(bearer)
    texts = [nominal(member, plural=False) for member in members]
    return texts[0] if len(texts) == 1 else " or ".join(f"{{{text}}}" for text in texts)


def _block(label: str, found: tuple[Any, ...]) -> str:
    items = items_of(found)
    if not items:
        return ""
    return (
        f"{label} {sentence(items[0])}".lstrip() if len(items) == 1 else f"{label}\n{bullets(items)}".lstrip()
    )
