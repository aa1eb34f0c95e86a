"""What a run needs. All of it is checked before any long work, and even if PyTorch is missing."""

import hashlib
import shutil
import tempfile
from pathlib import Path

# Stockfish names a network after the first digits of its SHA-256.
TEACHER_HASH = "1a298aa575a0"
# The kernels add four floats in one atomic instruction, which older GPUs lack.
MIN_CAPABILITY = (9, 0)
MIN_GPU_GIGABYTES = 60


def faults(teacher: Path, output: Path) -> list[str]:
    """One sentence for each thing that is missing."""
    found = [gpu_fault(), compiler_fault(), teacher_fault(teacher), output_fault(output)]
    return [fault for fault in found if fault]


def gpu_fault() -> str | None:
    try:
        import torch
    except ImportError as error:
        gpu = "" if shutil.which("nvidia-smi") else " No NVIDIA GPU was found either."
        return f"PyTorch is missing ({error}). Install it with `pip install torch`.{gpu}"
    if torch.version.cuda is None:
        return "this PyTorch was built without CUDA, and training needs an NVIDIA GPU."
    if not torch.cuda.is_available():
        return "the GPU is missing: PyTorch finds no NVIDIA GPU, or no driver for it."
    name = torch.cuda.get_device_name()
    if torch.cuda.get_device_capability() < MIN_CAPABILITY:
        return f"the GPU, {name}, is too old: the kernels need compute capability 9.0, as an H100 has."
    free_bytes, _total_bytes = torch.cuda.mem_get_info()
    free_gigabytes = free_bytes / 1e9
    if free_gigabytes < MIN_GPU_GIGABYTES:
        return f"the GPU, {name}, has {free_gigabytes:.0f} GB free, and training needs {MIN_GPU_GIGABYTES} GB."
    return None


def compiler_fault() -> str | None:
    if shutil.which("nvcc"):
        return None
    return "nvcc is missing. Install the CUDA toolkit, and put its folder `bin` on the PATH."


def teacher_fault(path: Path) -> str | None:
    advice = f"Stockfish 19 writes it with `echo export_net {path} | stockfish`."
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        return f"the teacher is missing ({path}: {error.strerror}). {advice}"
    if not digest.startswith(TEACHER_HASH):
        return f"the teacher {path} is not the network of Stockfish 19, nn-{TEACHER_HASH}.nnue. {advice}"
    return None


def output_fault(path: Path) -> str | None:
    if path.is_dir():
        return f"cannot write {path}: it is a folder."
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        return f"cannot write {path}: {error.strerror}."
    return None
