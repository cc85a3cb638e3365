"""The named options and parts of a long rule, as its IR gives them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from warlex.diff.clauses import BLOCKS, Piece, overlaps, split_pieces
from warlex.model.ir import walk
from warlex.model.ir.as_json import ir_to_json
from warlex.model.ir.base import Span, Tree, children_of
from warlex.model.ir.scopes import Option, Part
from warlex.model.records import Wording

_BODY = ("effects", "when")


@dataclass(frozen=True)
class NamedPart:
    """An option or a part. `span` has its heading and its sentences, which start at `body`."""

    node: Option | Part
    # Its name as printed.
    title: str
    span: Span
    body: int
    # Whether everything up to the next one compiled.
    is_whole: bool = False


def shared_parts(old: Wording, new: Wording) -> dict[str, tuple[NamedPart, NamedPart]]:
    """The options and parts that both wordings have, by the name as the new one prints it."""
    after = _named_parts(new)
    before = _named_parts(old) if after else {}
    return {part.title: (before[name], part) for name, part in after.items() if name in before}


def under_their_names(pieces: Sequence[Sequence[Piece]], old: Wording, new: Wording) -> list[list[Piece]]:
    """Each side's pieces, with those of a shared option in a section of that name.

    Sources set a heading's number, price and tags in different ways, so it is kept only if these differ.
    """
    result = [list(side) for side in pieces]
    for name, parts in shared_parts(old, new).items():
        same_heading = _have_same_heading(parts, (old, new))
        for side, part in enumerate(parts):
            result[side] = [
                _in_section(piece, name, part) if overlaps(part.span, [piece]) else piece
                for piece in result[side]
                if not (same_heading and overlaps(part.span, [piece]) and piece.span[1] <= part.body)
            ]
    return result


def _named_parts(wording: Wording) -> dict[str, NamedPart]:
    # Few rules have any, and looking at the JSON first saves making the nodes of the rest.
    stored = ir_to_json(wording.ir)
    if b'"option"' not in stored and b'"part"' not in stored:
        return {}
    nodes = [node for node in walk(wording.ir) if isinstance(node, Option | Part) and node.name]
    if not nodes:
        return {}
    counts = Counter(node.name for node in nodes)
    found = [part for node in nodes if counts[node.name] == 1 and (part := _located(node, wording.text))]
    unparsed = [sentence.span for sentence in wording.sentences if sentence.status != "compiled"]
    parts = {}
    for part in found:
        start, end = part.span
        until = min((other.span[0] for other in found if other.span[0] >= end), default=len(wording.text))
        is_whole = not any(first < until and start < last for first, last in unparsed)
        parts[part.node.name or ""] = replace(part, is_whole=is_whole)
    return parts


def _located(node: Option | Part, text: str) -> NamedPart | None:
    """None unless its name is in the captions just above its sentences. Its span can start far earlier."""
    spans = [span for span in _body_spans(node) if node.span and span[0] > node.span[0]]
    if not spans or not node.span or not node.name:
        return None
    body, end = min(span[0] for span in spans), max(span[1] for span in spans)
    name = re.compile(r"\W+".join(map(re.escape, node.name.split())), re.IGNORECASE)
    above = [piece for piece in split_pieces(text) if node.span[0] < piece.span[1] <= body]
    for piece in takewhile(lambda each: each.is_title or each.text[-1:] not in ".:", reversed(above)):
        if title := name.search(piece.text):
            return NamedPart(node, title[0], (piece.span[0], max(end, node.span[1])), body)
    return None


def _body_spans(node: Option | Part) -> Iterator[Span]:
    trees: list[Tree] = [*node.effects, *(node.when if isinstance(node, Option) else ())]
    while trees:
        tree = trees.pop()
        trees += children_of(tree)
        if tree.span:
            yield tree.span


def _have_same_heading(parts: Sequence[NamedPart], wordings: Sequence[Wording]) -> bool:
    """What a wording with holes does not give may be in one of them."""
    old, new = (part.node for part in parts)
    if type(old) is not type(new):
        return False
    has_holes = [bool(wording.ir and wording.ir.holes) for wording in wordings]
    return all(
        vars(old)[field] == vars(new)[field]
        or any(
            holes and vars(node)[field] == blank for node, holes in zip((old, new), has_holes, strict=True)
        )
        for field, blank in new.DEFAULTS.items()
        if field not in _BODY
    )


def _in_section(piece: Piece, name: str, part: NamedPart) -> Piece:
    labels = (title.split()[-1] for title in piece.sections)
    blocks = [f"{name} {label}" for label in labels if label.lower() in BLOCKS]
    is_title = piece.is_title and (bool(blocks) or piece.span[1] > part.body)
    return replace(piece, sections=(name, *blocks), is_title=is_title)
