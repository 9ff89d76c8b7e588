"""Works through a stream of jobs in batches, on several threads, in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice

_BATCH = 128
_LEAST_BATCH = 8
"""Fewer jobs than this do not repay a thread of their own."""
_MOST_THREADS = 8


def usable_cores() -> int:
    return os.process_cpu_count() or 1


def default_threads() -> int:
    """One a core, up to a limit: each holds a batch, and Python's share is not parallel."""
    return min(usable_cores(), _MOST_THREADS)


def map_batches[Job, Result](
    work: Callable[[list[Job]], list[Result]], jobs: Iterable[Job], threads: int
) -> Iterator[tuple[Job, Result]]:
    """Each job with its result. At most two batches a thread are read ahead."""
    jobs = iter(jobs)
    first = list(islice(jobs, _LEAST_BATCH + 1))
    jobs = chain(first, jobs)
    if threads == 1 or len(first) <= _LEAST_BATCH:
        while batch := list(islice(jobs, _BATCH)):
            yield from zip(batch, work(batch), strict=True)
        return
    pending: deque[tuple[list[Job], Future[list[Result]]]] = deque()
    pool = ThreadPoolExecutor(threads, "kanwu")
    try:
        while True:
            taken = list(islice(jobs, _BATCH * threads))
            size = max(-(-len(taken) // threads), _LEAST_BATCH)
            for start in range(0, len(taken), size):
                batch = taken[start : start + size]
                pending.append((batch, pool.submit(work, batch)))
            while len(pending) > (threads if taken else 0):
                batch, future = pending.popleft()
                yield from zip(batch, future.result(), strict=True)
            if not taken:
                return
    finally:
        pool.shutdown(cancel_futures=True)
