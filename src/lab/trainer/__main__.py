"""Trains a network from random weights on an NVIDIA GPU. `make network` runs this."""

import argparse
import math
import sys
from pathlib import Path

from . import requirements
from .errors import TrainerError


def minutes(text: str) -> float:
    value = float(text)
    if not 0 < value < math.inf:
        raise argparse.ArgumentTypeError("it must be a number above zero")
    return value


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="trainer", description=__doc__)
    parser.add_argument("--teacher", type=Path, required=True, help="the network file of Stockfish 19")
    parser.add_argument("--output", type=Path, required=True, help="where the new network is written")
    parser.add_argument("--minutes", type=minutes, required=True, help="how long to train")
    parser.add_argument("--check", action="store_true", help="only say whether anything that a run needs is missing")
    parser.add_argument("player", nargs="+", help="the `lab play` command, after --")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    if faults := requirements.faults(arguments.teacher, arguments.output):
        sys.exit("\n".join(f"trainer: {fault}" for fault in faults))
    if arguments.check:
        return
    # This imports PyTorch, so it must wait until the requirements have been checked.
    from .training import train

    try:
        train(arguments.teacher, arguments.player, arguments.minutes, arguments.output)
    except TrainerError as error:
        sys.exit(f"trainer: {error}")
    except KeyboardInterrupt:
        sys.exit("trainer: interrupted")


if __name__ == "__main__":
    main()
