"""Share NumPy and numba work among the cores, a tile to a thread.

BLAS would spread a matrix product by itself, but not the ``exp`` that follows it. So we hold BLAS
to one thread and use as many of our own as it had, which respects ``OMP_NUM_THREADS`` and joblib.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

__all__ = ["each", "share_the_cores", "shares", "slices", "spread"]

T = TypeVar("T")

#: A thread's share of some work, in terms of an inner product. Less is not worth waking it for, and
#: more would keep Ctrl-C waiting.
_LEAST_SHARE, _MOST_SHARE = 4e6, 4e9
#: More tasks at once than this would only queue for the interpreter.
_MOST_TASKS = 4

_owner = threading.Lock()
_threads = ContextVar("threads", default=1)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(os.cpu_count())


def _threads_allowed() -> int:
    """As many as BLAS has, or the system allows: threadpoolctl cannot see Apple's Accelerate."""
    if libraries := _blas().lib_controllers:
        return min(blas.num_threads for blas in libraries)
    limits = (os.environ.get(name, "") for name in ("OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"))
    return min([cpu_count(), *(int(limit) for limit in limits if limit.isdigit() and int(limit))])


@contextmanager
def _allowing(threads: int) -> Iterator[None]:
    token = _threads.set(threads)
    try:
        yield
    finally:
        _threads.reset(token)


@contextmanager
def share_the_cores() -> Iterator[None]:
    """Let :func:`spread` use threads in this block, unless another thread has them already."""
    if not _owner.acquire(blocking=False):
        yield
        return
    try:
        with _allowing(_threads_allowed()), _blas().limit(limits=1):
            yield
    finally:
        _owner.release()


def spread(task: Callable[[T], object], items: Sequence[T], *, threaded: bool = True) -> None:
    """Call ``task`` on every item. An error or Ctrl-C drops the items not yet begun."""
    queue = iter(items)

    def work() -> None:
        try:
            for item in queue:
                task(item)
        finally:
            deque(queue, maxlen=0)

    count = min(_threads.get(), len(items)) if threaded else 1
    others = [_pool(os.getpid()).submit(work) for _ in range(count - 1)]
    work()
    for other in others:
        if not other.cancel():
            other.result()


def each(
    task: Callable[[int, float, Callable[[], None]], T], count: int, *, threaded: bool = True
) -> list[T]:
    """The results of ``count`` long tasks. If there are enough, several run at once.

    A task is given its number, its share of the memory, and a function to call from time to time,
    which ends it after Ctrl-C. If several fail, the error is that of the first.
    """
    threads = _threads.get()
    at_once = min(threads, count // 2, _MOST_TASKS) if threaded else 1
    if at_once <= 1:
        return [task(index, 1.0, lambda: None) for index in range(count)]
    results: dict[int, T] = {}
    errors: dict[int, Exception] = {}
    stopped = threading.Event()

    def check() -> None:
        if stopped.is_set():
            raise CancelledError

    def run(index: int) -> None:
        try:
            with _allowing(threads // at_once):
                if index < min(errors.copy(), default=count):
                    results[index] = task(index, 1 / at_once, check)
        except Exception as error:
            errors[index] = error

    try:
        with _allowing(at_once):
            spread(run, range(count))
    finally:
        stopped.set()
    if errors:
        raise errors[min(errors)]
    return [results[index] for index in range(count)]


def slices(length: int, longest: int) -> list[slice]:
    """Cut ``range(length)`` into nearly equal runs of at most ``longest``."""
    count = -(-length // max(longest, 1))
    return [slice(length * i // count, length * (i + 1) // count) for i in range(count)]


def shares(length: int, cost: float, longest: int = 2**62) -> list[slice]:
    """Cut ``range(length)`` into runs for :func:`spread`, given the ``cost`` of each entry.

    The cost is counted in terms of an inner product. Each run starts at a multiple of 64.
    """
    work, threads, blocks = length * cost, _threads.get(), -(-length // 64)
    worthwhile = min(work // _LEAST_SHARE, 2 * threads - 1)
    count = int(max(worthwhile, work // _MOST_SHARE, -(-length // longest), 1))
    count = min(count + -count % threads if count > 1 else 1, blocks)  # as many for each thread
    return [
        slice(blocks * i // count * 64, min(blocks * (i + 1) // count * 64, length))
        for i in range(count)
    ]
