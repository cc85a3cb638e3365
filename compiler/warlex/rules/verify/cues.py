"""Checks that each cue word of a sentence is accounted for by a node that spans it.

A cue word, such as "not" or "wholly", turns a rule's meaning. The parser sees that no word is skipped, but a
later stage could still lose the field that holds one.
"""

from collections.abc import Iterator

from warlex.model.refusal import Refusal, word_lost
from warlex.parser.words import word_texts
from warlex.rules.sentences import ParsedSentence
from warlex.rules.verify import equipment_cues, prose_cues
from warlex.rules.verify.tree import Tree

# The words of each cue, the longest first.
_CUES = sorted((cue.split() for cue in prose_cues.ACCOUNTS_FOR), key=len, reverse=True)
_FIRST_WORDS = frozenset(cue[0] for cue in _CUES)


def cue_words_are_kept(sentence: ParsedSentence, tree: Tree) -> Iterator[Refusal]:
    table = equipment_cues.ACCOUNTS_FOR if tree.ir.equipment else prose_cues.ACCOUNTS_FOR
    words = sentence.parsed.words
    for at, first in enumerate(words):
        if first.text not in _FIRST_WORDS or sentence.is_remark(first):
            continue
        found = next((cue for cue in _CUES if [word.text for word in words[at : at + len(cue)]] == cue), None)
        if found is None:
            continue
        cue, span = " ".join(found), sentence.span_of(first, words[at + len(found) - 1])
        over = tree.over(span[0])
        if cue in table and any(table[cue](visit.node) for visit in over):
            continue
        names = (value for visit in over for value in visit.values() if isinstance(value, str))
        if not any(first.text in word_texts(name) for name in names):
            yield word_lost(cue, span)
