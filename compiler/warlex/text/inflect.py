"""The English inflections that the grammar accepts and the renderer writes."""

# Base form: third person, past, past participle.
_IRREGULAR = {
    "be": ("is", "was", "been"),
    "become": ("becomes", "became", "become"),
    "choose": ("chooses", "chose", "chosen"),
    "do": ("does", "did", "done"),
    "fall": ("falls", "fell", "fallen"),
    "fight": ("fights", "fought", "fought"),
    "give": ("gives", "gave", "given"),
    "have": ("has", "had", "had"),
    "lead": ("leads", "led", "led"),
    "leave": ("leaves", "left", "left"),
    "lose": ("loses", "lost", "lost"),
    "make": ("makes", "made", "made"),
    "shoot": ("shoots", "shot", "shot"),
    "spend": ("spends", "spent", "spent"),
    "take": ("takes", "took", "taken"),
}
_DOUBLED = {"channel", "control", "equip", "hit", "set"}
_PAST = {form for forms in _IRREGULAR.values() for form in forms[1:]} - {"become"} | {"were"}


def with_s(word: str) -> str:
    """A noun's plural, or a verb's third person."""
    if word in _IRREGULAR:
        return _IRREGULAR[word][0]
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh", "hero")) else "s")


def past(verb: str) -> str:
    if verb in _IRREGULAR:
        return _IRREGULAR[verb][1]
    if verb in ("hit", "set"):
        return verb
    return verb[:-1] + "ied" if with_s(verb).endswith("ies") else _stem(verb) + "ed"


def participle(verb: str) -> str:
    return _IRREGULAR[verb][2] if verb in _IRREGULAR else past(verb)


def with_ing(verb: str) -> str:
    return "being" if verb == "be" else _stem(verb) + "ing"


def forms(word: str) -> set[str]:
    """Every form of a noun or verb."""
    found = {word, with_s(word), past(word), participle(word), with_ing(word)}
    return found | {"are", "were"} if word == "be" else found


def is_past(word: str) -> bool:
    return word in _PAST or word.endswith("ed")


def _stem(verb: str) -> str:
    return verb + verb[-1] if verb in _DOUBLED else verb.removesuffix("e")
