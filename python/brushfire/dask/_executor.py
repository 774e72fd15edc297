"""Runs tasks on the threads of this process, or on the `distributed` cluster in use."""

import concurrent.futures
import itertools
import queue
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from typing import Any

import dask
from dask.array import Array as DaskArray
from dask.base import get_scheduler
from dask.core import get_dependencies
from dask.system import CPU_COUNT
from dask.task_spec import Task, TaskRef

from ._cache import chunk_cache
from ._chunk import Chunk, unmask_blocks


class _ChunkCall:
    """Binds a task's arguments, so that Dask does not traverse them in search of keys."""

    def __init__(
        self,
        function: Callable[..., Any],
        chunk: Chunk,
        names: list[str] | None,
        arguments: tuple[Any, ...],
    ) -> None:
        self._parts = function, chunk, names, arguments

    def __call__(self, *blocks: Any) -> Any:
        function, chunk, names, arguments = self._parts
        if names is None:
            return function(chunk, None, *arguments)
        return function(chunk, unmask_blocks(dict(zip(names, blocks, strict=True))), *arguments)


def make_task(
    key: Any,
    function: Callable[..., Any],
    chunk: Chunk,
    blocks: dict[str, Any] | None,
    *arguments: Any,
) -> Task:
    """Returns a task that calls `function(chunk, blocks, *arguments)`. `blocks` has Dask keys."""
    call = _ChunkCall(function, chunk, None if blocks is None else list(blocks), arguments)
    return Task(key, call, *map(TaskRef, (blocks or {}).values()))


def get_block_key(array: DaskArray, position: tuple[int, ...]) -> tuple[Any, ...]:
    """Returns the Dask key of a block. The layer axis of step='move' has a single chunk."""
    return (array.name, *[0] * (array.ndim - len(position)), *position)


class ChunkExecutor:
    def __init__(self, arrays: dict[str, DaskArray], counts: tuple[int, ...]) -> None:
        self._arrays = arrays
        self._block_positions = list(itertools.product(*map(range, counts)))
        self._graph: dict[Any, Any] = {}
        for array in arrays.values():
            self._graph |= array.__dask_optimize__(array.__dask_graph__(), array.__dask_keys__())
        self._finished: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()
        self._futures: dict[int, Any] = {}
        self._serial = itertools.count()
        self._worker_by_chunk: dict[int, str] = {}

        scheduler = get_scheduler(collections=list(arrays.values()))
        self._client = getattr(scheduler, "__self__", None)
        if self._client is not None:
            threads = self._client.nthreads().values()
            self.thread_count = max(sum(threads), 1)
            self.threads_per_process = min(threads, default=1)
        else:
            self.thread_count = (
                1 if scheduler is dask.get else dask.config.get("num_workers", None) or CPU_COUNT
            )
            self.threads_per_process = self.thread_count
            self._pool = concurrent.futures.ThreadPoolExecutor(self.thread_count, "brushfire")

    @property
    def running(self) -> Any:
        """The indices of the chunks whose results have not been collected."""
        return self._futures.keys()

    def submit(
        self, function: Callable[..., Any], chunk: Chunk, *arguments: Any, load_blocks: bool = True
    ) -> None:
        """If not `load_blocks`, the task gets no blocks, and prefers the chunk's last worker."""
        chunk_index = chunk.key[1]
        keys = (
            {
                name: get_block_key(array, self._block_positions[chunk_index])
                for name, array in self._arrays.items()
            }
            if load_blocks
            else None
        )
        key = (f"{function.__name__}-{chunk.key[0]}-{id(self)}", next(self._serial))
        task = make_task(key, function, chunk, keys, *arguments)
        graph = {**self._collect_dependencies(list((keys or {}).values())), key: task}
        if self._client is None:
            future = (
                self._pool.submit(dask.get, graph, key) if load_blocks else self._pool.submit(task)
            )
        else:
            worker = None if load_blocks else self._worker_by_chunk.get(chunk_index)
            graph[key] = Task(key, _call_with_address, task.func, *task.args)
            future = self._client.get(
                graph,
                key,
                workers=worker and [worker],
                allow_other_workers=bool(worker),
                sync=False,
            )
        self._futures[chunk_index] = future
        future.add_done_callback(lambda done: self._finished.put((chunk_index, done)))

    def _collect_dependencies(self, keys: list[Any]) -> dict[Any, Any]:
        """Returns the tasks that compute `keys`. A block that is persisted needs no task."""
        tasks = {}
        while keys:
            key = keys.pop()
            if key in self._graph and key not in tasks:
                tasks[key] = self._graph[key]
                keys.extend(get_dependencies(self._graph, key))
        return tasks

    def wait_for_result(self) -> tuple[int, Any]:
        """Waits for any task, and returns its chunk index and its result."""
        chunk_index, future = self._finished.get()
        del self._futures[chunk_index]
        if self._client is None:
            return chunk_index, future.result()
        self._worker_by_chunk[chunk_index], result = future.result()
        return chunk_index, result

    def map(
        self, function: Callable[..., Any], calls: Iterable[tuple[Any, ...]]
    ) -> Iterator[tuple[int, Any]]:
        """Yields results in completion order. Each call is a chunk followed by its arguments."""
        for call in calls:
            if len(self.running) >= 2 * self.thread_count:
                yield self.wait_for_result()
            self.submit(function, *call)
        while self.running:
            yield self.wait_for_result()

    def clear_caches_with(self, owner: object, search_id: str) -> None:
        """Removes a search's chunks from the cache of every process when `owner` is finalized."""
        weakref.finalize(owner, chunk_cache.clear, search_id)
        if self._client is not None:
            finalizer = weakref.finalize(
                owner, _clear_worker_caches, weakref.ref(self._client), search_id
            )
            finalizer.atexit = False

    def close(self) -> None:
        if self._client is None:
            self._pool.shutdown(cancel_futures=True)
        self._futures.clear()


def _clear_local_cache(search_id: str) -> None:
    chunk_cache.clear(search_id)


def _clear_worker_caches(client_reference: "weakref.ref[Any]", search_id: str) -> None:
    """Does not block, because garbage collection can call it on the client's event loop."""
    client = client_reference()
    if client is None or client.status != "running":
        return

    async def clear_caches() -> None:
        # The client may have closed, or lost its scheduler, since the check above.
        with suppress(Exception):
            await client.run(_clear_local_cache, search_id, on_error="ignore")

    client.loop.add_callback(clear_caches)


def _call_with_address(call: Callable[..., Any], *blocks: Any) -> tuple[str, Any]:
    from distributed import get_worker

    return get_worker().address, call(*blocks)


def open_executor(
    arrays: dict[str, DaskArray], counts: tuple[int, ...]
) -> "closing[ChunkExecutor]":
    return closing(ChunkExecutor(arrays, counts))
