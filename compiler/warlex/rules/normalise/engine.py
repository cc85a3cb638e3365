"""The two sorts of pass, and how a tuple of them is run."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar, get_type_hints

from warlex.model.ir import Node, Role, RuleIR
from warlex.rules.normalise.nodes import CHILDLESS, with_children

_Looked = TypeVar("_Looked", bound=Node)
OnPass = Callable[[str], None]


class Context(NamedTuple):
    """What a pass cannot see in the IR. `roles` has the label of a stratagem's one friendly target."""

    roles: Mapping[int, Role]
    stratagem: bool
    # The rule is a unit's or a model's own, as an army's or a detachment's is not.
    owned: bool = True


class RulePass(NamedTuple):
    """A pass that looks at the whole rule, once."""

    name: str
    description: str
    rewrite: Callable[[RuleIR, Context], RuleIR]


class NodePass(NamedTuple):
    """A pass that looks at one node, whose children are already normal."""

    name: str
    description: str
    rewrite: Callable[..., Node]
    # A class of nodes, or a union of them.
    looks_at: type[Node]


Pass = RulePass | NodePass


def rule_pass(rewrite: Callable[[RuleIR, Context], RuleIR]) -> RulePass:
    return RulePass(rewrite.__name__, rewrite.__doc__ or "", rewrite)


def node_pass(rewrite: Callable[[_Looked], Node]) -> NodePass:
    """The annotation of the parameter `node` says which nodes the pass is given."""
    return NodePass(rewrite.__name__, rewrite.__doc__ or "", rewrite, get_type_hints(rewrite)["node"])


class Pipeline:
    """Runs passes in order. Neighbouring node passes share one traversal."""

    def __init__(self, passes: Sequence[Pass]) -> None:
        self._steps: list[RulePass | _Traversal] = []
        for shared, run in groupby(passes, key=lambda step: isinstance(step, NodePass)):
            if shared:
                self._steps.append(_Traversal([step for step in run if isinstance(step, NodePass)]))
            else:
                self._steps += [step for step in run if isinstance(step, RulePass)]

    def run(self, ir: RuleIR, context: Context, on_pass: OnPass | None) -> RuleIR:
        for step in self._steps:
            if isinstance(step, _Traversal):
                ir, fired = step.run(ir)
            else:
                before, ir = ir, step.rewrite(ir, context)
                fired = [step.name] if on_pass and ir != before else []
            if on_pass:
                for name in fired:
                    on_pass(name)
        return ir


class _Traversal:
    """Goes from the leaves up, and offers each node to the passes in order.

    What a pass makes is normalised afresh, so no pass has to call another. A pass must therefore leave
    its own result alone, and no pass may undo another.
    """

    def __init__(self, passes: list[NodePass]) -> None:
        self._passes = passes
        self._by_class: dict[type[Node], list[NodePass]] = {}

    def run(self, ir: RuleIR) -> tuple[RuleIR, list[str]]:
        """The rule, and the names of the passes that changed it."""
        fired: set[str] = set()
        # Holding the nodes keeps their ids from being used again.
        normal: dict[int, Node] = {}
        by_class = self._by_class

        def visit(node: Node) -> Node:
            if id(node) in normal:
                return node
            if (sort := type(node)) not in CHILDLESS:
                node = with_children(node, visit)
            if sort not in by_class:
                by_class[sort] = [step for step in self._passes if issubclass(sort, step.looks_at)]
            for step in by_class[sort]:
                changed = step.rewrite(node)
                if changed is not node and changed != node:
                    fired.add(step.name)
                    return visit(changed)
            normal[id(node)] = node
            return node

        result = visit(ir)
        assert isinstance(result, RuleIR)
        return result, [step.name for step in self._passes if step.name in fired]
