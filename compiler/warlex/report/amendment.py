"""A file of one amendment for the user to start from."""

import json

from warlex.store import Rule
from warlex.text.normalise import without_controls


def starting_amendment(rule: Rule) -> str:
    """Its reason is empty, so that it is refused until someone has worked on it."""
    text = _long_string(rule.record.source_wording.text)
    return (
        "[[amendment]]\n"
        f"rule = {_string(rule.id)}\n"
        f"edition = {_string(rule.snapshot.edition)}\n"
        "# Say why the rule needs amending.\n"
        'reason = ""\n'
        "# The source's text. Leave this as it is.\n"
        f"expected = {text}\n"
        "# The whole rule as it should read. `warlex parse` tries a wording out.\n"
        f"text = {text}\n"
    )


def _string(text: str) -> str:
    return json.dumps(without_controls(text), ensure_ascii=False)


def _long_string(text: str) -> str:
    return _string(text) if "'''" in text else f"'''\n{without_controls(text)}\n'''"
