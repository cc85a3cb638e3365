"""Notices the sentences that may affect a parameter although the grammar does not read them."""

from warlex.parser.words import word_texts

# For each rule, words with which a sentence that has a number in it is likely to state a parameter.
_TERMS = {
    "battle_shock": {"oc", "control"},
    "blast": {"every"},
    "cleave": {"every"},
    "coherency": {"horizontally", "vertically"},
    "cover": {"save", "saving", "bs", "ballistic", "hit"},
    "damaged": {"hit"},
    "deep_strike": {'"'},
    "engaged_shooting": {"hit"},
    "engaged_target": {"hit"},
    "engagement_range": {"horizontally", "vertically"},
    "hazardous": {"mortal", "fails", "failed"},
    "heavy": {"hit", '"'},
    "hidden": {"detection"},
    "hit_roll": {"unmodified", "modified"},
    "indirect_fire": {"hit"},
    "infiltrators": {'"'},
    "lance": {"wound"},
    "lone_operative": {'"'},
    "objective_range": {"horizontally", "vertically"},
    "overwatch": {"unmodified"},
    "plunging_fire": {'"', "improve"},
    "save_roll": {"unmodified", "improved"},
    "snap_shooting": {"unmodified", '"'},
    "stealth": {"hit", "bs", "save", "saving"},
    "wound_roll": {"unmodified", "modified"},
}
_EXCEPTIONS = (("however",), ("except",), ("exception",), ("not", "apply"), ("never", "applies"))


def may_affect_parameter(topic: str | None, sentence: str) -> bool:
    """Whether an unread sentence of a rule looks like a figure of that rule, or an exception to it."""
    if topic is None:
        return False
    words = word_texts(sentence.replace("\n", " "))
    if any(words[at : at + len(cue)] == cue for cue in _EXCEPTIONS for at in range(len(words))):
        return True
    return any(map(str.isdecimal, words)) and not _TERMS.get(topic, set()).isdisjoint(words)
