"""Worker processes that share out a list of work.

They are plain subprocesses, since `multiprocessing` runs the caller's script again wherever it spawns.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import TypeVar

from warlex.text.diagnostics import WarlexError

Item = TypeVar("Item")
Result = TypeVar("Result")

_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from warlex.workers import serve; serve()"
)
# Most of what a worker makes lasts, so the cycle collector can look less often.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class WorkerStopped(WarlexError):
    """A worker process ended before it gave its result."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class _Worker:
    def __init__(self) -> None:
        # In a session of its own, Ctrl-C reaches only the parent, which then stops it.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._function: bytes | None = None
        self._send(sys.path)

    def call(self, function: bytes, item: object) -> object:
        """The pickled function can be large, so it is sent only when it changes."""
        assert self._process.stdout
        try:
            self._send((None if function is self._function else function, item))
            self._function = function
            result, error = pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise WorkerStopped(
                "a worker process stopped, perhaps for want of memory; try --jobs 1"
            ) from None
        if error:
            raise error
        return result

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        with suppress(OSError), self._process:
            pass

    def _send(self, message: object) -> None:
        assert self._process.stdin
        pickle.dump(message, self._process.stdin, pickle.HIGHEST_PROTOCOL)
        self._process.stdin.flush()


class Workers:
    """Up to `jobs` processes, which start when they are first needed and last until `stop`."""

    def __init__(self, jobs: int = 1) -> None:
        self.jobs = jobs
        self._started: list[_Worker] = []
        self._threads: ThreadPoolExecutor | None = None

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], *, share: bool
    ) -> Iterator[Result]:
        """The results in order. Without `share`, the work is too small to repay a process, and is done here.

        Take all of them before the next call.
        """
        items = list(items)
        count = min(self.jobs, len(items)) if share else 1
        if count < 2:
            return map(function, items)
        self._started += [_Worker() for _ in range(count - len(self._started))]
        idle: SimpleQueue[_Worker] = SimpleQueue()
        for worker in self._started:
            idle.put(worker)
        pickled = pickle.dumps(function, pickle.HIGHEST_PROTOCOL)

        def call(item: Item) -> Result:
            worker = idle.get()
            try:
                return worker.call(pickled, item)  # type: ignore[return-value]
            finally:
                idle.put(worker)

        self._threads = self._threads or ThreadPoolExecutor(self.jobs)
        return self._threads.map(call, items)

    def stop(self) -> None:
        for worker in self._started:
            worker.stop()
        if self._threads:
            self._threads.shutdown(cancel_futures=True)
        for worker in self._started:
            worker.close()
        self._started, self._threads = [], None


def serve() -> None:
    """A worker's whole life. If its parent is killed, it ends on finding its input closed."""
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    while True:
        pickled, item = pickle.load(requests)
        try:
            if pickled:
                function = pickle.loads(pickled)
            reply = pickle.dumps((function(item), None), pickle.HIGHEST_PROTOCOL)
        except Exception as error:
            reply = pickle.dumps((None, error))
        replies.write(reply)
        replies.flush()
