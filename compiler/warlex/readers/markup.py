"""HTML to normal rule text, so that the same words give the same text in every format."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import cast

from lxml import etree

from warlex.text.losses import Loss
from warlex.text.memory import remembered
from warlex.text.normalise import normalise

Element = etree._Element


@dataclass(frozen=True)
class Prose:
    """A rule's words, apart from what is printed with them."""

    text: str
    flavour: str | None = None
    examples: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # The name plate with which a core ability opens, and the section number on it.
    title: str | None = None
    number: str | None = None
    # The pictures that stand among the rule's words, and so may hold a part of the rule.
    losses: tuple[Loss, ...] = ()


class Role(Enum):
    """What an element does to the text inside it."""

    INLINE = auto()
    KEYWORD = auto()
    VARIANT = auto()
    BOLD = auto()
    ITALIC = auto()
    WORD = auto()
    BLOCK = auto()
    BREAK = auto()
    LIST = auto()
    ITEM = auto()
    ICON = auto()
    HIDDEN = auto()
    HEADING = auto()
    TITLE = auto()
    FLAVOUR = auto()
    EXAMPLE = auto()
    NOTE = auto()
    # Left whole for the caller, which reads it as something else.
    APART = auto()


@dataclass(slots=True, eq=False)
class Line:
    """A paragraph, list item or table row, with the block that holds it and its lines in the source."""

    text: str
    role: Role
    element: Element
    first: int
    last: int
    italic: bool = False
    # The words in bold with which it opens.
    lead: str = ""
    # Whether a picture stands in the line or right after it.
    has_picture: bool = False


_TAGS = {
    tag: role
    for role, tags in {
        Role.KEYWORD: "k ky",
        Role.BOLD: "b strong",
        Role.ITALIC: "i em",
        Role.BLOCK: "p div table tr td th caption blockquote section dl dt dd hr center",
        Role.BREAK: "br",
        Role.LIST: "ul ol",
        Role.ITEM: "li",
        Role.ICON: "img",
        Role.HIDDEN: "head script style noscript select button svg iframe ins template",
        Role.HEADING: "h1 h2 h3 h4 h5 h6",
    }.items()
    for tag in tags.split()
}
_CLASSES = {
    role: re.compile(rf"(?<!\S)(?:{names})(?!\S)")
    for role, names in {
        Role.HIDDEN: r"noprint|tooltip_templates|tooltipster-base|btnFaqErrataToggle|redDiamondText\d?",
        Role.FLAVOUR: r"ShowFluff|legend\d*|str\d+Legend|terrLegend",
        Role.EXAMPLE: r"redExample|h_img11",
        # A stat box beside a rule only pictures what the rule says.
        Role.NOTE: r"blackComment|CornerSeeAlso|dsCharWrap|faqErrata(?:Spoiler|Strat|Columns)",
        Role.TITLE: r"abName",
        Role.HEADING: r"hi?_custom|impact18",
        Role.VARIANT: r"snFl",
        Role.KEYWORD: r"kwb2?|kwbw",
        Role.ICON: r"cru(?:D[1-6]|Plus|OR)w?",
        Role.WORD: r"h_number\w*|EnhUpgrade|dpPts|cruD6wrap|cruWE(?:wrap|right)|cruWarpCharge(?:Name|TS\w*)"
        r"|whiteDiamond(?:Wrap|Span|Text)|redDiamondSpan|dsChar(?:Name|Value|Frame\w*)",
    }.items()
}
_ASIDE_ROLES = (Role.EXAMPLE, Role.NOTE)
_LINE_ROLES = (Role.HEADING, Role.TITLE, Role.FLAVOUR, *_ASIDE_ROLES)
_ICON = re.compile(r"(?:\bcruD|/d)([1-6])(?:w?\b(?!-))|\bcru(Plus|OR)")
_LOGO = re.compile(r"logo|/expansions/|/subfactions/", re.IGNORECASE)
_LABELS = r"(?:WHEN|TRIGGER|TARGETS?|EFFECT|RESTRICTIONS?):"
_LABEL = re.compile(rf"(?={_LABELS})(?:(?<=[.)\]’\"])|(?<=[a-z.)\]’\"] ))")
_BLOCK = re.compile(rf"({_LABELS}) ?")
_OTHER_START = re.compile(r" *- |\||[A-Z][A-Z ]+:|\+\dCP")
_ASIDE = re.compile(r"(?:^|(?<=[.:] )|(?<=\.))\*? ?(?:(Designer’s [Nn]otes?)|Examples?(?: \d)?) ?: ?")
# The newest codexes drop the label from a note on tokens, and keep only its italics.
_REMINDER = re.compile(r"Place .* tokens? next to ")
_DIE_OR_MORE = re.compile(r"(?<=\b[1-6]) \+(?!\S)")
_NUMBER = re.compile(r" (\d\d(?:\.\d\d)+)$")
_normal = remembered(1 << 14)(normalise)


@remembered(1 << 14)
def markup_text(html: str) -> Prose:
    """The prose of an HTML fragment. As in a browser, a line break in the source is only a space."""
    if "<" not in html and "&" not in html and ":" not in html:
        return Prose(normalise(" ".join(html.split())))
    parser = html_parser()
    root = etree.fromstring(f"<body>{html}".encode(errors="replace"), parser)
    if parser.error_log.filter_from_fatals():
        # Nested too deeply for the parser, which would lose the rest.
        return markup_text(re.sub("<[^>]*>|<", " ", html))
    return element_text(root)


def html_parser() -> etree.HTMLParser:
    return etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)


def element_text(element: Element) -> Prose:
    """The prose inside an element that is already parsed."""
    return prose_of(lines_of(element))


def lines_of(element: Element, apart: Callable[[Element], bool] | None = None) -> list[Line]:
    """The lines inside an element. A block for which `apart` holds gives one empty line of that role."""
    writer = _Writer(element, apart)
    writer.contents(element)
    writer.end_line()
    return writer.lines


def source_lines(element: Element) -> tuple[int, int]:
    """The first and last line of an element in the file that it was parsed from."""
    last, breaks = element, 0
    while len(last):
        last = last[-1]
        breaks += (last.tail or "").count("\n")
    return _line(element), _line(last) + (last.text or "").count("\n") + breaks


def _line(element: Element) -> int:
    return cast("int | None", element.sourceline) or 1


def prose_of(lines: Iterable[Line]) -> Prose:
    """Sort lines into rule text and what stands beside it."""
    parts: dict[Role, list[str]] = {role: [] for role in (Role.BLOCK, *_LINE_ROLES)}
    text = parts[Role.BLOCK]
    aside: list[str] | None = None
    losses: list[Loss] = []
    for line in lines:
        if line.role is Role.APART or not (words := _normal(line.text)):
            continue
        if line.role is Role.FLAVOUR or (line.role is Role.TITLE and not text and not parts[Role.TITLE]):
            parts[line.role].append(words)
        elif ("Example" in words or "Designer" in words) and (found := _ASIDE.search(words)):
            if before := words[: found.start()].rstrip():
                (parts[line.role] if line.role in _ASIDE_ROLES else text).append(before)
            if found[0].startswith("*") and text:
                # The mark that pointed to the note goes with it.
                text[-1] = text[-1].removesuffix("*")
            aside = parts[Role.NOTE if found[1] else Role.EXAMPLE]
            aside.append(words[found.end() :])
        elif aside is not None and (line.italic or not aside[-1] or aside is parts[line.role]):
            aside[-1] = f"{aside[-1]}\n{words}".lstrip("\n")
        elif line.italic and text and _REMINDER.match(words):
            aside = parts[Role.NOTE]
            aside.append(words)
        elif line.role in _ASIDE_ROLES:
            aside = parts[line.role]
            aside.append(words)
        else:
            aside = None
            text.extend(map(str.rstrip, _LABEL.split(words)))
            if line.has_picture:
                losses.append(Loss(len(text), "picture"))
    title = "".join(parts[Role.TITLE])
    number = _NUMBER.search(title)
    return Prose(
        text="\n".join(_one_block_a_line(text)),
        flavour="\n".join(parts[Role.FLAVOUR]) or None,
        examples=tuple(filter(None, parts[Role.EXAMPLE])),
        notes=tuple(filter(None, parts[Role.NOTE])),
        title=_NUMBER.sub("", title) or None,
        number=number[1] if number else None,
        losses=tuple(losses),
    )


def _one_block_a_line(lines: Sequence[str]) -> Sequence[str]:
    """Join the paragraphs of each block of a stratagem. Lists and tables keep their own lines."""
    if not lines or not _BLOCK.match(lines[0]):
        return lines
    joined: list[str] = []
    for line in lines:
        if label := _BLOCK.match(line):
            joined.append(f"{label[1]} {line[label.end() :]}".rstrip())
        elif _BLOCK.match(joined[-1]) and not _OTHER_START.match(line):
            joined[-1] += " " + line
        else:
            joined.append(line)
    return joined


@remembered(1 << 12)
def _role(tag: object, classes: str | None) -> Role:
    if not isinstance(tag, str):
        return Role.HIDDEN
    by_tag = _TAGS.get(tag, Role.INLINE)
    if classes is None or by_tag is Role.HIDDEN:
        return by_tag
    return next((role for role, names in _CLASSES.items() if names.search(classes)), by_tag)


class _Writer:
    """Walks elements in order and cuts their text into lines."""

    def __init__(self, element: Element, apart: Callable[[Element], bool] | None) -> None:
        self.lines: list[Line] = []
        self._apart = apart
        self._block = element
        self._role = Role.BLOCK
        self._words: list[str] = []
        self._marker = self._lead = ""
        self._depth = self._keyword = self._italic = 0
        self._upright = self._has_picture = False
        self._at = _line(element)
        self._first = self._last = 0

    def contents(self, element: Element) -> None:
        if text := element.text:
            self._write(text)
        for child in element:
            _handler(child.tag, child.get("class"))(self, child)
            if text := child.tail:
                self._write(text)

    def end_line(self) -> None:
        if self._first:
            text = self._marker + " ".join("".join(self._words).split())
            self.lines.append(
                Line(text, self._role, self._block, self._first, self._last, not self._upright, self._lead)
            )
            self._marker = self._lead = ""
            self._first, self._upright = 0, False
        if self._has_picture:
            self.lines[-1].has_picture = True
            self._has_picture = False
        self._words.clear()

    def _write(self, text: str) -> None:
        self._words.append(text.upper() if self._keyword else text)
        start = self._at
        self._at += text.count("\n")
        if not text.isspace():
            self._first, self._last = self._first or start, self._at
            if not self._upright and not self._italic:
                self._upright = any(map(str.isalnum, text))

    def keyword(self, element: Element) -> None:
        self._keyword += 1
        self.contents(element)
        self._keyword -= 1

    def variant(self, element: Element) -> None:
        """The site writes some keywords once for each army filter. The first is for no filter."""
        before = element.getprevious()
        if before is None or before.tail or _role(before.tag, before.get("class")) is not Role.VARIANT:
            self.contents(element)

    def bold(self, element: Element) -> None:
        opens = not self._first
        self.contents(element)
        if opens:
            self._lead = " ".join("".join(self._words).split())

    def italic(self, element: Element) -> None:
        self._italic += 1
        self.contents(element)
        self._italic -= 1

    def word(self, element: Element) -> None:
        self._words.append(" ")
        self.contents(element)
        self._words.append(" ")

    def line_break(self, element: Element) -> None:
        if self._marker:
            self._words.append(" ")
        else:
            self.end_line()

    def hidden(self, element: Element) -> None:
        self._at = source_lines(element)[1]

    def icon(self, element: Element) -> None:
        found = _ICON.search(_address(element) if element.tag == "img" else element.get("class", ""))
        if found and found[2] == "Plus":
            self._words[:] = ["".join(self._words).rstrip(), "+ "]
        elif found:
            self._write(f" {found[1] or 'or'} ")
        elif self._first or self.lines:
            # A picture above the first word is an emblem.
            self._has_picture |= _is_picture(element)
        self.contents(element)

    def block(self, element: Element, role: Role) -> None:
        self.end_line()
        if self._apart and self._apart(element):
            first, self._at = source_lines(element)
            self.lines.append(Line("", Role.APART, element, first, self._at))
            return
        outer = self._block, self._role, self._depth
        self._block, self._at = element, _line(element)
        if role is not Role.BLOCK:
            self._enter(role)
        elif _is_caption(element):
            self._enter(Role.EXAMPLE)
        if element.tag != "tr" or not self._row(element):
            self.contents(element)
        self.end_line()
        self._block, self._role, self._depth = outer
        if element.tag == "li":
            self._marker = ""

    def _enter(self, role: Role) -> None:
        if role is Role.LIST:
            self._depth += 1
        elif role is Role.ITEM:
            self._marker = "  " * max(self._depth - 1, 0) + "- "
        elif self._role is Role.BLOCK:
            self._role = role

    def _row(self, row: Element) -> bool:
        """Write a row of data. False if the table only lays out the page."""
        cells = list(row.iterchildren("td", "th"))
        if len(cells) < 2 or next(row.iterdescendants("table", "h1", "h2", "h3"), None) is not None:
            return False
        contents = [lines_of(cell) for cell in cells]
        if sum(map(bool, contents)) < 2:
            return False
        self.lines += [line for cell in contents for line in cell if line.role is Role.FLAVOUR]
        texts = [" ".join(line.text for line in cell if line.role is not Role.FLAVOUR) for cell in contents]
        self._write(_DIE_OR_MORE.sub("+", f"| {' | '.join(texts)} |"))
        self._has_picture |= any(map(_is_picture, row.iter("img")))
        self._last = self._at = source_lines(row)[1]
        return True


_INLINE_HANDLERS = {
    Role.INLINE: _Writer.contents,
    Role.KEYWORD: _Writer.keyword,
    Role.VARIANT: _Writer.variant,
    Role.BOLD: _Writer.bold,
    Role.ITALIC: _Writer.italic,
    Role.WORD: _Writer.word,
    Role.ICON: _Writer.icon,
    Role.BREAK: _Writer.line_break,
    Role.HIDDEN: _Writer.hidden,
}


@remembered(1 << 12)
def _handler(tag: object, classes: str | None) -> Callable[[_Writer, Element], None]:
    role = _role(tag, classes)
    return _INLINE_HANDLERS.get(role) or partial(_Writer.block, role=role)


def _is_picture(element: Element) -> bool:
    """Whether an element is an image other than a logo or the face of a die, which is read as its number."""
    address = _address(element)
    return (
        element.tag == "img"
        and not _ICON.search(address)
        and not _LOGO.search(address + element.get("class", ""))
    )


def _address(image: Element) -> str:
    """A page that is saved as one file has each image's data in place of its name."""
    source = image.get("src", "")
    return "" if source.startswith("data:") else source


def _is_caption(element: Element) -> bool:
    if "frameDark" not in element.get("class", "") or (before := element.getprevious()) is None:
        return False
    return "img-opa" in before.get("class", "") and not (before.tail or "").strip()
