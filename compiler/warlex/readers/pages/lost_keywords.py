"""Puts back the faction keyword that some scrapes drop from sentences, where the hole shows."""

import re
from collections.abc import Sequence

from warlex.model.raw import RawRule
from warlex.readers.pages.page import Page
from warlex.readers.pages.prose import as_incomplete

_DETERMINER = r"\b(?:[Oo]ne|an?|[Tt]hat|friendly|two|three|more|other)"
# Each matches the words before a hole.
_HOLES = re.compile(
    rf"{_DETERMINER} (?=(?:or|and) [A-Z]{{2}})|\ban (?=(?:unit|model|datasheet)\b)"
    r"|[A-Z]{2} (?:or|and) (?=(?:unit|model)s? from\b)|^(?=(?:model|unit)s? (?:only|from|with)\b)"
    r"|Army Faction is(?=,)",
    re.MULTILINE,
)
# An article that does not fit the next keyword is a hole too, on a page that is known to have some.
_WRONG_ARTICLE = {
    True: re.compile(r"\ban (?=[B-DF-HJ-NP-TV-Z][A-Z]{2})"),
    False: re.compile(r"\ba (?=[AEIO][A-Z]{2})"),
}
_INDEX_WITH_HOLE = re.compile(r"\bThe (?:keyword is|and [A-Z].{0,80} keywords are) used in the following")
# What followed a lost keyword, up to the next link, is printed after the rest of its paragraph.
_DISPLACED_OPENING = re.compile(r"\A(.+)\n((?:model|unit) (?:only|with) ?.*[^.:\n])\Z")
_SCRAMBLED = re.compile(
    r"^[a-z,]|(?<![.]\w)(?<!etc)\. [a-z]{2}|Army Faction is [A-Z ]+ models"
    r"|^(?! *- ).* (?:an?|the|if|of|on|in|to|that|from|with|your|is|has|have|excluding)$",
    re.MULTILINE,
)
_REPAIRED_KINDS = ("stratagem", "enhancement", "detachment_rule", "army_rule")


def restore_keyword(page: Page, rules: Sequence[RawRule], keyword: str | None) -> list[RawRule]:
    """The page's rules with the holes filled, and with a warning on all of the faction's if it has any."""
    exposed = [rule for rule in rules if rule.faction and rule.kind in _REPAIRED_KINDS]
    if not (_INDEX_WITH_HOLE.search(page.text) or any(_HOLES.search(rule.text) for rule in exposed)):
        return list(rules)
    restored = []
    for rule in rules:
        if rule.faction and rule.kind in _REPAIRED_KINDS:
            rule = _warned(page, _repaired(page, rule, keyword), keyword)
        elif rule.kind == "ability":
            rule = _warned(page, rule, keyword)
        restored.append(rule)
    return restored


def _repaired(page: Page, rule: RawRule, keyword: str | None) -> RawRule:
    if keyword is None:
        return as_incomplete(page, rule, "a keyword is lost") if _HOLES.search(rule.text) else rule
    text = _DISPLACED_OPENING.sub(r"\2 \1", rule.text)
    text, holes = _HOLES.subn(lambda hole: _filled(hole[0], keyword), text)
    text, more = _WRONG_ARTICLE[keyword[0] in "AEIOU"].subn(lambda hole: _filled(hole[0], keyword), text)
    if holes + more:
        message = f"{rule.name or 'a rule'}: the lost keyword {keyword} was put back"
        repair = page.diagnostic(rule.place.first_line, "keyword_restored", message)
        rule = rule.model_copy(update={"text": text, "diagnostics": (*rule.diagnostics, repair)})
    if _SCRAMBLED.search(text):
        return as_incomplete(page, rule, "its words are out of order around a lost keyword")
    return rule


def _filled(before: str, keyword: str) -> str:
    return f"{before} {keyword}" if before.endswith("is") else f"{before}{keyword} "


def _warned(page: Page, rule: RawRule, keyword: str | None) -> RawRule:
    message = (
        f"{rule.name or 'a rule'}: this page has lost {keyword or 'a keyword'} from some sentences, "
        "so the rule may apply to fewer units than its text says"
    )
    doubt = page.diagnostic(rule.place.first_line, "keyword_loss_suspected", message)
    return rule.model_copy(update={"diagnostics": (*rule.diagnostics, doubt)})
