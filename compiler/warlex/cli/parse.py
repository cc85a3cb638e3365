"""warlex parse: compile one rule's text."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from warlex.cli.options import DEFAULT_CORPUS, JsonOption, SnapshotOption

EXAMPLES = """Examples:

warlex parse "Each time this model makes an attack, add 1 to the Hit roll."

warlex parse --explain "Select one enemy unit. That unit suffers D3 mortal wounds."

warlex parse --kind stratagem - < stratagem.txt

warlex parse --corpus output --snapshot 10e "Friendly Ember Guard units have Stealth."
"""


def command(
    text: Annotated[str, typer.Argument(help="The rule, or - to read it from standard input.")],
    kind: Annotated[
        str, typer.Option(help="The rule's kind, such as stratagem or wargear_option.")
    ] = "ability",
    name: Annotated[str | None, typer.Option(help="The rule's name, which can carry a limit.")] = None,
    corpus: Annotated[Path | None, typer.Option(metavar="DIR", help="Take names from this corpus.")] = None,
    snapshot: SnapshotOption = None,
    as_json: JsonOption = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Also show what each stage of the compiler gives.")
    ] = False,
) -> None:
    """Show a rule's IR and its English rendering, or where parsing stopped."""
    from warlex.readers.files import InputFile
    from warlex.report.explain import Explanation
    from warlex.report.parse import parse_json, parse_text
    from warlex.rules import compile_rule
    from warlex.rules.stages import Observer
    from warlex.text.diagnostics import UsageError
    from warlex.text.memory import forget

    text = (
        InputFile("standard input", sys.stdin.buffer.read()).text
        if text == "-"
        else text.replace("\\n", "\n")
    )
    rule_kind: Any = kind
    if explain and as_json:
        raise UsageError("--explain prints text, so it cannot go with --json")
    context, explanation = _context(corpus, snapshot), Explanation()
    if explain:
        # A sentence that was parsed before has let its forest go.
        forget()
    rule = compile_rule(text, rule_kind, name, context, observer=explanation if explain else Observer())
    print(json.dumps(parse_json(rule), indent=2) if as_json else parse_text(rule, explanation.lines))


def _context(corpus: Path | None, snapshot: str | None) -> Any:
    if corpus is None and snapshot is None:
        return None
    from warlex.store import load_corpus

    loaded = load_corpus(corpus or DEFAULT_CORPUS)
    return loaded.snapshot(snapshot) if snapshot else loaded.snapshots[-1]
