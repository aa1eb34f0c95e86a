"""Makes the trainer run on a CPU, by compiling its kernels as C++. That is slow, and only for tests."""

import ctypes
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from trainer import device

HEADERS = Path(__file__).parent / "emulation"
# The kernels read one type through a pointer to another, as CUDA allows.
OPTIONS = ["-std=c++20", "-O2", "-march=native", "-fno-strict-aliasing", "-shared", "-fPIC"]


@cache
def library() -> ctypes.CDLL:
    sources = "".join(path.read_text() for path in device.KERNELS.glob("*.cu"))
    entries = "".join(f"EMULATE({name})\n" for name in re.findall(r"^KERNEL (\w+)", sources, re.MULTILINE))
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "kernels.cpp")
        output = Path(folder, "kernels.so")
        source.write_text('#include "intrinsics.h"\n#include "grid.h"\n' + device.kernel_source() + entries)
        compiler = os.environ.get("CXX", "c++")
        includes = [f"-I{HEADERS}", f"-I{device.KERNELS}"]
        subprocess.run([compiler, *OPTIONS, *includes, str(source), "-o", str(output)], check=True)
        return ctypes.CDLL(str(output))


def run_grid(kernel: str, blocks: int, slices: int, arguments: list[int]) -> None:
    words = (ctypes.c_int64 * len(arguments))(*arguments)
    has_run = getattr(library(), f"emulate_{kernel}")(blocks, slices, words, len(words))
    assert has_run, f"{kernel} does not take {len(arguments)} arguments"


def capture_graph(work: Callable[[], object]) -> Callable[[], object]:
    work()
    return work


def install() -> None:
    device.run_grid = run_grid
    device.capture_graph = capture_graph
