"""A student's process. It plays the file's algorithm on each problem that it is sent, and asks for every reward."""

import os
import pickle
import sys
import threading
from typing import IO, Any

import msgspec

from ...algorithms.user_file import UserFile
from ...common.arrays import Floats, Ints
from ...common.errors import BanditscopeError
from ...common.files import private_pipes
from ...common.processes import end_with
from ...runs.play import Play
from .messages import Fault, FromStudent, NewRun, PullArm, PullBatch, PullSequence, Ready, RunOver


class Pipe:
    """The source of rewards in this process. The simulator is at its other end."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._standard_norm_bound = 0.0

    def ask(self, message: FromStudent) -> Any:
        self._outgoing.write(msgspec.json.encode(message) + b"\n")
        self._outgoing.flush()
        return pickle.load(self._incoming)

    def play_all_runs(self, file: str) -> None:
        run: NewRun = self.ask(Ready())
        algorithm = UserFile(file, {})
        while True:
            self._standard_norm_bound = run.standard_norm_bound
            play = Play(algorithm, algorithm.about, run.problem, self, run.seed)
            for _ in play.ticks():
                pass
            run = self.ask(RunOver(play.final_choice))

    def pay_batch(self, counts: Ints) -> Floats:
        return self.ask(PullBatch(counts.tolist()))

    def pay_arm(self, arm: int, times: int) -> float:
        return self.ask(PullArm(arm, times))

    def pay_sequence(self, arms: Ints) -> Floats:
        return self.ask(PullSequence(arms.tolist()))

    def standard_norm_bound(self) -> float:
        return self._standard_norm_bound


if __name__ == "__main__":
    file, grader = sys.argv[1:]
    threading.Thread(target=end_with, args=(int(grader),), daemon=True).start()
    pipe = Pipe(*private_pipes())
    try:
        pipe.play_all_runs(file)
    except BanditscopeError as error:
        pipe.ask(Fault(str(error).encode(errors="replace").decode()))
    finally:
        os._exit(0)
