"""The workers of a Dask cluster, through joblib's back end for it."""

import contextlib
import logging
from collections.abc import Generator, Iterable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from importlib.util import find_spec
from typing import Any

from ..common.errors import BanditscopeError
from ..common.formatting import printable
from .workers import Task, Workers, until_closed

PATIENCE_SECONDS = 3
TASKS_A_THREAD = 3  # sent ahead, so that no worker waits for the network


class Cluster(Workers):
    """Dask gives a lost worker's tasks to another. A run depends on its seed alone, so that changes nothing."""

    are_remote = True

    def __init__(self, address: str) -> None:
        if not find_spec("distributed"):
            raise BanditscopeError("A scheduler needs Dask: pip install distributed, or install the `cluster` extra.")
        super().__init__()
        self._address = address

    def results(self, tasks: Iterable[Task]) -> Generator[Any]:
        from distributed import KilledWorker
        from joblib import Parallel, delayed, parallel_config

        with _quiet(), self._connected() as client, parallel_config(backend="dask", client=client):
            parallel = Parallel(
                -1,
                return_as="generator_unordered",
                batch_size=1,  # pyright: ignore[reportArgumentType]
                pre_dispatch=f"{TASKS_A_THREAD} * n_jobs",
            )
            try:
                results: Any = parallel(delayed(task)() for task in tasks)
                yield from until_closed(results)
            except KilledWorker:
                raise BanditscopeError("Some runs ended each worker that tried them.") from None
            except CancelledError, OSError:
                raise BanditscopeError(
                    f"The scheduler at {self._address} was lost before the runs were finished."
                ) from None

    @contextlib.contextmanager
    def _connected(self) -> Generator[Any]:
        import asyncio

        from distributed import Client

        try:
            with ThreadPoolExecutor(1) as thread:  # a notebook's own thread has an event loop already
                thread.submit(asyncio.run, _shake_hands(self._address)).result()
            client: Any = Client(self._address, timeout=PATIENCE_SECONDS, set_as_default=False)
        except OSError, ValueError:
            raise BanditscopeError(f"No Dask scheduler answers at {printable(self._address)}.") from None
        with client:
            try:
                client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
            except TimeoutError:
                raise BanditscopeError(f"The scheduler at {self._address} has no workers.") from None
            # By value, since a worker without the package could not load a function of ours.
            if not all(client.run(lambda: find_spec("banditscope") is not None, on_error="ignore").values()):
                raise BanditscopeError(f"Install banditscope on every worker of {self._address}.")
            yield client


async def _shake_hands(address: str) -> None:
    """Dask's own client would wait for ever on a port that is open but says nothing."""
    import asyncio

    from distributed.comm.core import connect

    connection = await asyncio.wait_for(connect(address), PATIENCE_SECONDS)
    await connection.close()


@contextlib.contextmanager
def _quiet() -> Generator[None]:
    """Dask logs a traceback for whatever we report in one line."""
    logger = logging.getLogger("distributed")
    usual = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        logger.setLevel(usual)


def workers_for(count: int | None, scheduler: str | None) -> Workers:
    if scheduler is not None and count is not None:
        raise BanditscopeError("A scheduler has its own workers. Give `scheduler` or `workers`, but not both.")
    return Workers(count) if scheduler is None else Cluster(scheduler)
