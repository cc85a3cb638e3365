"""Differences in the IR as fields, with English made from the renderings of the nodes that differ."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, get_args

from pydantic import JsonValue

from warlex.diff.changes import FieldChange
from warlex.diff.trees import Difference
from warlex.model.ir import Node, Ref, RuleIR
from warlex.model.ir.base import map_children
from warlex.model.ir.vocabulary import Noun
from warlex.render import render

_BLOCKS = {"when": "WHEN", "targets": "TARGET", "targeting": "TARGET", "effects": "EFFECT"}
_REFERENCE = re.compile(rf"(?:\b({'|'.join(get_args(Noun)).replace('_', ' ')}) )?#\d+")
_FEWEST_WORDS, _CONTEXT_WORDS, _MOST_WORDS = 4, 3, 24
# More differences than this make a rewritten block, which reads better whole than in pieces.
_MOST_PIECES = 2


def ir_fields(differences: Iterable[Difference], old: RuleIR, new: RuleIR) -> list[FieldChange]:
    fields = []
    for part, group in groupby(differences, lambda difference: difference.part):
        found = list(group)
        phrases = _phrases(found)
        if len(set(phrases)) > _MOST_PIECES and part != "equipment":
            phrases = [_whole(part, old, new) or phrase for phrase in phrases]
        label = f"{_BLOCKS.get(part, part.upper())} " if old.when or new.when else ""
        fields += [
            FieldChange(path=each.path, old=_value(each.old), new=_value(each.new), summary=label + phrase)
            for each, phrase in zip(found, phrases, strict=True)
        ]
    return fields


def _phrases(differences: Sequence[Difference]) -> list[str]:
    """A phrase for each difference. One that lies inside what another's phrase quotes shares that phrase."""
    own = [_phrase(difference) for difference in differences]
    quoted = {id(node): phrase for phrase, node in own if node}
    return [
        next((quoted[id(node)] for node, _ in difference.around if id(node) in quoted), phrase)
        for difference, (phrase, _) in zip(differences, own, strict=True)
    ]


def _phrase(difference: Difference) -> tuple[str, Node | None]:
    """The smallest nodes that say enough to be understood, before and after; and the old one of them."""
    old, new = difference.old, difference.new
    pairs = list(difference.around[1:])
    if isinstance(old, Node | None) and isinstance(new, Node | None):
        if old and new:
            pairs.append((old, new))
        elif not pairs or len(_english(old or new).split()) >= _FEWEST_WORDS:
            return _contrast(_english(old), _english(new)), None
    name = difference.path.rpartition(".")[2].replace("_", " ")
    found: tuple[str, Node | None] = f"{name} {_value(old)} -> {_value(new)}", None
    for pair in reversed(pairs):
        before, after = map(_english, pair)
        if before != after:
            found = _contrast(before, after), pair[0]
            if max(len(before.split()), len(after.split())) >= _FEWEST_WORDS:
                break
    return found


def _whole(part: str, old: RuleIR, new: RuleIR) -> str | None:
    texts = (_english(RuleIR(**{part: getattr(rule, part)})) for rule in (old, new))
    before, after = (re.sub("^[A-Z](?![A-Z])", lambda first: first[0].lower(), text) for text in texts)
    return _contrast(before, after) if before != after else None


def _contrast(before: str, after: str) -> str:
    old, new = before.split(), after.split()
    if not old or not new:
        return f"adds ‘{_clipped(new)}’" if new else f"drops ‘{_clipped(old)}’"
    if len(old) + len(new) <= _MOST_WORDS:
        return f"‘{before}’ -> ‘{after}’"
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    # Cutting just a word or two would hide more than it saves.
    start, end = (shared - _CONTEXT_WORDS if shared > 2 * _CONTEXT_WORDS else 0 for shared in (start, end))
    shown = ("…" * bool(start) + _clipped(words[start : len(words) - end], bool(end)) for words in (old, new))
    return " -> ".join(f"‘{side}’" for side in shown)


def _clipped(words: Sequence[str], cut: bool = False) -> str:
    return " ".join(words[:_MOST_WORDS]) + "…" * (cut or len(words) > _MOST_WORDS)


def _shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((i for i, (a, b) in pairs if a != b), min(len(old), len(new)))


def _value(value: object) -> JsonValue:
    """A single value: a whole node is given as its English."""
    if value is None or isinstance(value, bool | int | str):
        return value
    return _english(value) if isinstance(value, Node) else str(value)


def _english(node: Node | None) -> str:
    """A rendering on one line, without the labels and braces that only a parser needs."""
    if node is None:
        return ""
    text = re.sub(r"^[A-Z]+:\s+(- )?|^- |[{}]", "", render(_unlabelled(node)))
    text = _REFERENCE.sub(_reference, text)
    return " ".join(re.sub(r"([.:]?)\n\s*(- )?", _joint, text).split()).removesuffix(".")


def _reference(found: re.Match[str]) -> str:
    return f"that {found[1]}" if found[1] else "it"


def _joint(line_end: re.Match[str]) -> str:
    return ": " if line_end[1] == ":" else ", "


def _unlabelled(node: Node) -> Any:
    bare = map_children(node, _unlabelled)
    return bare.but(label=None) if "label" in node.DEFAULTS and not isinstance(node, Ref) else bare
