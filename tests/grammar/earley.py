"""Stock Lark Earley as an oracle for the GLR driver: the same grammar text, over the same token lattice.

Each parser's forest is reduced to its steps. A step is one production over one run of words, with the places
where its parts begin. Two forests with the same steps hold the same trees, however many those are.
"""

import re
from functools import cache

import lark
from lark.parsers.earley_forest import SymbolNode

from warlex.parser import glr
from warlex.parser.grammar import grammar_text, start_rules, terminal_spellings
from warlex.parser.tables import tables_for

# Lark's dynamic lexer reads characters, so the word at position n stands as this code point plus n.
_FIRST_WORD = 0x4E00


class Earley:
    def __init__(self, language):
        text = re.sub(r"^%declare (.*)", _with_patterns, grammar_text(language), flags=re.MULTILINE)
        self.lark = lark.Lark(text, start=start_rules(text), lexer="dynamic_complete", ambiguity="forest")
        self._spellings = terminal_spellings([t for t in self.lark.terminals if t.pattern.type == "str"])

    def symbols(self, rule):
        return tuple(self._spellings.get(symbol.name, symbol.name) for symbol in rule.expansion)

    def steps(self, start, lattice):
        """None if the sentence is rejected."""
        self.lark.parser.parser.term_matcher = self._matcher(lattice)
        try:
            root = self.lark.parse("".join(chr(_FIRST_WORD + at) for at in range(len(lattice))), start)
        except lark.UnexpectedInput:
            return None
        return _collect(root, self._derivations)

    def _matcher(self, lattice):
        def longest(terminal, text, index=0):
            name = self._spellings.get(terminal.name, terminal.name)
            tokens = lattice[ord(text[index]) - _FIRST_WORD]
            lengths = [t.end - t.start for t in tokens if t.terminal == name]
            length = max((n for n in lengths if index + n <= len(text)), default=0)
            return re.compile("." * length).match(text, index) if length else None

        return longest

    def _derivations(self, node):
        for packed in node.children:
            for parts in _parts(packed):
                starts = tuple(p.start if isinstance(p, SymbolNode) else p.token.start_pos for p in parts)
                step = (str(packed.rule.origin.name), self.symbols(packed.rule), starts, node.end)
                yield step, [part for part in parts if isinstance(part, SymbolNode)]


def _with_patterns(declaration):
    """The dynamic lexer wants a pattern for each terminal, though the matcher never consults it."""
    return "\n".join(f"{name}: /{name}/" for name in declaration[1].split())


def _parts(packed):
    """Lark's forest is binary: each node holds a production's last part, and a node for those before it."""
    if packed.left is None:
        return [(packed.right,)]
    return [(*earlier, packed.right) for left in packed.left.children for earlier in _parts(left)]


@cache
def earley_for(language):
    return Earley(language)


def glr_steps(language, start, lattice):
    """None if the sentence is rejected."""
    try:
        return _collect(glr.parse(tables_for(language), start, lattice), _glr_derivations)
    except glr.StuckError:
        return None


def _glr_derivations(forest):
    for (_, parts), production in forest.derivations.items():
        step = (production.rule, production.symbols, tuple(part.start for part in parts), forest.end)
        yield step, [part for part in parts if isinstance(part, glr.Forest)]


def _collect(root, derivations):
    steps, seen, waiting = set(), {id(root)}, [root]
    while waiting:
        for step, parts in derivations(waiting.pop()):
            steps.add(step)
            waiting += [part for part in parts if id(part) not in seen]
            seen.update(map(id, parts))
    return steps
