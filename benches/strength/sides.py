"""The sides of a match: their settings, and the engines that run with them."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass

from client.clocks import TimeControl
from client.failures import Failure
from client.players import Player, Setup, UciPlayer, XboardPlayer
from client.process import Process

HASH_MB = 16
PROTOCOLS: dict[str, type[Player]] = {"uci": UciPlayer, "xboard": XboardPlayer}


@dataclass
class Spec:
    """An engine's settings: `cmd=PATH [name=NAME] [proto=xboard] [tc=10+0.1] [nodes=N] [option.NAME=V]`."""

    cmd: list[str]
    name: str
    proto: str
    setup: Setup

    @classmethod
    def parse(cls, words: list[str], default_tc: str) -> Spec:
        keys = dict(word.split("=", 1) for word in words)
        cmd = shlex.split(keys.pop("cmd"))
        program = shutil.which(cmd[0]) or shutil.which(cmd[0], path="/usr/games")
        if program is None:
            raise SystemExit(f"no such program: {cmd[0]}")
        cmd[0] = os.path.abspath(program)
        control = TimeControl.parse(keys.pop("tc", default_tc))
        setup = Setup(control, HASH_MB, nodes=int(keys.pop("nodes", 0)) or None)
        spec = cls(cmd, keys.pop("name", os.path.basename(program)), keys.pop("proto", "uci"), setup)
        for key, value in keys.items():
            if not key.startswith("option."):
                raise SystemExit(f"unknown engine setting: {key}")
            # The engine runs in a folder of its own, where a relative path would lead nowhere.
            setup.options[key.removeprefix("option.")] = os.path.abspath(value) if os.path.isfile(value) else value
        if spec.proto not in PROTOCOLS or (setup.nodes and spec.proto != "uci"):
            raise SystemExit("proto is uci or xboard, and nodes needs uci")
        return spec


class Side:
    """A running engine, in a scratch folder of its own."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self._folder = tempfile.TemporaryDirectory()
        self._process = Process(spec.cmd, stderr=subprocess.DEVNULL, folder=self._folder.name)
        try:
            self.player = PROTOCOLS[spec.proto](self._process, spec.setup)
        except Failure:
            self.close()
            raise

    def close(self) -> None:
        self._process.kill()
        self._folder.cleanup()
