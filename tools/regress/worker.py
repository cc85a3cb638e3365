"""Compiles rules with whichever warlex is first on the path, so compiling uses only the public API.

Usage: python worker.py GAME_FILE RESULTS_FILE < the positions of the rules, as JSON
"""

import gc
import json
import runpy
import sys
from dataclasses import fields
from functools import cache
from pathlib import Path

from warlex.model.ir import dump
from warlex.model.names import Names
from warlex.rules import parse_rule


def main() -> None:
    gc.disable()
    try:
        usage = runpy.run_path(str(Path(__file__).with_name("usage.py")))
        tracer = usage["Tracer"]()
        tracer.start()
    except (ImportError, AttributeError):
        # An older compiler, whose rules can still be compared.
        tracer = None
    # A compiler that cannot start would otherwise be listed as losing every rule.
    for kind in ("ability", "loadout"):
        parse_rule("This model is equipped with: oar.", kind)
    game = json.loads(Path(sys.argv[1]).read_bytes())

    @cache
    def names_at(position: int) -> Names:
        scope = game["scopes"][position]
        known = scope["names"].keys() & {field.name for field in fields(Names)}
        parent = None if scope["parent"] is None else names_at(scope["parent"])
        return Names(**{name: frozenset(scope["names"][name]) for name in known}, parent=parent)

    results = {}
    for position in json.load(sys.stdin):
        rule = game["rules"][position]
        try:
            parsed = parse_rule(
                rule["text"],
                rule["kind"],
                rule["name"],
                names_at(rule["scope"]),
                incomplete=rule["incomplete"],
            )
            compiled = parsed.status == "compiled"
            reasons = dict.fromkeys(part.reason for part in parsed.ir.unparsed) if parsed.ir else {}
            english = parsed.render() if compiled else "not compiled: " + "; ".join(reasons)
            ir = dump(parsed.ir, spans=False) if compiled else None
            used = (tracer.alternatives(parsed), usage["words_in"](ir)) if tracer else ([], [])
            results[position] = [parsed.meaning, english, ir, *used]
        except Exception as error:
            results[position] = [None, f"crashed: {error!r}", None, [], []]
    Path(sys.argv[2]).write_text(json.dumps(results), encoding="utf-8")


if __name__ == "__main__":
    main()
