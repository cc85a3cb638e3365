"""What `warlex parse --explain` prints: each stage's output, and the named rules that fired."""

from collections.abc import Iterator, Sequence

from warlex.lower.language import Parse
from warlex.model.ir import Node, RuleIR, Scope, dump
from warlex.model.ir.base import Span, Tree
from warlex.parser.glr import Forest
from warlex.parser.lexicon import Lexicon
from warlex.report.parse import tree_lines
from warlex.rules.bind.rule import BoundRule
from warlex.rules.sentences import ParsedSentence
from warlex.rules.stages import Observer
from warlex.rules.verify import Verdict
from warlex.text.document import Document
from warlex.text.lists import ItemList, Line, lay_out

_LONGEST_QUOTE = 60
_DEEPEST_LIST = 8


class Explanation(Observer):
    """Collects the lines as the stages run."""

    wants_passes = True

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._text = ""

    def outlined(self, document: Document) -> None:
        self._text = document.text
        self._stage("outline", _document_lines(document))

    def declared(self, lexicon: Lexicon) -> None:
        terms = (
            f"{term.name}: {term.sort or 'term'}, declared by {term.declared_by}" for term in lexicon.terms
        )
        self._stage("declare", terms, "the text declares no terms")

    def parsed(self, parses: Sequence[Parse]) -> None:
        self._stage("parse", (line for n, parse in enumerate(parses, 1) for line in _parse_lines(n, parse)))

    def lowered(self, sentences: Sequence[ParsedSentence]) -> None:
        lines = []
        for number, sentence in enumerate(sentences, 1):
            lines.append(f"sentence {number}" + (f": {self._refusal(sentence)}" if sentence.refusal else ""))
            lines += _tree(sentence.nodes, 1)
        self._stage("lower", iter(lines))

    def bound(self, rule: BoundRule) -> None:
        notes = (f"{note.rule}: {self._quote(note.span)}{_outcome(note.outcome)}" for note in rule.notes)
        self._stage("bind", iter([*notes, *_tree((rule.ir,), 0)]))

    def normalised(self, ir: RuleIR, passes: Sequence[str]) -> None:
        lines = [f"passes: {', '.join(passes)}", *_tree((ir,), 0)] if passes else []
        self._stage("normalise", iter(lines), "no pass changed anything")

    def verified(self, verdict: Verdict) -> None:
        faults = [*verdict.sentences.values(), *filter(None, [verdict.rule])]
        self._stage("verify", (f"{fault.code}: {fault.reason}" for fault in faults), "every check holds")

    def refused(self, sentence: ParsedSentence) -> None:
        self.lines += [
            "",
            f"Binding again without {self._quote(sentence.source.span)}, {self._refusal(sentence)}",
        ]

    def _stage(self, name: str, lines: Iterator[str], if_none: str = "nothing") -> None:
        self.lines += ["", f"== {name} ==", *(list(lines) or [if_none])]

    def _refusal(self, sentence: ParsedSentence) -> str:
        if sentence.refusal is None:
            return ""
        code, reason, span = sentence.refusal
        return f"refused ({code}){f' at {self._quote(span)}' if span else ''}: {reason}"

    def _quote(self, span: Span | None) -> str:
        words = self._text[slice(*span)].replace("\n", " ") if span else ""
        return f"‘{words if len(words) <= _LONGEST_QUOTE else words[:_LONGEST_QUOTE].rstrip() + '…'}’"


def _tree(nodes: Sequence[Tree], depth: int) -> Iterator[str]:
    return tree_lines(dump(tuple(nodes), spans=False), depth)


def _outcome(node: Node | None) -> str:
    if node is None:
        return ""
    return f" -> under {node.kind}" if isinstance(node, Scope) else f" -> {next(_tree([node], 0))}"


def _document_lines(document: Document) -> Iterator[str]:
    numbers = {sentence.start: number for number, sentence in enumerate(document.sentences, 1)}
    for section in document.sections:
        heading = section.heading
        yield f"section {section.block or ''}".rstrip()
        if heading:
            yield f"  heading {numbers[heading.start]}: {heading.text}"
        for paragraph in section.paragraphs:
            yield "  item" if paragraph[0].starts_item else "  paragraph"
            for sentence in paragraph:
                yield f"    sentence {numbers[sentence.start]}"
                yield from _part_lines(sentence.text, lay_out(sentence.text), 0)
    yield from (f"hole: {hole.missing}" for hole in document.holes)


def _part_lines(text: str, parts: Sequence[Line | ItemList], depth: int) -> Iterator[str]:
    indent = "      " + "    " * depth
    for part in parts:
        if isinstance(part, Line):
            yield f"{indent}{'table row: ' * part.is_a_row(text)}{text[part.start : part.end]}"
        else:
            yield f"{indent}list"
            for item in part.items if depth < _DEEPEST_LIST else ():
                yield f"{indent}  item"
                yield from _part_lines(text, item.parts, depth + 1)


def _parse_lines(number: int, parse: Parse) -> Iterator[str]:
    result = parse.result
    if parse.forest:
        phrases = _phrases(parse.forest)
        ways = sum(len(phrase.derivations) > 1 for phrase in phrases)
        outcome = f"a forest of {len(phrases)} phrases, {ways} of them with several derivations"
    else:
        outcome = result.refusal.reason if result.refusal else "parsed before"
    yield f"sentence {number}, from {parse.start}: {outcome}"
    for name in result.names:
        written = " ".join(word.written for word in result.words[name.start : name.end])
        yield f"  {name.terminal}: {written}"


def _phrases(forest: Forest) -> set[Forest]:
    found, waiting = {forest}, [forest]
    while waiting:
        for _, children in waiting.pop().derivations:
            new = {child for child in children if isinstance(child, Forest)} - found
            found |= new
            waiting += new
    return found
