"""Which stretches of two wordings can be compared by meaning, and how those differ."""

from collections.abc import Iterator
from dataclasses import dataclass

from warlex.diff.clauses import overlaps
from warlex.diff.options import shared_parts
from warlex.diff.passages import Edit
from warlex.diff.same_play import play_the_same
from warlex.diff.trees import Difference, rule_differences
from warlex.diff.words import letters
from warlex.model.base import Block
from warlex.model.compiled import Sentence
from warlex.model.ir import Node, RuleIR
from warlex.model.ir.base import Span
from warlex.model.records import Wording

_BLOCK_FIELDS: dict[Block, tuple[str, ...]] = {
    "when": ("when",),
    "trigger": ("when",),
    "target": ("targets", "targeting"),
    "effect": ("effects",),
    "restrictions": ("restrictions",),
}
# A sentence, by its side and its place.
_Sentences = set[tuple[int, Span]]


@dataclass(frozen=True)
class Setting:
    """What bears on the comparison of two wordings, apart from themselves."""

    same_format: bool
    # Whether the rule belongs to a unit that is always one model.
    is_single_model: bool = False
    # Whether both meanings are of one `meaning_version`. If not, unequal meanings prove nothing.
    same_compiler: bool = True
    is_equipment: bool = False


class Meanings:
    """Compares whole rules if it can, and else the blocks and options that compiled on both sides."""

    def __init__(self, old: Wording, new: Wording, setting: Setting) -> None:
        self.differences: list[Difference] = []
        self._wordings, self._setting = (old, new), setting
        self._is_whole = setting.same_compiler and bool(old.meaning and new.meaning)
        self._known: _Sentences = set()
        self._same: _Sentences = set()
        if not old.ir or not new.ir:
            return
        for block, meaning in old.block_meanings.items():
            if new.block_meanings.get(block) == meaning:
                self._same |= self._in_block(block)
        if not setting.same_compiler or (old.meaning and old.meaning == new.meaning):
            return
        has_same_unknowns = self._is_whole or _have_same_unknowns(old, new)
        if has_same_unknowns:
            self._known |= {
                (side, each.span) for side, each in self._sentences() if each.status == "compiled"
            }
            self.differences += self._between(_bare(old.ir), _bare(new.ir))
        else:
            self._compare_blocks(old.ir, new.ir)
        self._compare_options(only_for_sameness=has_same_unknowns or bool(old.block_meanings))
        for side, ir in enumerate((old.ir, new.ir)):
            for remark in ir.remarks:
                self._same |= self._within(side, remark.span)

    def is_known(self, edit: Edit) -> bool:
        """Whether all of an edit compiled, on both sides."""
        edited = self._edited(edit)
        return self._is_whole or (bool(edited) and edited <= self._known | self._same)

    def is_same(self, edit: Edit) -> bool:
        """Whether an edit lies in blocks or options whose meaning is the same, or in remarks."""
        edited = self._edited(edit)
        return bool(edited) and edited <= self._same

    def _compare_blocks(self, before: RuleIR, after: RuleIR) -> None:
        old, new = (wording.block_meanings for wording in self._wordings)
        blocks = [block for block, meaning in old.items() if new.get(block, meaning) != meaning]
        fields = {name for block in blocks for name in _BLOCK_FIELDS[block]}
        self.differences += self._between(only_fields(before, fields), only_fields(after, fields))
        for block in blocks:
            self._known |= self._in_block(block)

    def _compare_options(self, *, only_for_sameness: bool) -> None:
        for name, (old, new) in shared_parts(*self._wordings).items():
            if not old.is_whole or not new.is_whole:
                continue
            found = self._between(old.node, new.node, f"ir.options[{name}]")
            sentences = self._within(0, old.span) | self._within(1, new.span)
            if not found:
                self._same |= sentences
            elif not only_for_sameness:
                self._known |= sentences
                self.differences += found

    def _between(self, old: Node, new: Node, path: str = "ir") -> list[Difference]:
        same = play_the_same(old, new, is_single_model=self._setting.is_single_model)
        return [] if same else rule_differences(old, new, path)

    def _sentences(self) -> Iterator[tuple[int, Sentence]]:
        return ((side, each) for side, wording in enumerate(self._wordings) for each in wording.sentences)

    def _in_block(self, block: Block) -> _Sentences:
        return {(side, each.span) for side, each in self._sentences() if each.block == block}

    def _within(self, side: int, span: Span | None) -> _Sentences:
        """The sentences that are inside a span, but for a bullet and a full stop."""
        text = self._wordings[side].text
        return {
            (side, each.span)
            for each in self._wordings[side].sentences
            if span and each.span[0] < span[1] and span[0] < each.span[1]
            if not letters(text[each.span[0] : span[0]] + text[span[1] : each.span[1]])
        }

    def _edited(self, edit: Edit) -> _Sentences:
        pieces = edit.old, edit.new
        return {(side, each.span) for side, each in self._sentences() if overlaps(each.span, pieces[side])}


def only_fields(ir: RuleIR, fields: set[str]) -> RuleIR:
    return ir.but(**{name: blank for name, blank in ir.DEFAULTS.items() if name not in fields})


def _bare(ir: RuleIR) -> RuleIR:
    return ir.but(remarks=(), holes=(), unparsed=())


def _have_same_unknowns(old: Wording, new: Wording) -> bool:
    """Whether the same sentences did not compile, and the sources lack the same parts."""
    before, after = (
        [letters(each.text) for each in wording.sentences if each.status != "compiled"]
        for wording in (old, new)
    )
    has_text = bool(old.text and new.text)
    return has_text and before == after and bool(old.ir and new.ir and old.ir.holes == new.ir.holes)
