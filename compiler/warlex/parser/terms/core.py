"""The outermost scope: the terms of the core rules, and the function words of English.

No other rule can declare these again. Add a term here only if the core rules define it. A new word in the
grammar needs no entry.
"""

from collections.abc import Iterable, Iterator

from warlex.model.ir.verbs import every_form
from warlex.parser.terms.term import Phrase, Sort, Term
from warlex.parser.words import word_texts
from warlex.text.inflect import with_s

_FUNCTION_WORDS = {
    "determiners": """a an the this that these those each every any all some both either neither no none
        another other same such own more most less least fewer many several half full first second third
        fourth fifth next last one two three four five six seven eight nine ten once twice""",
    "pronouns": "you your yours it its itself they them their there which whichever who whose what ’s",
    "prepositions": """about above across after against among as at away back before below between by down
        during excluding following for from in including inside into of off on onto out outside over per
        plus through to towards under until up upon with within without""",
    "conjunctions": """and or nor but if unless when whenever where while whilst because so than though
        although provided whether how""",
    "auxiliaries": """be is are was were been being become becomes became do does did done doing have has
        had having can cannot could may must should will would""",
    "adverbs": """not non never always also only just even still already again then now yet instead
        otherwise however furthermore additionally currently immediately together wholly""",
}

_TERMS: dict[Sort | None, str] = {
    "state": """active, attached, Battle-shocked, Below Half-strength, Below Starting Strength, closed,
        destroyed, eligible, embarked, enemy, engaged, equipped, friendly, fully visible, hidden, open,
        secured, successful, unengaged, unmodified, unsuccessful, visible, wounded""",
    "resource": "Command point, CP, Victory point, VP",
    "verb": """add, Advance, allocate, attack, charge, choose, Consolidate, control, declare, deploy,
        destroy, disembark, embark, end, fail, Fall Back, fight, gain, heal, hit, ignore, improve, include,
        inflict, join, lead, lose, make, modify, move, muster, pass, Pile In, place, re-roll, regain,
        Remain Stationary, remove, resolve, return, roll, score, select, set up, shoot, spend, start,
        subtract, suffer, take, target, use, worsen, wound""",
    "range": "detection range, Engagement Range, Unit Coherency",
    "area": """Area Terrain, battlefield, battlefield edge, deployment zone, Entry Zone, Hatchway,
        No Man’s Land, objective, objective marker, Reinforcements, Reserves, Strategic Reserves,
        terrain feature, Wall""",
    None: """
        ability, Action, army, Army Faction, army rule, base, battle, battle round, bearer, Bodyguard,
        datasheet, Detachment, Detachment rule, dice, effect, Enhancement, Faction keyword, keyword, model,
        opponent, player, point, Restriction, Stratagem, transport capacity, turn, unit, Warlord, weapon,

        Incursion, Strike Force, Onslaught, Muster Armies, Declare Battle Formations, Deploy Armies,
        Resolve Pre-battle Rules, Command phase, Movement phase, Shooting phase, Charge phase, Fight phase,
        Battle-shock step, Reinforcements step, Overwatch, snap shooting,

        Normal move, Consolidation move, Surge move, Ingress move, Emergency Disembarkation,

        Armour Penetration, AP, Ballistic Skill, BS, characteristic, Damage, Leadership, Ld,
        Objective Control, OC, Level of Control, Range, Save, Sv, InSv, Starting Strength, Strength,
        Toughness, Weapon Skill, WS,

        Battle-shock test, Benefit of Cover, Cover, Critical Hit, Critical Wound, Desperate Escape test,
        Hazard roll, Hit roll, invulnerable save, mortal wound, Psychic Attack, saving throw, Wound roll,

        Aura, Deadly Demise, Deep Strike, Feel No Pain, Fights First, Firing Deck, Hover, Infiltrators,
        Leader, Lone Operative, Psyker level, Scouts, Stealth, Super-heavy Walker, Support,

        melee, ranged, close combat weapon, Anti, Assault, Blast, Cleave, Close-quarters,
        Devastating Wounds, Extra Attacks, Hazardous, Heavy, Ignores Cover, Indirect Fire, Lance,
        Lethal Hits, Melta, One Shot, Pistol, Precision, Psychic, Rapid Fire, Sustained Hits, Torrent,
        Twin-linked""",
}


def _spellings(term: Term) -> Iterator[Phrase]:
    """A verb in each of its forms, and any other term in both numbers."""
    words = term.words
    if term.sort == "verb":
        yield from ((form, *words[1:]) for form in every_form(words[0]))
    yield from (words, (*words[:-1], with_s(words[-1])))


CORE_TERMS = {
    spelling: term
    for sort, names in _TERMS.items()
    for term in (Term(word_texts(name.strip()), sort, None, "core_rules") for name in names.split(","))
    for spelling in _spellings(term)
}
FUNCTION_WORDS = frozenset(word for words in _FUNCTION_WORDS.values() for word in words.split())
_CORE_WORDS = FUNCTION_WORDS.union(*CORE_TERMS)


def is_core_word(word: str) -> bool:
    """True for a function word, a word of a core term, a number or a mark."""
    return word in _CORE_WORDS or not word[0].isalpha()


def in_core_words(words: Iterable[str]) -> bool:
    return all(map(is_core_word, words))
