"""The main thread's chores on macOS, which asks for the camera, and notices a new one, on no other thread."""

import queue
import sys
import threading
from collections.abc import Callable

_TURN = 0.2
_asked = threading.Event()
_calls: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()


def call_once(first_opening: Callable[[], None]) -> None:
    """Have the main thread open a camera, the first time in this process. Waits for that, but not for the user."""
    if _asked.is_set():
        return
    if threading.current_thread() is threading.main_thread():
        _ask(first_opening)
    else:
        _calls.put(first_opening)
        _asked.wait(5)


def _ask(first_opening: Callable[[], None]) -> None:
    try:
        if not _asked.is_set():
            first_opening()
    finally:
        _asked.set()


def attend_until(stop: threading.Event) -> None:
    """What the main thread does while other threads serve. Short turns also let Ctrl-C through on Windows."""
    while not stop.wait(_TURN):
        while not _calls.empty():
            _ask(_calls.get())
        if sys.platform == "darwin":
            from Foundation import NSDate, NSRunLoop

            NSRunLoop.mainRunLoop().runUntilDate_(NSDate.dateWithTimeIntervalSinceNow_(0.01))
