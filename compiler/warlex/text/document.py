"""A rule's text as a tree: sections of paragraphs of sentences, with lists and tables, and holes."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from warlex.text.lists import ALTERNATIVE
from warlex.text.sentences import Block, SentenceSpan, split_sentences


class Hole(NamedTuple):
    """A place where the text shows that something is missing. `after` is the sentence before it, if any."""

    reason: str
    after: SentenceSpan | None = None


@dataclass
class Section:
    """What stands under one heading, or one label of a stratagem. The first section may have neither."""

    block: Block | None
    heading: SentenceSpan | None = None
    paragraphs: list[list[SentenceSpan]] = field(default_factory=list)

    @property
    def body(self) -> list[SentenceSpan]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph]


@dataclass
class Document:
    text: str
    sections: list[Section]
    holes: list[Hole]

    @property
    def sentences(self) -> list[SentenceSpan]:
        """Headings too, in the order of the text."""
        return [s for section in self.sections for s in (section.heading, *section.body) if s]


def prose_document(text: str, *, stratagem: bool, incomplete: bool) -> Document:
    """A stratagem has labels and no headings. `incomplete` says that the source has lost part of the text."""
    sentences = split_sentences(text, labelled=stratagem, outlined=not stratagem)
    return document_of(text, _with_alternatives_joined(text, sentences), incomplete=incomplete)


def document_of(text: str, sentences: Iterable[SentenceSpan], *, incomplete: bool) -> Document:
    sections: list[Section] = []
    for sentence in sentences:
        if sentence.is_heading:
            if sections and not sections[-1].paragraphs and _is_headed(sections[-1], sentence.text):
                # Some sources print a heading twice.
                sections.pop()
            sections.append(Section(sentence.block, sentence))
            continue
        if not sections or sections[-1].block != sentence.block:
            sections.append(Section(sentence.block))
        paragraphs = sections[-1].paragraphs
        if sentence.starts_paragraph or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(sentence)
    holes = [
        Hole("nothing follows the heading", s.heading)
        for s in sections
        if _is_left_empty(s, text, s is sections[-1])
    ]
    if sections and (last := sections[-1].body[-1:]) and last[0].text.endswith(":"):
        holes.append(Hole("nothing follows the colon, so a list or table is missing", last[0]))
    if incomplete:
        holes.append(Hole("the source has lost part of the text"))
    return Document(text, sections, holes)


def _is_headed(section: Section, words: str) -> bool:
    return section.heading is not None and section.heading.text == words


def _is_left_empty(section: Section, text: str, is_last: bool) -> bool:
    """A heading needs no sentences of its own if the text has named it as that of a group of headings."""
    if section.paragraphs or section.heading is None:
        return False
    name = section.heading.text.casefold()
    before = text[: section.heading.start].casefold()
    announced = f"{name} section" in before or (name.endswith(" abilities") and name[: -len("ies")] in before)
    return is_last or not announced


def _with_alternatives_joined(text: str, sentences: list[SentenceSpan]) -> list[SentenceSpan]:
    """Where a rule's whole effect is paragraphs or items parted by "Or:", they are one list."""
    effect = [sentence for sentence in sentences if sentence.block in (None, "effect")]
    # A surcharge has a line of its own, before the option that costs it.
    lines = [
        sentence for sentence in effect if sentence.starts_paragraph and not sentence.text.startswith("+")
    ]
    if len(lines) > 2 and lines[1].starts_item and not lines[0].starts_item:
        # The first line says who can have the enhancement.
        lines = lines[1:] if lines[0].text.endswith((" only.", ").")) else []
    if len(lines) < 2 or not all(ALTERNATIVE.match(text, line.start) for line in lines[1:]):
        return sentences
    start, end = lines[0].start - len("- ") * lines[0].starts_item, effect[-1].span[1]
    choice = replace(
        lines[0], text=text[start:end], start=start, form="alternatives", starts_item=False, indent=-1
    )
    return [*(s for s in sentences if s.start < start), choice, *(s for s in sentences if s.start >= end)]
