"""The process of `lab play`, which plays quick games on the CPU."""

from queue import Queue
from subprocess import PIPE, Popen
from threading import Thread

from .errors import TrainerError

# The size of `PackedPosition` in play/packed.rs.
POSITION_BYTES = 24
POSITIONS_PER_CHUNK = 1 << 14
# If so many chunks wait, the player waits too.
MAX_WAITING_CHUNKS = 4096


class Player:
    """The running `lab play`. A thread reads its pipe, so that it goes on playing while the trainer is busy."""

    def __init__(self, command: list[str]) -> None:
        try:
            self.process = Popen(command, stdout=PIPE)
        except OSError as error:
            raise TrainerError(f"cannot run {command[0]}: {error.strerror}") from error
        self.name = " ".join(command)
        # `None` says that the player has ended.
        self.chunks: Queue[bytes | None] = Queue(MAX_WAITING_CHUNKS)
        Thread(target=self.read_chunks, daemon=True).start()

    def read_chunks(self) -> None:
        assert self.process.stdout
        chunk_bytes = POSITIONS_PER_CHUNK * POSITION_BYTES
        with self.process.stdout as pipe:
            while len(chunk := pipe.read(chunk_bytes)) == chunk_bytes:
                self.chunks.put(chunk)
        self.chunks.put(None)

    def next_chunk(self) -> bytes:
        chunk = self.chunks.get()
        if chunk is None:
            raise TrainerError(f"`{self.name}` ended before the training did, with status {self.process.wait()}")
        return chunk

    def take(self, at_least: int) -> bytes:
        """All positions that have arrived, after waiting for so many."""
        needed_chunks = (at_least + POSITIONS_PER_CHUNK - 1) // POSITIONS_PER_CHUNK
        return b"".join(self.next_chunk() for _ in range(max(needed_chunks, self.chunks.qsize())))

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
