"""What the trainer says when it cannot run."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import trainer


class RequirementsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def refusal(self, *, python_flags: str = "", minutes: str = "1", output: str = "new.nnue") -> str:
        """The message of a run that finds no GPU and no program."""
        sources = str(Path(trainer.__file__).resolve().parent.parent)
        environment = os.environ | {"PATH": str(self.folder), "CUDA_VISIBLE_DEVICES": "", "PYTHONPATH": sources}
        line = f"{python_flags} -m trainer --teacher teacher.nnue --minutes {minutes} --output {output} -- lab play"
        command = [sys.executable, *line.split()]
        run = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False)
        self.assertIn(run.returncode, [1, 2])
        self.assertNotIn("Traceback", run.stderr)
        return run.stderr

    def test_all_that_is_missing_is_named_at_once(self) -> None:
        message = self.refusal(output="nowhere/new.nnue")
        for cause in ["NVIDIA GPU", "nvcc is missing", "the teacher is missing", "cannot write nowhere/new.nnue"]:
            self.assertIn(cause, message)

    def test_missing_pytorch_is_named(self) -> None:
        # With -S, Python finds no installed package.
        self.assertIn("PyTorch is missing", self.refusal(python_flags="-S"))

    def test_another_file_is_no_teacher(self) -> None:
        (self.folder / "teacher.nnue").write_bytes(b"ROCADANN")
        self.assertIn("teacher.nnue is not the network of Stockfish 19", self.refusal())

    def test_a_length_that_is_no_positive_number_is_refused(self) -> None:
        for minutes in ["0", "nan", "inf", "soon"]:
            self.assertIn("argument --minutes", self.refusal(minutes=minutes))
