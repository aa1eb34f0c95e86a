"""The reading of the teacher's file, as far as it can be tested without that file."""

import struct
import unittest

from trainer.teacher_file import COMPRESSED_MARK, TeacherFile


class TeacherFileTest(unittest.TestCase):
    def test_compressed_numbers_of_every_length_and_sign_are_read(self) -> None:
        data = bytes.fromhex("00 3f 40 7f c000 bf7f e58e26 c0bb78")
        file = TeacherFile(COMPRESSED_MARK + struct.pack("<I", len(data)) + data)
        self.assertEqual(file.compressed_rows(4).tolist(), [[0, 63, -64, -1], [64, -65, 624485, -123456]])
