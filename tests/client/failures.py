"""The ways in which an engine can go wrong."""


class Failure(Exception):
    """The engine did not behave as required. A match counts forfeits by `kind`."""

    kind = "protocol"


class Crash(Failure):
    kind = "crash"


class Timeout(Failure):
    kind = "time"


class IllegalMove(Failure):
    kind = "illegal move"


class Refusal(Failure):
    kind = "refused a legal move"


class Resignation(Failure):
    kind = "resignation"


def check(condition: object, reason: str) -> None:
    if not condition:
        raise Failure(reason)
