"""What `warlex parse` prints."""

from collections.abc import Iterator, Sequence

from pydantic import JsonValue

from warlex.model.ir import dump
from warlex.rules import ParsedRule
from warlex.rules.sentences import ParsedSentence

_MOST_EXPECTED = 40


def parse_json(rule: ParsedRule) -> JsonValue:
    steps = zip(rule.sentences, rule.steps, strict=True)
    return {
        "status": rule.status,
        "meaning": rule.meaning,
        "text": rule.text,
        "english": rule.render(),
        "ir": dump(rule.ir),
        "sentences": [
            {
                **s.model_dump(mode="json"),
                "code": step.refusal and step.refusal.code,
                "expected": [*step.parsed.expected],
            }
            for s, step in steps
        ],
    }


def parse_text(rule: ParsedRule, stages: Sequence[str] = ()) -> str:
    """`stages` are the lines of an explanation, which come first."""
    lines = [*stages[1:], *(["", "== result =="] if stages else [])]
    lines += [f"status: {rule.status}", *([f"meaning: {rule.meaning}"] if rule.meaning else [])]
    if rule.status in ("compiled", "partial"):
        lines += ["", rule.render(), "", *tree_lines(dump(rule.ir, spans=False), 0)]
    for step in rule.steps:
        if step.refusal:
            lines += ["", *_failure(step)]
    whole = (
        (part for part in rule.ir.unparsed if part.span and part.span[0] == part.span[1]) if rule.ir else ()
    )
    lines += [line for part in whole for line in ("", f"not compiled: {part.reason}")]
    lines += [f"note: {diagnostic.message}" for diagnostic in rule.diagnostics]
    return "\n".join(
        line if line.isprintable() else ascii(line)[1:-1] for line in "\n".join(lines).split("\n")
    )


def _failure(step: ParsedSentence) -> Iterator[str]:
    at = step.parsed.stopped_at
    for line in step.source.text.split("\n"):
        yield line
        if at is not None:
            if 0 <= at <= len(line):
                yield " " * at + "^"
            at -= len(line) + 1
    yield f"not compiled: {step.refusal.reason if step.refusal else ''}"
    if expected := step.parsed.expected:
        more = f" and {len(expected) - _MOST_EXPECTED} more" if len(expected) > _MOST_EXPECTED else ""
        yield f"expected: {', '.join(expected[:_MOST_EXPECTED])}{more}"


def tree_lines(node: JsonValue, depth: int, field: str = "") -> Iterator[str]:
    """The IR as an indented tree, each node on a line with its plain values."""
    if isinstance(node, list):
        for child in node:
            yield from tree_lines(child, depth, field)
    elif isinstance(node, dict):
        nested = {name: value for name, value in node.items() if _holds_nodes(value)}
        plain = " ".join(f"{name}={value}" for name, value in node.items() if name not in (*nested, "kind"))
        yield f"{'  ' * depth}{field}{node.get('kind', '')} {plain}".rstrip()
        for name, value in nested.items():
            yield from tree_lines(value, depth + 1, f"{name}: ")


def _holds_nodes(value: JsonValue) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(map(_holds_nodes, value)))
