"""Compiles the CUDA kernels with nvcc, and launches them on PyTorch's stream."""

import ctypes
import subprocess
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import torch
from torch import Tensor

from .errors import TrainerError

KERNELS = Path(__file__).parent / "kernels"
# As in kernels/launch.cuh.
BLOCK_THREADS = 256


def kernel_source() -> str:
    """All kernels as one unit of compilation, with `KERNELS` on the include path."""
    return "".join(f'#include "{path.name}"\n' for path in sorted(KERNELS.glob("*.cu")))


def compile_kernels(architecture: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "kernels.cu")
        cubin = Path(folder, "kernels.cubin")
        source.write_text(kernel_source())
        options = ["-cubin", f"-arch={architecture}", "-std=c++17", "--use_fast_math", f"-I{KERNELS}"]
        if subprocess.run(["nvcc", *options, "-o", str(cubin), str(source)], check=False).returncode:
            raise TrainerError(f"nvcc cannot compile the kernels for {architecture}")
        return cubin.read_bytes()


@cache
def driver() -> ctypes.CDLL:
    # The driver's calls need the context that PyTorch makes for its first tensor.
    torch.zeros(1, device="cuda")
    return ctypes.CDLL("libcuda.so.1")


def call_driver(name: str, *arguments: object) -> None:
    if code := getattr(driver(), name)(*arguments):
        raise TrainerError(f"{name} failed with CUDA error {code}")


@cache
def module() -> ctypes.c_void_p:
    major, minor = torch.cuda.get_device_capability()
    handle = ctypes.c_void_p()
    call_driver("cuModuleLoadData", ctypes.byref(handle), compile_kernels(f"sm_{major}{minor}"))
    return handle


@cache
def function(kernel: str) -> ctypes.c_void_p:
    handle = ctypes.c_void_p()
    call_driver("cuModuleGetFunction", ctypes.byref(handle), module(), kernel.encode())
    return handle


def run_grid(kernel: str, blocks: int, slices: int, arguments: list[int]) -> None:
    words = [ctypes.c_int64(argument) for argument in arguments]
    addresses = (ctypes.c_void_p * len(words))(*map(ctypes.addressof, words))
    stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
    grid = (blocks, slices, 1)
    block = (BLOCK_THREADS, 1, 1)
    shared_bytes = 0
    call_driver("cuLaunchKernel", function(kernel), *grid, *block, shared_bytes, stream, addresses, None)


def as_word(argument: Tensor | int | None) -> int:
    if isinstance(argument, Tensor):
        assert argument.is_contiguous()
        return argument.data_ptr()
    return argument or 0


def launch(kernel: str, threads: int, *arguments: Tensor | int | None, slices: int = 1) -> None:
    """Runs so many threads for each slice. A tensor is passed as a pointer, and `None` as a null one."""
    blocks = (threads + BLOCK_THREADS - 1) // BLOCK_THREADS
    run_grid(kernel, blocks, slices, [as_word(argument) for argument in (threads, *arguments)])


def capture_graph(work: Callable[[], object]) -> Callable[[], object]:
    """Does the work once, captures it as a CUDA graph, and returns a function that replays the graph."""
    work()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, capture_error_mode="thread_local"):
        work()
    return graph.replay


def upload(data: bytes, dtype: torch.dtype) -> Tensor:
    return torch.frombuffer(bytearray(data), dtype=dtype).to(torch.get_default_device())


def download(tensor: Tensor) -> bytes:
    on_cpu = tensor.cpu().contiguous()
    return ctypes.string_at(on_cpu.data_ptr(), on_cpu.nbytes)
