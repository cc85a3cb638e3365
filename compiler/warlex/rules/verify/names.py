"""Checks that each keyword, weapon and other name that a sentence was read with is in the rule's IR.

It need not be in the sentence's own nodes: "that VEHICLE unit" is a reference to one that has the keyword.
"""

from collections.abc import Iterable, Iterator

from warlex.model.ir import Choose
from warlex.model.refusal import Refusal, word_lost
from warlex.parser.words import word_texts
from warlex.rules.sentences import ParsedSentence
from warlex.rules.verify.tree import Tree
from warlex.text.nouns import singular


def names_are_kept(sentence: ParsedSentence, tree: Tree) -> Iterator[Refusal]:
    for token in sentence.parsed.names_read:
        words = sentence.parsed.words[token.start : token.end]
        written = [word.text for word in words]
        if (
            " ".join(written) in tree.strings
            or sentence.is_remark(words[0])
            or _limits_the_options(sentence, tree)
        ):
            continue
        # A name can lose its article.
        held = {singular(word) for string in tree.strings for word in word_texts(string)} | {"the"}
        # The IR has the name as its table spells it, which can differ from the text.
        spellings = [written, *map(word_texts, _strings(token.value))]
        if not any(held.issuperset(map(singular, spelling)) for spelling in spellings):
            name = " ".join(word.written for word in words)
            yield word_lost(name, sentence.span_of(words[0], words[-1]))


def _strings(value: object) -> Iterable[str]:
    return [part for part in (value if isinstance(value, tuple) else (value,)) if isinstance(part, str)]


def _limits_the_options(sentence: ParsedSentence, tree: Tree) -> bool:
    """In "each Tide Hymn can only be selected once", the name stands for the options of a choice."""
    start, end = sentence.source.span
    limits = (choice.each for choice, _ in tree.each(Choose))
    return any(limit and limit.span and start <= limit.span[0] < end for limit in limits)
