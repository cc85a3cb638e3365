"""Questions about scopes that several rules of placement ask."""

from collections.abc import Iterable

from warlex.model import ir
from warlex.model.ir.vocabulary import RoleName
from warlex.rules.bind.site import Site


def mentions(nodes: Iterable[ir.Node], role: RoleName) -> bool:
    return ir.Role(role=role) in ir.walk(tuple(nodes))


def unclosed(site: Site) -> int:
    depths = range(site.base + 1, len(site.open))
    return next((depth - 1 for depth in depths if site.open[depth].closed), site.top)


def are_rivals(earlier: ir.Scope | None, later: ir.If) -> bool:
    """Two conditions on one subject are alternatives."""
    if not isinstance(earlier, ir.If):
        return True
    first, second = earlier.condition, later.condition
    return isinstance(first, ir.Holds) and isinstance(second, ir.Holds) and first.subject == second.subject


def is_timed(scope: ir.Scope) -> bool:
    return isinstance(scope, ir.When) and not scope.triggers[0].events
