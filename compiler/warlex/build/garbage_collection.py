"""Keeps Python's cycle collector from scanning, again and again, the millions of objects that last."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def few_collections() -> Iterator[None]:
    """For a whole compile."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
        gc.unfreeze()


@contextmanager
def no_collections() -> Iterator[None]:
    """The readers of pages leave cycles behind them. All else leaves next to none, and need no collector.

    What they make is frozen, so that no later collection of this compile looks at it.
    """
    was_enabled = gc.isenabled()
    gc.collect()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()
