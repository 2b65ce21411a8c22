import asyncio
import os

import pytest

from tflite_lint_server.worker import Worker


def test_a_failure_or_crash_ends_only_that_call():
    async def calls():
        worker = Worker()
        with pytest.raises(RuntimeError, match="ValueError"):
            await worker.run(int, "no number")
        with pytest.raises(RuntimeError, match="status 7"):
            await worker.run(os._exit, 7)
        assert await worker.run(os.getpid) != os.getpid()
        worker.stop()

    asyncio.run(calls())
