"""The parts of a rule's text that are not compared, as one source lacks them or prints them elsewhere."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from warlex.diff.clauses import NEGATION, Piece, split_pieces
from warlex.diff.passages import find_edits, join_pieces
from warlex.diff.side import Side
from warlex.diff.words import letters, same_words, text_likeness, words
from warlex.model.records import RuleRecord
from warlex.text.normalise import fold

# Stratagems, enhancements and options repeat each other's lines without anything having moved.
MOVABLE_KINDS = ("ability", "detachment_rule", "army_rule", "composition", "loadout", "leader", "transport")
# What a detachment says about mustering an army, which the JSON does not print.
MUSTERING_TITLES = ("restrictions", "keywords")
_FEWEST_WORDS = 7
_BEARER = re.compile(r"\b(?:models?|units?) only\b")
_JOINING = "can be attached to"
_MOST_MODELS = re.compile(r"\d+ models maximum", re.IGNORECASE)
_CAPITALS = re.compile(r"\b[A-Z]{3,}\b")
_MUSTERING = re.compile(r"\b(?:can|cannot|must) include\b")


@dataclass
class Comparable:
    """The pieces of an old and a new text that can be compared, and why others cannot."""

    pieces: list[list[Piece]]
    left_out: tuple[list[Piece], list[Piece]] = field(default_factory=lambda: ([], []))
    reasons: list[str] = field(default_factory=list)

    def leave_out(self, side: int, pieces: Sequence[Piece], reason: str | None = None) -> None:
        self.pieces[side] = [piece for piece in self.pieces[side] if piece not in pieces]
        self.left_out[side].extend(pieces)
        if pieces and reason:
            self.reasons.append(reason)


def comparable_parts(
    rules: Sequence[RuleRecord], around: Sequence[Sequence[RuleRecord]], sides: Sequence[Side]
) -> Comparable:
    """Each sequence has an item for each side. `around` is all the rules of the rule's owner."""
    parts = Comparable([list(split_pieces(rule.wordings[0].text)) for rule in rules])
    formats = [side.rule_formats(rule) for side, rule in zip(sides, rules, strict=True)]
    others = [[each for each in around[side] if each is not rules[side]] for side in (0, 1)]
    incomplete = []
    for has, lacks in ((0, 1), (1, 0)):
        source, kind = sides[lacks].record.id, rules[has].kind
        if kind in MOVABLE_KINDS:
            parts.leave_out(has, list(_moved(rules[has], rules[lacks], others[has], others[lacks])))
        if formats[0].isdisjoint(formats[1]) and kind == "detachment_rule":
            closing = _closing_sections(parts.pieces[has], parts.pieces[lacks], "json" in formats[lacks])
            parts.leave_out(has, closing, f"{source} does not print its closing section")
            _leave_out_sections(parts, has, sides[lacks].record.id, "json" in formats[lacks], others[lacks])
        if "json" in formats[lacks] - formats[has] and kind == "enhancement":
            bearer = [piece for piece in parts.pieces[has][:1] if _BEARER.search(piece.text)]
            if not any(_BEARER.search(piece.text) for piece in parts.pieces[lacks]):
                parts.leave_out(has, bearer, f"the text in {source} does not say who can take it")
            if not any(_JOINING in piece.text for piece in parts.pieces[lacks]):
                for edit in find_edits(parts.pieces[has], parts.pieces[lacks]):
                    if _JOINING in join_pieces(edit.old):
                        parts.leave_out(
                            has, edit.old, f"{source} does not say which units it lets a model join"
                        )
                        parts.leave_out(lacks, edit.new)
        if formats[0].isdisjoint(formats[1]):
            _leave_out_table(parts, has, source)
        if "json" in formats[lacks] - formats[has] and kind == "composition":
            most = [[piece for piece in side if _MOST_MODELS.fullmatch(piece.text)] for side in parts.pieces]
            if not most[lacks]:
                parts.leave_out(has, most[has], f"{source} does not print its greatest size")
        if formats[0].isdisjoint(formats[1]) and kind == "loadout" and _leaves_models_bare(parts, has):
            parts.leave_out(has, parts.pieces[has], f"{source} does not say what the other models carry")
            parts.leave_out(lacks, parts.pieces[lacks])
        if rules[lacks].id in sides[lacks].incomplete_rules:
            _leave_out_missing(parts, has, lacks, rules[has].id in sides[has].incomplete_rules)
            incomplete.append(source)
    if incomplete:
        parts.reasons.append(f"part of it is a picture, or missing, in {' and '.join(sorted(incomplete))}")
    return parts


def host_of(rule: RuleRecord, candidates: Sequence[RuleRecord]) -> RuleRecord | None:
    """The rule of the other snapshot that has this one's text as a part of its own."""
    text = rule.wordings[0].text
    for host in (each for each in candidates if each.kind in MOVABLE_KINDS and rule.kind in MOVABLE_KINDS):
        if len(text.split()) >= _FEWEST_WORDS and letters(text) in letters(host.wordings[0].text):
            return host
        if _section_for(rule, host):
            return host
    return None


def _section_for(rule: RuleRecord, host: RuleRecord) -> list[Piece]:
    """The section of `host` that has the rule's name, and says the same in nearly the same words."""
    name = fold(rule.name or "")
    pieces = split_pieces(host.wordings[0].text)
    section = [piece for piece in pieces if piece.sections and name in map(fold, piece.sections)]
    if not section:
        return []
    texts = rule.wordings[0].text, join_pieces([piece for piece in section if not piece.is_title])
    figures = [
        ([word for word in words(text) if not word.isalpha()], NEGATION.findall(text)) for text in texts
    ]
    return section if figures[0] == figures[1] and text_likeness(*texts) >= 0.7 else []


def _moved(
    rule: RuleRecord, twin: RuleRecord, here: Sequence[RuleRecord], there: Sequence[RuleRecord]
) -> Iterator[Piece]:
    """The pieces that the other snapshot has in another rule of the same owner, with their titles."""
    text, pieces = rule.wordings[0].text, split_pieces(rule.wordings[0].text)
    elsewhere = "\n".join(letters(each.wordings[0].text) for each in there if each.kind in MOVABLE_KINDS)
    repeated = "\n".join(
        letters(each.wordings[0].text) for each in (*here, twin) if each.kind in MOVABLE_KINDS
    )
    for line in re.finditer(".+", text):
        inside = [piece for piece in pieces if line.start() <= piece.span[0] < line.end()]
        key = letters(line[0])
        if len(line[0].split()) >= _FEWEST_WORDS and key in elsewhere and key not in repeated:
            before = pieces[: pieces.index(inside[0])][-1:]
            yield from (*(piece for piece in before if piece.is_title), *inside)
    names = {fold(each.name or "") for each in here}
    for other in there:
        if other.name and fold(other.name) not in names and not _section_for(other, twin):
            yield from _section_for(other, rule)


def _closing_sections(pieces: Sequence[Piece], others: Sequence[Piece], is_json: bool) -> list[Piece]:
    """What follows a title, if the other text is all that comes before it, or never prints such a section."""
    titles = {fold(title) for piece in others for title in piece.sections}
    rest = "\n".join(piece.text for piece in others)
    for at, piece in enumerate(pieces):
        if at and piece.is_title and fold(piece.text) not in titles:
            is_mustering = fold(piece.text) in MUSTERING_TITLES
            is_heading = is_mustering or piece.text.isupper()
            if is_heading and same_words("\n".join(each.text for each in pieces[:at]), rest):
                return list(pieces[at:])
    missing = set(MUSTERING_TITLES) - titles if is_json else set()
    if "keywords" in missing and _grants_the_same(pieces, rest):
        missing.remove("keywords")
    return [piece for piece in pieces if missing.intersection(map(fold, piece.sections))]


def _grants_the_same(pieces: Sequence[Piece], other: str) -> bool:
    """Whether the other text has the keywords of this one's section on them, without such a section."""
    inside: set[str] = set()
    outside: set[str] = set()
    for piece in (each for each in pieces if not each.is_title):
        (inside if "keywords" in map(fold, piece.sections) else outside).update(_CAPITALS.findall(piece.text))
    return not inside <= outside and inside <= set(_CAPITALS.findall(other))


def _leave_out_sections(
    parts: Comparable, has: int, source: str, is_json: bool, others: Sequence[RuleRecord]
) -> None:
    """A titled section that the other format lacks if it is about mustering, or has as enhancements."""
    enhancements = "\n".join(letters(each.wordings[0].text) for each in others if each.kind == "enhancement")
    for edit in find_edits(parts.pieces[has], parts.pieces[not has]):
        if edit.new or not edit.old[0].is_title:
            continue
        sentences = [piece for piece in edit.old if piece.text.endswith(".")]
        if is_json and _MUSTERING.search(join_pieces(edit.old)):
            parts.leave_out(has, edit.old, f"{source} does not print its section on mustering")
        elif 2 * sum(letters(piece.text) in enhancements for piece in sentences) > len(sentences):
            parts.leave_out(has, edit.old, f"{source} prints a part of it as enhancements")


def _leave_out_table(parts: Comparable, has: int, source: str) -> None:
    """A table whose sentences the other format all has as plain lines, among captions of its own."""
    rows, others = [piece for piece in parts.pieces[has] if piece.text[:1] == "|"], parts.pieces[not has]
    cells = [letters(cell) for row in rows for cell in row.text.split("|") if cell.strip().endswith(".")]
    plain = "".join(letters(piece.text) for piece in others if piece.text[:1] != "|")
    if not cells or not all(cell in plain for cell in cells):
        return
    own = {letters(piece.text) for piece in parts.pieces[has]}
    lines: list[Piece] = []
    captions: list[Piece] = []
    for piece in others:
        key = letters(piece.text)
        if key not in own and (not piece.text.endswith(".") or "..." in piece.text):
            captions.append(piece)
            continue
        if key not in own and any(key in cell for cell in cells):
            lines += [*captions, piece]
        captions = []
    parts.leave_out(has, rows, f"{source} has the sentences of its table under other captions")
    parts.leave_out(not has, lines)


def _leaves_models_bare(parts: Comparable, has: int) -> bool:
    """Whether one side gives every model what the other gives only to those that it names."""
    (whom, _, items), (named, _, others) = (
        join_pieces(parts.pieces[side]).partition(" equipped with") for side in (has, not has)
    )
    is_named = not re.search(r"\bmodels?\b", named)
    return whom == "Every model is" and is_named and letters(items) == letters(others)


def _leave_out_missing(parts: Comparable, has: int, lacks: int, both_lack: bool) -> None:
    """Beside an incomplete text, a table or a passage that it lacks may be its missing part.

    If both texts lack a part, a lone sentence that one of them has is not that part.
    """
    rows = [piece for piece in parts.pieces[has] if piece.text.startswith("|")]
    if not any(piece.text.startswith("|") for piece in parts.pieces[lacks]):
        parts.leave_out(has, rows)
    for edit in find_edits(parts.pieces[has], parts.pieces[lacks]):
        if not edit.new:
            if not (both_lack and len(edit.old) == 1 and edit.old[0].text.endswith(".")):
                parts.leave_out(has, edit.old)
        # A sentence that only points to the table, where the other side has the table itself.
        elif rows and not edit.old and len(edit.new) == 1 and edit.new[0].text.endswith("as shown below."):
            parts.leave_out(lacks, edit.new)
