"""English for what the source of a rule lacks."""

from typing import assert_never

from warlex.model.ir import Hole
from warlex.render.english import english
from warlex.render.things import spelt, titled


def what_is_lacking(hole: Hole) -> str:
    name = titled(hole.name or "")
    under = f" under ‘{name}’" if name else ""
    match hole.missing:
        case "table":
            return "the source lacks the table" + (f" by {spelt(hole.depends_on)}" if hole.depends_on else "")
        case "picture":
            return f"the source has a picture{under} in place of part of the text"
        case "text":
            return f"the source has lost the text that should follow{under}"
        case "words":
            return "the source has lost part of the text"
        case "section":
            return f"the source lacks the {name} section"
        case "full_text":
            return f"the source refers to Codex: {name} for the rule’s full text"
    assert_never(hole.missing)


@english.register
def _hole(node: Hole) -> str:
    return "[unknown]" if node.missing == "table" else f"[{what_is_lacking(node)}]"
