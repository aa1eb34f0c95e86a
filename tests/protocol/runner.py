"""Case registration and the command line."""

from __future__ import annotations

import argparse
import fnmatch
import shutil
from collections.abc import Callable, Sequence

from client.failures import Failure
from driver import Engine

Case = Callable[[Engine], None]

TRANSCRIPT_WIDTH = 200


class Suite:
    """Cases in definition order. The function `clock_st` is the case `clock-st`."""

    def __init__(self) -> None:
        self.cases: dict[str, Case] = {}

    def __call__(self, case: Case) -> Case:
        self.cases[case.__name__.replace("_", "-")] = case
        return case


def run_case(name: str, case: Case, command: Sequence[str]) -> bool:
    engine = Engine(command)
    try:
        case(engine)
    except Failure as failure:
        engine.stop()
        print(f"FAIL {name}: {failure}")
        for line in engine.transcript:
            printable = "".join(char if char.isprintable() else " " for char in line)
            print(f"    {printable[:TRANSCRIPT_WIDTH]}", flush=True)
        return False
    finally:
        engine.stop()
    print(f"ok   {name}", flush=True)
    return True


def main(description: str | None, *suites: Suite) -> int:
    """Run the suites as the command line asks, and return the exit status."""
    parser = argparse.ArgumentParser(
        description=description, usage="%(prog)s [--only NAME,...] [--list] -- ENGINE [ARGS]"
    )
    parser.add_argument("--only", default="*", help="case names or patterns such as 'script-*'")
    parser.add_argument("--list", action="store_true", help="describe the cases and run nothing")
    parser.add_argument("command", nargs="*", metavar="ENGINE", help="the engine and its arguments")
    arguments = parser.parse_args()

    cases = {name: case for suite in suites for name, case in suite.cases.items()}
    chosen: dict[str, Case] = {}
    for pattern in arguments.only.split(","):
        names = fnmatch.filter(cases, pattern)
        if not names:
            parser.error(f"no case matches {pattern!r}")
        chosen.update((name, cases[name]) for name in names)

    if arguments.list:
        for name, case in chosen.items():
            print(f"{name:32} {case.__doc__}")
        return 0
    if not arguments.command:
        parser.error("no engine given")
    if shutil.which(arguments.command[0]) is None:
        parser.error(f"cannot run {arguments.command[0]!r}")

    passed = sum(run_case(name, case, arguments.command) for name, case in chosen.items())
    print(f"{passed} passed, {len(chosen) - passed} failed")
    return 0 if passed == len(chosen) else 1
