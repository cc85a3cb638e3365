"""What goes to standard error."""

import sys


def complain(*lines: str) -> None:
    """Messages quote names and paths, which must not break a line or steer the terminal."""
    from warlex.report.wording import one_line

    for line in lines:
        print(f"warlex: {one_line(line)}", file=sys.stderr)
