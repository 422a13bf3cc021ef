"""Loads the extension, and keeps Ctrl-C working while the compiler runs."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

import smelt_toolkit

if _problem := smelt_toolkit.problem():
    raise ImportError(_problem)

from smelt_toolkit import _native as native

__all__ = ["Result", "interruptibly", "native"]

Result = TypeVar("Result")


def interruptibly(work: Callable[[], Result]) -> Result:
    """Clang cannot be stopped, so it gets a thread, which finishes even if the caller has left."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="smelt compiler", daemon=False).start()
    # A signal that another thread takes would not end a wait without a limit.
    while not outcome.done():
        wait([outcome], timeout=0.05)
    return outcome.result()
