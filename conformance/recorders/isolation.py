"""Runs a toolchain in a child process, since it may abort or hang."""

from __future__ import annotations

import ctypes
import os
import pickle
import resource
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path

from conformance.recorders.verdict import Verdict

MEMORY_LIMIT = 8 << 30


def captured_output() -> str:
    """Everything Python and native code have printed so far inside `isolated`."""
    sys.stdout.flush()
    sys.stderr.flush()
    ctypes.CDLL(None).fflush(None)
    return os.pread(1, os.fstat(1).st_size, 0).decode(errors="replace")


def isolated(work: Callable[[Path], Verdict], timeout: int) -> Verdict:
    """Run `work(scratch_directory)` in a forked child that may abort or hang."""
    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory)
        log, answer = scratch / "log", scratch / "answer"
        log.touch()
        sys.stdout.flush()
        pid = os.fork()
        if pid == 0:
            try:
                descriptor = os.open(log, os.O_RDWR | os.O_APPEND)
                os.dup2(descriptor, 1)
                os.dup2(descriptor, 2)
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
                signal.alarm(timeout)  # the default action also ends a hang in native code
                answer.write_bytes(pickle.dumps(work(scratch)))
            except BaseException as error:
                frame = traceback.extract_tb(error.__traceback__)[-1]
                where = f"{Path(frame.filename).name}:{frame.lineno}"
                crash = Verdict("crashed", message=f"{type(error).__name__} at {where}: {error}")
                answer.write_bytes(pickle.dumps(crash))
            finally:
                os._exit(0)
        status = os.waitpid(pid, 0)[1]
        if os.WIFSIGNALED(status):
            if os.WTERMSIG(status) == signal.SIGALRM:
                return Verdict("timeout", message=f"no answer within {timeout} s")
            cause = signal.Signals(os.WTERMSIG(status)).name
        elif answer.exists():
            verdict: Verdict = pickle.loads(answer.read_bytes())
            return verdict
        else:
            cause = f"exit status {os.WEXITSTATUS(status)}"
        lines = log.read_text(errors="replace").strip().splitlines()
        tail = [line for line in lines if not line.startswith(("INFO:", "Warning: No "))][-2:]
        return Verdict("crashed", message="\n".join([cause, *tail]))
