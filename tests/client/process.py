"""One engine process: line input and output with deadlines, and a transcript."""

from __future__ import annotations

import contextlib
import os
import re
import select
import signal
import subprocess
import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from .failures import Crash, Timeout, check

DEFAULT_TIMEOUT = 5.0
"""Seconds allowed for an answer that should take next to no time."""

WATCH_SECONDS = 0.2
"""Seconds spent watching for output that must not come."""

_KEPT_LINES = 10_000
_TRANSCRIPT_LINES = 14
# The places of these fields in /proc/PID/stat, counted from the one after the program's name.
_STAT_PROCESS_GROUP = 2
_STAT_USER_TICKS = 11
_STAT_SYSTEM_TICKS = 12


class Process:
    """A running engine. Its stderr joins its stdout by default, as under xboard."""

    def __init__(
        self,
        command: Sequence[str],
        stdin: int = subprocess.PIPE,
        stderr: int = subprocess.STDOUT,
        folder: str | None = None,
    ) -> None:
        self.lines: deque[str] = deque(maxlen=_KEPT_LINES)
        self.transcript: deque[str] = deque(maxlen=_TRANSCRIPT_LINES)
        self._pending = b""
        self._ended = False
        self._started = self._last_read = time.monotonic()
        self._child = subprocess.Popen(
            command, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr, cwd=folder, bufsize=0, process_group=0
        )

    def note(self, text: str) -> None:
        self.transcript.append(f"{time.monotonic() - self._started:6.2f} {text}")

    def send(self, *lines: str) -> None:
        assert self._child.stdin is not None
        for line in lines:
            self.note(f"> {line}")
        try:
            self._child.stdin.write("".join(f"{line}\n" for line in lines).encode())
        except BrokenPipeError:
            raise Crash("the engine has gone: its input is closed") from None

    def read(self, deadline: float) -> str | None:
        """Return the next line, or None at the deadline or at the end of the output."""
        assert self._child.stdout is not None
        while b"\n" not in self._pending:
            # Read once more after the deadline, since the scheduler may have delayed the client and not the engine.
            if self._ended or self._last_read > deadline:
                return None
            if not select.select([self._child.stdout], [], [], max(deadline - time.monotonic(), 0))[0]:
                return None
            chunk = os.read(self._child.stdout.fileno(), 65536)
            self._last_read = time.monotonic()
            self._pending += chunk
            self._ended = not chunk
        raw, self._pending = self._pending.split(b"\n", 1)
        line = raw.decode(errors="replace").rstrip("\r")
        self.lines.append(line)
        self.note(f"< {line}")
        return line

    def next_line(self, deadline: float, wanted: str) -> str:
        """Return the next line; fail, naming what was wanted, if there is none in time."""
        line = self.read(deadline)
        if line is None and self._ended:
            raise Crash(f"the engine ended while waiting for {wanted}")
        if line is None:
            raise Timeout(f"timed out while waiting for {wanted}")
        return line

    def until(self, pattern: str, wanted: str, timeout: float = DEFAULT_TIMEOUT) -> list[str]:
        """Return all lines up to and including the first that starts with the pattern."""
        deadline = time.monotonic() + timeout
        lines = [self.next_line(deadline, wanted)]
        while not re.match(pattern, lines[-1]):
            lines.append(self.next_line(deadline, wanted))
        return lines

    def watch(self, seconds: float = WATCH_SECONDS) -> list[str]:
        """Return whatever is printed during the given time; the engine must outlive it."""
        lines = self._drain(time.monotonic() + seconds)
        check(not self._ended, "the engine ended unexpectedly")
        return lines

    def finish(self, timeout: float = DEFAULT_TIMEOUT) -> list[str]:
        """Return the rest of the output; the engine must exit in time with status 0."""
        deadline = time.monotonic() + timeout
        lines = self._drain(deadline)
        status = self.exit_status(deadline - time.monotonic())
        check(status == 0, f"exit status {status}, expected 0")
        return lines

    def exit_status(self, timeout: float) -> int:
        try:
            return self._child.wait(max(timeout, 0.01))
        except subprocess.TimeoutExpired:
            raise Timeout("the engine did not exit in time") from None

    def cpu_seconds(self) -> float:
        """Return the processor time used by the engine and its children (Linux only)."""
        ticks = 0
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                fields = stat.read_bytes().rpartition(b")")[2].split()
                if fields and int(fields[_STAT_PROCESS_GROUP]) == self._child.pid:
                    ticks += int(fields[_STAT_USER_TICKS]) + int(fields[_STAT_SYSTEM_TICKS])
        return ticks / os.sysconf("SC_CLK_TCK")

    def send_signal(self, number: signal.Signals) -> None:
        self.note(f"({number.name})")
        self._child.send_signal(number)

    def close_input(self) -> None:
        assert self._child.stdin is not None
        self.note("(input closed)")
        self._child.stdin.close()

    def close_output(self) -> None:
        assert self._child.stdout is not None
        self.note("(output closed)")
        self._child.stdout.close()

    def kill(self) -> None:
        """End the process group that was created for this engine."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()
        for pipe in (self._child.stdin, self._child.stdout):
            if pipe is not None:
                pipe.close()

    def _drain(self, deadline: float) -> list[str]:
        return list(iter(lambda: self.read(deadline), None))
