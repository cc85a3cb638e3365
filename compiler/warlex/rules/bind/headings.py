"""Settles what a heading is: a mere title, the name of an option, or a condition.

Where that is in doubt, the sentences under it do not compile.
"""

from warlex.lower import syntax
from warlex.lower.syntax import walk
from warlex.model.refusal import Refusal
from warlex.parser.lexicon import Lexicon
from warlex.parser.terms.core import in_core_words
from warlex.rules.bind.entries import Entry, refuse
from warlex.rules.bind.options import speaks_of_its_owner

# With one of these, a heading says when its part applies, or that it is no part of the rule.
_TIMES = frozenset({"phase", "turn", "round", "step"})
_NOT_IN_A_TITLE = _TIMES | {
    *("if", "while", "when", "unless", "until", "during", "after", "before", "once", "only", "against"),
    *("unit", "units", "model", "models", "note", "example"),
}


def check_headings(
    sections: list[tuple[Entry, list[Entry]]], entries: list[Entry], lexicon: Lexicon, *, owned: bool
) -> None:
    """`sections` has each heading with the sentences under it."""
    named = [title for title, _ in sections if title.heading and title.heading.name]
    for title, body in sections:
        if title.refused:
            # The name of an option that failed with its choice has been taken out, and heads nothing.
            if title.nodes or not title.sentence.nodes:
                refuse(body, Refusal("follows_failure", "its heading did not compile"))
        elif title in named and not _titles_allies(title, body, lexicon):
            alone = (
                len(named) == 1 and not owned and all(map(_offers_nothing, entries[: entries.index(title)]))
            )
            if not (alone and _is_a_title(title, body, lexicon)):
                reason = "ambiguous: the heading may name an option or a condition"
                refuse([title, *body], Refusal("unclear_layout", reason))


def names_a_time(title: Entry) -> bool:
    return any(word.text in _TIMES for word in title.sentence.parsed.words)


def _titles_allies(title: Entry, body: list[Entry], lexicon: Lexicon) -> bool:
    """A part that opens by letting the army include some units is about them, whatever it is called."""
    includes = any(
        isinstance(node, syntax.Action) and node.verb == "include" for node in walk(body[0].nodes[:1])
    )
    capped = any(isinstance(node, syntax.PointsLimit) for entry in body for node in walk(entry.nodes))
    return includes and capped and _is_no_condition(title, lexicon, keyword=True)


def _is_a_title(title: Entry, body: list[Entry], lexicon: Lexicon) -> bool:
    nodes = tuple(node for entry in body for node in entry.nodes)
    says_whom = any(isinstance(node, syntax.Keyword) for node in walk(nodes)) and not speaks_of_its_owner(
        *nodes
    )
    return says_whom and _is_no_condition(title, lexicon, keyword=False)


def _is_no_condition(title: Entry, lexicon: Lexicon, *, keyword: bool) -> bool:
    """A phase, a battle size or a state is in the core rules’ words; a single word may be a keyword."""
    words, heading = title.sentence.parsed.words, title.heading
    if heading is None or heading.tags or any(word.text.isdecimal() for word in words):
        return False
    texts = [word.text for word in words if word.text != ":"]
    if in_core_words(texts) or _NOT_IN_A_TITLE & set(texts):
        return False
    return keyword or (len(texts) > 1 and not lexicon.is_keyword(words[: len(texts)]))


def _offers_nothing(entry: Entry) -> bool:
    """Whether the sentence leaves no choice or ability for a heading after it to name."""
    return not entry.refused and not any(
        isinstance(node, syntax.Choose | syntax.GrantRule)
        or (isinstance(node, syntax.Select) and _is_a_rule(node.selected))
        for node in walk(entry.nodes)
    )


def _is_a_rule(thing: syntax.Thing) -> bool:
    return isinstance(thing, syntax.Named) or syntax.noun_in(thing) in (
        "ability",
        "instance",
        "keyword",
        "rule",
    )
