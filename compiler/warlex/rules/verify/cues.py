"""Checks that each cue word of a sentence is accounted for by a node that spans it.

A cue word, such as "not" or "wholly", turns a rule's meaning. The parser sees that no word is skipped, but a
later stage could still lose the field that holds one.
"""

from collections.abc import Iterator

from warlex.model.ir import Act, Either, Node
from warlex.model.refusal import Refusal, word_lost
from warlex.parser.words import word_texts
from warlex.rules.sentences import ParsedSentence
from warlex.rules.verify import equipment_cues, prose_cues
from warlex.rules.verify.tree import Tree

_CUES_BY_FIRST_WORD = {cue.split()[0]: cue for cue in prose_cues.ACCOUNTS_FOR}


def cue_words_are_kept(sentence: ParsedSentence, tree: Tree) -> Iterator[Refusal]:
    table = equipment_cues.ACCOUNTS_FOR if tree.ir.equipment else prose_cues.ACCOUNTS_FOR
    words = sentence.parsed.words
    for at, first in enumerate(words):
        if (cue := _CUES_BY_FIRST_WORD.get(first.text)) is None:
            continue
        found = words[at : at + len(cue.split())]
        if [word.text for word in found] != cue.split() or sentence.is_remark(first):
            continue
        span = sentence.span_of(first, found[-1])
        over = tree.over(span[0])
        if cue in table and any(table[cue](visit.node) for visit in over):
            continue
        not_both = [word.text for word in words[at : at + 2]] == ["not", "both"]
        if not_both and any(_offers_one_of_two(visit.node) for visit in over):
            continue
        names = (value for visit in over for value in visit.values() if isinstance(value, str))
        if not any(first.text in word_texts(name) for name in names):
            yield word_lost(cue, span)


def _offers_one_of_two(node: Node) -> bool:
    return isinstance(node, Act) and isinstance(node.action, Either) and len(node.action.actions) == 2
