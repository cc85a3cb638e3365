"""What goes to standard error."""

import sys

from warlex.text.normalise import one_line


def complain(*lines: str) -> None:
    """Messages quote names and paths, which must not break a line or steer the terminal."""
    for line in lines:
        print(f"warlex: {one_line(line)}", file=sys.stderr)
