"""A rule's text as a tree: sections of paragraphs of sentences, with lists and tables, and holes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from warlex.text.lists import ALTERNATIVE, BULLET
from warlex.text.losses import Loss, Losses
from warlex.text.sentences import Block, SentenceSpan, split_sentences


class Hole(NamedTuple):
    """A place where the text shows that something is missing. `after` is the sentence before it, if any."""

    missing: Literal["picture", "text", "section", "words"]
    after: SentenceSpan | None = None
    # The heading that it comes under, or the section that is missing.
    name: str | None = None
    # Whether the sentence before it is cut short by it.
    cuts: bool = False


@dataclass
class Section:
    """What stands under one heading, or one label of a stratagem. The first section may have neither."""

    block: Block | None
    heading: SentenceSpan | None = None
    paragraphs: list[list[SentenceSpan]] = field(default_factory=list)

    @property
    def name(self) -> str | None:
        return self.heading.text.removesuffix(":").lower() if self.heading else None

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


def prose_document(text: str, *, stratagem: bool, incomplete: Losses) -> Document:
    """A stratagem has labels and no headings. `incomplete` says that the source has lost part of the text."""
    losses = () if isinstance(incomplete, bool) or stratagem else incomplete
    # What follows a hole is not what the colon before it leads in to.
    cuts = sorted({end for end in _offsets(text, losses) if _ends_a_lead_in(text, end)})
    sentences = [
        replace(sentence, start=start + sentence.start)
        for start, end in pairwise((0, *cuts, len(text)))
        for sentence in split_sentences(text[start:end], labelled=stratagem, outlined=not stratagem)
    ]
    return document_of(text, _with_alternatives_joined(text, sentences), incomplete=incomplete)


def _ends_a_lead_in(text: str, end: int) -> bool:
    """A hole between two items does not end their list."""
    between_items = BULLET.match(text, text.rfind("\n", 0, end) + 1) and BULLET.match(text, end + 1)
    return text[end - 1 : end] == ":" and not between_items


def document_of(text: str, sentences: Iterable[SentenceSpan], *, incomplete: Losses) -> Document:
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
    holes = list(_shown_by_the_text(text, sections))
    if incomplete is True:
        holes.append(Hole("words"))
    elif not isinstance(incomplete, bool):
        lost = dict.fromkeys(_lost(text, sections, incomplete))
        holes = [*lost, *(hole for hole in holes if all(hole.after != other.after for other in lost))]
    return Document(text, sections, holes)


def _is_headed(section: Section, words: str) -> bool:
    return section.heading is not None and section.heading.text == words


def _shown_by_the_text(text: str, sections: list[Section]) -> Iterator[Hole]:
    for section in sections:
        if _is_left_empty(section, text, section is sections[-1]):
            yield Hole("text", section.heading, section.name, cuts=True)
    if sections and (last := sections[-1].body[-1:]) and last[0].text.endswith(":"):
        yield Hole("text", last[0], sections[-1].name, cuts=True)


def _lost(text: str, sections: list[Section], losses: Sequence[Loss]) -> Iterator[Hole]:
    placed = [(s, section) for section in sections for s in (section.heading, *section.body) if s]
    for (_, missing, name), offset in zip(losses, _offsets(text, losses), strict=True):
        before = [(s, section) for s, section in placed if s.start < offset]
        if not before:
            yield Hole(missing, name=name)
            continue
        sentence, section = before[-1]
        cuts = not section.paragraphs if sentence.is_heading else sentence.text.endswith(":")
        yield Hole(missing, sentence, name or section.name, cuts)


def _offsets(text: str, losses: Sequence[Loss]) -> list[int]:
    """Where the line before each loss ends."""
    ends = [0, *(end - 1 for end in accumulate(len(line) + 1 for line in text.split("\n")))]
    return [ends[min(line, len(ends) - 1)] for line, _, _ in losses]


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
