"""The main thread's chores on macOS, which asks for the camera, and notices a new one, on no other thread."""

import queue
import sys
import threading
from collections.abc import Callable
from typing import Any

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


def attend_until(stop: threading.Event, on_reopen: Callable[[], None] | None = None) -> None:
    """What the main thread does while other threads serve. Short turns also let Ctrl-C through on Windows.

    A second double click on a macOS app starts no process, but calls `on_reopen` in the running one.
    """
    chores = _macos_chores(on_reopen) if sys.platform == "darwin" else lambda: None
    while not stop.wait(_TURN):
        while not _calls.empty():
            _ask(_calls.get())
        chores()


def _macos_chores(on_reopen: Callable[[], None] | None) -> Callable[[], None]:
    from AppKit import NSApplication, NSEventMaskAny
    from Foundation import NSDate, NSDefaultRunLoopMode, NSObject, NSRunLoop

    def soon() -> Any:
        return NSDate.dateWithTimeIntervalSinceNow_(0.01)

    if not on_reopen:  # Started from a terminal, an application would put Python in the Dock.
        return lambda: NSRunLoop.mainRunLoop().runUntilDate_(soon())

    reopen = on_reopen

    class Reopener(NSObject):  # type: ignore[misc]
        def applicationShouldHandleReopen_hasVisibleWindows_(self, application: Any, has_windows: bool) -> bool:
            reopen()
            return False

    application, reopener = NSApplication.sharedApplication(), Reopener.alloc().init()
    application.setDelegate_(reopener)
    application.finishLaunching()

    def take_events(keep_alive: Any = reopener) -> None:
        """An application holds its delegate only weakly."""
        next_event = application.nextEventMatchingMask_untilDate_inMode_dequeue_
        while event := next_event(NSEventMaskAny, soon(), NSDefaultRunLoopMode, True):
            application.sendEvent_(event)

    return take_events
