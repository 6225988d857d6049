"""Work is done in a process of its own, which can be stopped when it runs too long and replaced if it dies."""

import contextlib
import multiprocessing
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

from coincide.messages import Refusal

T = TypeVar("T")


def _work(pipe: Connection, warm: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then closes the worker
    warm()
    with contextlib.suppress(EOFError, OSError):
        pipe.send(None)  # ready
        while True:
            function, arguments = pipe.recv()
            pipe.send(function(*arguments))
            del arguments  # an idle process holds no ratings


class Worker:
    """One process that takes one job at a time. `warm` runs at its start, so that the first job is quick too."""

    def __init__(self, warm: Callable[[], object], seconds: float) -> None:
        self._warm, self.seconds, self._turn = warm, seconds, threading.Lock()
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_work, args=(far_end, self._warm), daemon=True)
        self._process.start()
        far_end.close()
        self._is_warm = False

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        """Wait for the function's value. It must not raise."""
        with self._turn:
            try:
                if not self._is_warm:  # a slow start does not count against the job's time
                    self._pipe.recv()
                    self._is_warm = True
                self._pipe.send((function, arguments))
                if self._pipe.poll(self.seconds):
                    return cast(T, self._pipe.recv())
                why = f"This was stopped after {self.seconds:g} seconds, which is the page's limit."
            except (EOFError, OSError):
                why = "The calculation stopped short, perhaps for lack of memory."
            self.close()
            self._start()
        raise Refusal(f"{why} Try again with fewer rows, groups or resamples, or use the command line.")

    def close(self) -> None:
        """End the process, whatever it is doing."""
        self._process.kill()
        self._process.join()
        self._pipe.close()
