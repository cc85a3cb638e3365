"""Lines for the terminal, in which nothing of a name or a rule is markup or an escape code."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console
from rich.text import Text

from warlex.text.normalise import one_line

Lines = Iterator[Text]


def print_lines(lines: Iterable[Text]) -> None:
    console = Console(soft_wrap=True)
    if console.is_terminal:
        console.print(*lines, sep="\n")
    else:
        # Rich takes seconds to lay out a long report, which here has no styles to show.
        console.file.write("\n".join(line.plain for line in lines) + "\n")
        console.file.flush()


def styled(text: str, style: str = "") -> Text:
    """The style is a span, so that it does not spread to what is appended."""
    return Text.assemble((one_line(text), style))


def warning_lines(warnings: Iterable[str]) -> Lines:
    return (styled(f"Warning: {warning}", "bold yellow") for warning in warnings)


def indented(lines: Iterable[Text]) -> Lines:
    return (Text("  ") + line for line in lines)


def section(title: str, lines: Iterable[Text] = ()) -> Lines:
    yield Text()
    yield styled(title, "bold cyan")
    yield from indented(lines)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The rows of a table, with each column as wide as its widest cell."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
