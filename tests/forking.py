"""Runs the `upcard` command in a real process of its own, forked from one that has its libraries imported already.

That spares over a second at each of the tests' hundreds of starts. Only on Linux is it safe to fork them.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from multiprocessing.connection import Connection

from benchmarks.running import UPCARD, Running

CAN_FORK = sys.platform == "linux"
if CAN_FORK:
    _context = multiprocessing.get_context("forkserver")
    _context.set_forkserver_preload(["pytest", __name__, "server.cli", "server.launch"])


def _main(arguments, folder, environment, out, err):
    from server.cli import main

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(out.fileno(), 1)
    os.dup2(err.fileno(), 2)
    sys.stdout, sys.stderr = os.fdopen(1, "w", closefd=False), os.fdopen(2, "w", 1, closefd=False)
    main(arguments, prog_name="upcard")


class _Forked:
    """What the tests use of Popen. `out` and `err` are file descriptors."""

    def __init__(self, arguments, out, err=2, cwd="."):
        with Connection(os.dup(out)) as out, Connection(os.dup(err)) as err:
            where = os.path.abspath(cwd)  # noqa: PTH100
            self._process = _context.Process(target=_main, args=(arguments, where, dict(os.environ), out, err))
            self._process.start()
        self.pid, self.kill, self.terminate = self._process.pid, self._process.kill, self._process.terminate

    def send_signal(self, number):
        os.kill(self.pid, number)

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("upcard", timeout)
        return self.poll()


class Served(Running):
    def _start(self, arguments):
        if not CAN_FORK:
            return super()._start(arguments)
        reading, writing = os.pipe()
        process = _Forked(arguments, writing)
        os.close(writing)
        process.stdout = os.fdopen(reading)
        return process


def upcard(*arguments, cwd=".", **options):
    """With any other option of subprocess.run, such as `env`, Python itself starts anew."""
    arguments = list(map(str, arguments))
    if options or not CAN_FORK:
        return subprocess.run([*UPCARD, *arguments], capture_output=True, text=True, timeout=300, cwd=cwd, **options)
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        process = _Forked(arguments, out.fileno(), err.fileno(), cwd)
        try:
            status = process.wait(300)
        finally:
            process.kill()
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(arguments, status, out.read(), err.read())
