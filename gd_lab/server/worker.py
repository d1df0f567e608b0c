"""A process that does jobs for the server, one after another.

`multiprocessing` would import the main script again in the child, and under Streamlit that is
whichever page ran last. So the child runs this module, and pickles go over its pipes.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from gd_core.progress import watched_by
from gd_lab.errors import InputError
from gd_lab.server import memory


class Worker:
    def __init__(self) -> None:
        # The child keeps numpy to one core, and finds its imports where this process does.
        env = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
        command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env)
        self.share = 0.0  # of the job under way

    def do(self, job: Callable[[], Any]) -> Any:
        """The job's result, or the `InputError` that it raised."""
        assert self.process.stdin and self.process.stdout
        self.share = 0.0
        pickle.dump(job, self.process.stdin, protocol=5)
        self.process.stdin.flush()
        while isinstance(message := pickle.load(self.process.stdout), float):
            self.share = message
        return message[0]

    def set_niceness(self, niceness: int) -> None:
        """It can only be raised, and the server may have been started with a higher one."""
        if sys.platform != "win32":
            with suppress(PermissionError, ProcessLookupError):
                os.setpriority(os.PRIO_PROCESS, self.process.pid, niceness)

    def close(self) -> None:
        with suppress(BrokenPipeError), self.process:
            self.process.kill()


def _send(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer, protocol=5)
    sys.stdout.buffer.flush()


def _do_next_job() -> None:
    """Send each share of progress as a float, and then the result or the error in a list."""
    job = pickle.load(sys.stdin.buffer)
    try:
        with watched_by(lambda share: _send(float(share))):
            _send([job()])
    except InputError as error:
        _send([error])


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):
        while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]  # empty once the server is gone
            _do_next_job()
            memory.give_back()
