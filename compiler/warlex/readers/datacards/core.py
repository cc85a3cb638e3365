"""The files that belong to no faction: the core rules, the glossary of abilities, and the FAQ."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from warlex.model.factions import FACTIONS, faction_name
from warlex.model.raw import RawRule
from warlex.readers.conventions import joined, make_rule
from warlex.readers.datacards.document import Document, Node, ShapeError
from warlex.readers.datacards.markdown import prose
from warlex.readers.markup import Prose
from warlex.text.normalise import fold

_NUMBERED = re.compile(r"(?:(?P<number>\d\d(?:\.\d\d)+)(?: ?[-–] ?| |$))?(?P<title>.*)")
# The parts of a type of move or of shooting, in the order of print.
_STEPS = (
    "maximumDistance",
    "setupDistance",
    "eligibleIf",
    "effect",
    "beforeMoving",
    "whileMoving",
    "afterMoving",
    "whileShooting",
    "afterShooting",
)
_NOT_STEPS = ("id", "name", "ruleReference")


def read_core_rules(document: Document) -> list[RawRule]:
    found = (document.entries(section["containers"], _container) for section in document.root["sections"])
    return [rule for section in found for rules in section for rule in rules]


def _container(node: Node) -> list[RawRule] | None:
    """A numbered rule, and the rules that are numbered under it."""
    name, number = node["title"].text, node["subTitle"].text
    boxes = [part for part in node["components"] if part["type"].text == "accordion"]
    body = _body(part for part in node["components"] if part not in boxes)
    words = joined([*_steps(node["behaviour"]), body])
    rules = [_box(part, name) for part in boxes]
    if words.text or words.examples or words.notes:
        rules.insert(
            0, make_rule("core_rule", name, words, node.place, number=number, external_id=node["id"].text)
        )
    if not rules:
        node.remark("missing_text", f"the file names the {node['type'].text} {name} without its text", "info")
    return rules or None


def _box(part: Node, parent: str | None) -> RawRule:
    heading = _NUMBERED.fullmatch(part["title"].text or "")
    assert heading
    words = prose(part["text"].english)
    return make_rule("core_rule", heading["title"] or parent, words, part.place, number=heading["number"])


def _body(parts: Iterable[Node]) -> Prose:
    """The rule's own paragraphs. A heading starts a diagram, and the text under it is an example."""
    paragraphs: list[Prose] = []
    diagrams: list[list[str]] = []
    for part in parts:
        words = prose(part["text"].english)
        if part["type"].text == "header":
            diagrams.append([])
        if diagrams:
            diagrams[-1] += [words.text, *words.examples, *words.notes]
        else:
            paragraphs.append(words)
    body = joined(paragraphs)
    return replace(body, examples=(*body.examples, *("\n".join(filter(None, lines)) for lines in diagrams)))


def _steps(behaviour: Node) -> Iterator[Prose]:
    for step in (*_STEPS, *sorted(behaviour.fields - {*_STEPS, *_NOT_STEPS})):
        if text := behaviour[step].english:
            label = re.sub("(?=[A-Z])", " ", step).upper().replace("SETUP", "SET-UP")
            # The label stands on a line of its own above a list.
            yield prose(f"{label}:\n{text}" if text.startswith("- ") else f"{label}: {text}")


def read_glossary(document: Document, known: Iterable[RawRule]) -> list[RawRule]:
    """The definitions that the `known` rules of the other files do not already give."""
    namesakes: dict[str, list[RawRule]] = {}
    for rule in known:
        namesakes.setdefault(fold(rule.name or ""), []).append(rule)

    def definition(node: Node) -> RawRule | None:
        words = prose(node["descriptionLoc"].english or node["description"].english)
        others = namesakes.get(fold(node.name), [])
        if same := next((rule for rule in others if fold(rule.text) == fold(words.text)), None):
            node.remark("duplicate_entry", f"{node.name} is defined alike in {same.place.path}", "info")
            return None
        number = next((rule.number for rule in others if rule.number), None)
        return make_rule("core_rule", node.name.rstrip("-"), words, node.place, number=number)

    return document.entries(document.root["keywords"], definition)


def read_faq(document: Document) -> list[RawRule]:
    return document.entries(document.root["faqs"], _question_or_erratum)


def _question_or_erratum(node: Node) -> RawRule:
    book = node["publication"]["name"].text
    faction = faction_name((book or "").rpartition(": ")[2])
    targets = sorted({target["name"].text or "" for target in node["targets"]} - {""})
    fields = {
        "faction": faction if faction in FACTIONS else None,
        "label": book,
        "about": ", ".join(targets) or None,
        "external_id": node["id"].text,
    }
    if node["errataText"].text:
        return make_rule(
            "erratum", node["errataHeader"].text, prose(node["errataText"].english), node.place, **fields
        )
    if not node["question"].text:
        raise ShapeError("it has neither a question nor an erratum")
    question, answer = prose(f"Q: {node['question'].english}"), node["answer"].english
    if not answer:
        node.remark("missing_text", f"the question at {node.pointer} has no answer")
    words = joined([question, prose(answer and f"A: {answer}")])
    return make_rule("faq", None, words, node.place, incomplete=not answer, **fields)
