"""The command line. Each command is a module with a `command` function and its `EXAMPLES`.

Commands import what they need when they run, so that `--help` and queries stay quick.
"""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from warlex.cli import army, attack, compile, coverage, diff, fetch, parse, rank, search, show, stratagems
from warlex.cli.messages import complain
from warlex.text.diagnostics import UsageError, WarlexError, internal_error

# In the order of `--help`.
COMMANDS = {
    "compile": compile,
    "fetch": fetch,
    "diff": diff,
    "army": army,
    "show": show,
    "search": search,
    "stratagems": stratagems,
    "attack": attack,
    "rank": rank,
    "parse": parse,
    "coverage": coverage,
}


def make_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def warlex(
        version: Annotated[
            bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
        ] = False,
    ) -> None:
        """Compile Warhammer 40,000 rules into a typed, traceable corpus, and query it."""

    for name, module in COMMANDS.items():
        settings = getattr(module, "SETTINGS", None)
        app.command(name, epilog=module.EXAMPLES, context_settings=settings)(module.command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"warlex {version('warlex')}")
        raise typer.Exit


def main(arguments: list[str] | None = None) -> None:
    # Python would search all that a command has made for cycles, only to exit.
    atexit.register(gc.freeze)
    # The dice multiply only small matrices, for which more threads cost more than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        # Rule text has curly quotes, which not every terminal or pipe can encode.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        try:
            make_app()(arguments, prog_name="warlex")
        finally:
            _flush()
    except Exception as error:
        # Python's development mode is the maintainer's way to a traceback.
        if sys.flags.dev_mode:
            raise
        complain(_cause(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _flush() -> None:
    """Flush now, so that a full disk is reported even for a short result."""
    try:
        print(end="", flush=True)
    except OSError as error:
        # Or Python would try again as it exits, and complain in its own way.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error) if isinstance(error, WarlexError) else internal_error(error)
