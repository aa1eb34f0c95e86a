"""The CUDA kernels, and the replay of a whole step as one CUDA graph."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import cupy
import torch
from torch import Tensor

KERNELS = Path(__file__).parent / "kernels"
BLOCK = 256
# So many threads share a slice of a row, which has so many numbers of 16 bits.
TEAM, SLICE = 8, 64


@cache
def module() -> cupy.RawModule:
    # CuPy's cache looks only at the code that it is given, and not at the files that this includes.
    version = hash(tuple(byte for path in sorted(KERNELS.iterdir()) for byte in path.read_bytes()))
    code = "".join(f'#include "{path.name}"\n' for path in sorted(KERNELS.glob("*.cu")))
    return cupy.RawModule(code=f"// {version}\n{code}", options=(f"-I{KERNELS}", "--std=c++17"))


def launch(kernel: str, threads: int, *arguments: Tensor | int, slices: int = 1) -> None:
    assert all(it.is_contiguous() for it in arguments if isinstance(it, Tensor))
    words = [it.data_ptr() if isinstance(it, Tensor) else it for it in (threads, *arguments)]
    with cupy.cuda.Stream.from_external(torch.cuda.current_stream()):
        module().get_function(kernel)((-(-threads // BLOCK), slices), (BLOCK,), tuple(words))


def recorded(step: Callable[[], None]) -> Callable[[], None]:
    """Runs `step` once, and returns what repeats its work on the GPU without going through Python."""
    step()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):
        step()
    return graph.replay
