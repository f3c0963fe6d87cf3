"""Chooses the moment of a kill."""

import random
import signal
import subprocess
import threading
import time
from statistics import median


class Killer:
    """For one piece of work. With no `usual` durations to go by it only takes the time."""

    def __init__(self, usual: list[float], chance: random.Random) -> None:
        self._usual = usual
        self._share = chance.uniform(0, 1.1)
        self._process: subprocess.Popen[str] | None = None
        self._timer: threading.Timer | None = None
        self._began = 0.0
        self.has_fired = False

    def aim(self, process: "subprocess.Popen[str]") -> None:
        """The work begins now."""
        self._process, self._began = process, time.perf_counter()
        if self._usual:
            self._timer = threading.Timer(self._share * median(self._usual[-5:]), self._fire)
            self._timer.start()

    def _fire(self) -> None:
        assert self._process
        self.has_fired = True
        self._process.kill()

    def lower(self) -> bool:
        """The work is over. True if the process died of the kill."""
        taken = time.perf_counter() - self._began
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        if self._process and self.has_fired:
            return self._process.wait() == -signal.SIGKILL
        if self._process:
            self._usual.append(taken)
        return False
