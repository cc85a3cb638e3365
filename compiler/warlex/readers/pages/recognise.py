"""What a text file is: a rules page of one edition or the other, or something that users bring by mistake."""

import re

from warlex.model.base import Edition

_RULES_PAGE = re.compile(
    r"^[| \t]{0,20}(?:(?:RANGED|MELEE) WEAPONS\W{1,9}RANGE|UNIT COMPOSITION[ \t]*$"
    r"|KEYWORDS(?::| \W ALL)|WHEN ?:)"
    r"|^\d\d\.\d\d [A-Z]|[A-Za-z\]] ?\d\d\.\d\d[ \t]*$",
    re.MULTILINE,
)
_ONLY_THESE_EDITIONS = re.compile(r"WEAPONS \| RANGE \| A \| [BW]S \||^WHEN:", re.MULTILINE)
_OTHER_GAMES = {
    "an Age of Sigmar page": r"[Ww]arscrolls?\b|\bAtk\W{1,5}Hit\W{1,5}Wnd\b",
    "a Kill Team page": r"\bAPL\b|\b(?:Firefight|Strategy) [Pp]loys?\b",
    "a Horus Heresy page": r"\bLegiones Astartes \(|\bUnit Type\b",
    "a page of 9th edition or earlier": r"(?i:\bM\W{1,5}WS\W{1,5}BS\b|\bRANGE\W{1,5}TYPE\W{1,5}S\W{1,5}AP\b)"
    r"|\bUse this Stratagem (?:in|when|at|before)\b",
}
_ERROR_PAGE = re.compile(
    r"(?i)\b(?:40[134]|429|50[0234])\b.{0,20}(?:error|forbidden|not found|unavailable|gateway|too many)"
    r"|error.{0,9}\b[45]\d\d\b|page not found|access denied|just a moment|checking your browser"
    r"|enable javascript and cookies|verify you are (?:a )?human"
)
_LONGEST_ERROR_PAGE = 5000
_MARKUP_OR_DATA = re.compile(r"\s*(?:<|\{|\[\s*[{\"\[])")
# 11th edition pages still carry some 10th edition rules, so its evidence is tried first.
_EVIDENCE: dict[Edition, re.Pattern[str]] = {
    "11e": re.compile(
        r"\bYOUR .{0,30}COSTS?\b|^(?:\| )?KEYWORDS.*;|^(?:\| )?CORE ABILITIES\b|^Core Stratagem$"
        r"|11th edition\]|^\d\d\.\d\d(?:\.\d\d)? [A-Z]|[A-Za-z\]] ?\d\d\.\d\d$",
        re.MULTILINE,
    ),
    "10e": re.compile(
        r"^(?:\| )?KEYWORDS.*,|^Core\s\W\s(?:Battle|Epic|Strategic|Wargear)|\] in their profile are known as",
        re.MULTILINE,
    ),
}


def is_page_text(text: str) -> bool:
    """Whether the text is a rules page, or a page that `refusal` can name."""
    if _MARKUP_OR_DATA.match(text):
        return False
    text = text.replace("\u00a0", " ")
    return bool(_RULES_PAGE.search(text)) or _mistake(text) is not None


def refusal(text: str) -> str | None:
    """Why the text cannot be read, if it cannot."""
    if _ONLY_THESE_EDITIONS.search(text) or (_RULES_PAGE.search(text) and _mistake(text) is None):
        return None
    return _mistake(text) or "it is not a rules page: it has no datasheet, stratagem or numbered rule"


def edition_of(text: str) -> Edition | None:
    return next((edition for edition, evidence in _EVIDENCE.items() if evidence.search(text)), None)


def _mistake(text: str) -> str | None:
    for game, evidence in _OTHER_GAMES.items():
        if re.search(evidence, text):
            return f"it is {game}; only Warhammer 40,000 10th and 11th edition are read"
    if len(text) < _LONGEST_ERROR_PAGE and (error := _ERROR_PAGE.search(text)):
        return f"it is an error page ({error[0]!r}), not a rules page; save the page again"
    return None
