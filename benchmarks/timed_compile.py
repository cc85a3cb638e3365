"""Runs `warlex compile`, and ends by printing the processor time that went on compiling rules' text."""

import sys
import time
from typing import Any

from warlex.cli import main
from warlex.rules.precedents import Precedent, Precedents


def timed_compile(arguments: list[str]) -> None:
    compile_rule, seconds = Precedents.compile, 0.0

    def timed(*given: Any, **named: Any) -> Precedent:
        nonlocal seconds
        began = time.process_time()
        try:
            return compile_rule(*given, **named)
        finally:
            seconds += time.process_time() - began

    Precedents.compile = timed  # type: ignore[method-assign]
    try:
        main(["compile", *arguments])
    finally:
        print(seconds)


if __name__ == "__main__":
    timed_compile(sys.argv[1:])
