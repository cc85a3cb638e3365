"""The command line. Each module here that has a `command` function is the command of that name.

Commands import what they need when they run, so that `--help` and queries stay quick.
"""

import io
import pkgutil
import sys
from importlib import import_module

import typer

from warlex.text.diagnostics import UsageError, WarlexError


def make_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def warlex() -> None:
        """Compile Warhammer 40,000 rules into a typed, traceable corpus, and query it."""

    for found in pkgutil.iter_modules(__path__):
        module = import_module(f"{__name__}.{found.name}")
        if hasattr(module, "command"):
            settings = getattr(module, "SETTINGS", None)
            app.command(found.name, epilog=module.EXAMPLES, context_settings=settings)(module.command)
    return app


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        # Rule text has curly quotes, which not every terminal or pipe can encode.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        make_app()(arguments, prog_name="warlex")
    except WarlexError as error:
        print(f"warlex: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
