"""Runs `warlex compile`, and ends by printing the processor time that went on compiling rules' text."""

import sys
import time
from typing import Any

from warlex.cli import main
from warlex.rules.cache import CachedRule, RuleCache


def timed_compile(arguments: list[str]) -> None:
    compile_rule, seconds = RuleCache.compile, 0.0

    def timed(*given: Any, **named: Any) -> CachedRule:
        nonlocal seconds
        began = time.process_time()
        try:
            return compile_rule(*given, **named)
        finally:
            seconds += time.process_time() - began

    RuleCache.compile = timed  # type: ignore[method-assign]
    try:
        main(["compile", *arguments])
    finally:
        print(seconds)


if __name__ == "__main__":
    timed_compile(sys.argv[1:])
