"""A page's lines in one spelling, however the text was saved, and the shapes that a line can have."""

import re
import textwrap
from dataclasses import dataclass, replace

from warlex.text.normalise import normalise, tidy

COST = re.compile(r"(\d{1,3}) ?CP")
LABEL = re.compile(r"(WHEN|TRIGGER|TARGETS?|EFFECT|RESTRICTIONS?) ?:")
# A name that opens an ability's text: "Dread Hymn (Aura): While…".
NAMED = re.compile(r"(?P<name>[^:.|]{1,90}|[^:|]{1,60}[!.?)]):(?: |$)")

_SMALL_WORD = re.compile(
    r"(?:a|against|all|an|and|are|as|at|be|but|by|da|de|down|for|from|if|in|into|is|it|its|no|not"
    r"|o’|of|off|on|or|our|out|over|than|that|the|their|them|through|to|under|until|unto|up|upon|when|with"
    r"|within|without|your)[,!?]?"
)
_PART_OF_SENTENCE = re.compile(
    r"^(?:Each time|While|If|At the|In your|In the|Once per|When|This|Until|You|Roll|Select) [a-z]|\d"
    r"|\b(?:units?|models?|phase|following|follows)\b"
)
_LONGEST_HEADING = 80
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_TABBED_CELLS = re.compile(r"\w *\t *\w+ *\t")
_NUMBERED_ITEM = re.compile(r"^( *)\d\. (?=.*[.:]$)")
_GLUED_ITEM = re.compile(r"(?<=[.:])(?:[-–]|(?<=\.) –) (?=[A-Z\[‘\d])")
_GLUED_SENTENCE = re.compile(
    r"(?:(?<=[.!?:])|(?<=[.!?][)’]))(?<!\b[A-Z]\.(?=[A-Z]\.))(?=[A-Z\[]|‘[A-Z])"
    r"|(?<=[^\d\s][.!?])(?=\d\d\.\d\d|\d\. [A-Z]|\d+(?:st|nd|rd|th) [A-Z]|(?:unit|model)s? )"
)
_GLUED_WORD = re.compile(r"(?<=[a-z,])(?<![A-Z]{2}[a-z])(?=[A-Z])")
_RUNS_INTO_NAME = re.compile(r"(?:^| )(?:[a-z]\S* |[a-z,]\S*$)")
_COST_AFTER_NAME = re.compile(r"([^a-z+]{3,80}?(?:\d\d\.\d\d ?|[A-Z!?] ?))(\dCP)")


@dataclass(frozen=True, slots=True)
class Line:
    """A line of the file, or one of the paragraphs that were glued together on it."""

    number: int
    text: str
    # The cells of a table row that hold something. None for a line that is no row.
    cells: tuple[str, ...] | None = None
    # Whether the line ends with a bar that it did not start with: what is left of a flattened table.
    flattened: bool = False

    @property
    def is_item(self) -> bool:
        return self.text.lstrip().startswith("- ")

    @property
    def item(self) -> str:
        """The text without its list marker."""
        return self.text.lstrip().removeprefix("- ")

    @property
    def is_heading(self) -> bool:
        text = self.text
        if self.cells is not None or self.flattened or self.is_item or text.endswith((".", ":", ",", ";")):
            return False
        return is_title(text) and not COST.search(text)

    @property
    def is_prose(self) -> bool:
        return self.cells is None and not self.is_heading


def is_title(text: str) -> bool:
    """Whether the words are capitalised as a name or a heading is."""
    if len(text) > _LONGEST_HEADING or text[:1].islower() or not any(map(str.isalpha, text)):
        return False
    words = re.sub(r"\([^()]*\)", "", text).split()
    return all(not word[0].islower() or _SMALL_WORD.fullmatch(word) for word in words)


def is_name(text: str) -> bool:
    """Whether the words before a colon can be an ability's name. Some have only one capital."""
    words = re.sub(r" ?\(.*\)", "", text)
    is_short = words[:1].isupper() and words.count(" ") < 4
    return is_title(words) or (is_short and not _PART_OF_SENTENCE.search(words))


def read_lines(text: str) -> list[Line]:
    """The lines that are not blank."""
    text = _COLOUR_CODE.sub("", text.replace("\u00a0", " "))
    if "|" not in text and _TABBED_CELLS.search(text):
        text = re.sub(r"(?m)^([-•■]|\d\.)\t", r"\1 ", text).replace("\t", "|")
    text = textwrap.dedent(text)
    return [line for number, raw in enumerate(text.split("\n"), 1) if (line := _read_line(number, raw)).text]


def _read_line(number: int, raw: str) -> Line:
    if "|" not in raw:
        return Line(number, normalise(_NUMBERED_ITEM.sub(r"\1- ", raw.rstrip())))
    cells = tuple(filter(None, (normalise(tidy(cell)) for cell in raw.split("|"))))
    if len(cells) == 1 and not tidy(raw).startswith("|"):
        return Line(number, cells[0], flattened=True)
    if all(re.fullmatch(":?-{3,}:?", cell) for cell in cells):
        cells = ()
    return Line(number, " ".join(["|", *(f"{cell} |" for cell in cells)]), cells)


def unglue(lines: list[Line]) -> list[Line]:
    """Split the paragraphs, list items and headings that the scrape ran together."""
    return [
        replace(line, text=text) if text != line.text else line
        for line in lines
        for text in ([line.text] if line.cells is not None else _paragraphs(line.text))
    ]


def _paragraphs(text: str) -> list[str]:
    if costed := _COST_AFTER_NAME.fullmatch(text):
        return [costed[1].strip(), costed[2]]
    if label := LABEL.match(text):
        text = f"{label[1]}: {text[label.end() :].lstrip()}".rstrip()
    text = _GLUED_SENTENCE.sub("\n", _GLUED_ITEM.sub("\n- ", text))
    return [part for paragraph in text.split("\n") for part in _without_stop(paragraph) if part]


def _without_stop(text: str) -> list[str]:
    """Split a paragraph that lacks its full stop from the heading or named ability that follows it."""
    for glue in _GLUED_WORD.finditer(text):
        head, rest = text[: glue.start()], text[glue.start() :]
        named = NAMED.match(rest[: 2 * _LONGEST_HEADING])
        opens = is_name(named["name"]) if named else Line(0, rest).is_heading and len(rest) > 3
        opens = opens or rest.startswith(("The ", "Before selecting "))
        if opens and _RUNS_INTO_NAME.search(head[-_LONGEST_HEADING:]):
            return [head, rest]
    return [text]
