"""Locks that `os.fork` acquires, so that a child inherits no lock and no partial update."""

import contextlib
import os
import threading
import weakref
from collections.abc import Iterator

_registry_lock = threading.RLock()
_registry: "weakref.WeakSet[threading.RLock]" = weakref.WeakSet()
_acquired_locks = contextlib.ExitStack()  # Guarded by _registry_lock.


def make_fork_safe_lock() -> "threading.RLock":
    """Returns a reentrant lock. A fork waits until no other thread holds it."""
    lock = threading.RLock()
    with _registry_lock:
        _registry.add(lock)
    return lock


def _try_acquire_all(
    first_locks: "list[threading.RLock]", timeout: float
) -> "threading.RLock | None":
    """Acquires `first_locks` and then all others. After a timeout, returns the contended lock."""

    def iterate_locks() -> "Iterator[threading.RLock]":
        yield from first_locks
        yield _registry_lock
        yield from list(_registry)

    with contextlib.ExitStack() as acquired:
        for index, lock in enumerate(iterate_locks()):
            if not lock.acquire(timeout=timeout if index > 0 else -1):
                return lock
            acquired.callback(lock.release)
        _acquired_locks.push(acquired.pop_all())
        return None


def _acquire_all() -> None:
    # A callback that runs under one lock may need another, so no fixed lock order is safe. Like
    # std::lock, back off after a timeout, and retry with the contended lock first.
    contended_locks: list[threading.RLock] = []
    while True:
        # os.fork ignores an exception from this hook, and would continue without the locks.
        with contextlib.suppress(KeyboardInterrupt):
            lock = _try_acquire_all(contended_locks, 0.05 * 2 ** len(contended_locks))
            if lock is None:
                return
            contended_locks.insert(0, lock)


def _release_all() -> None:
    _acquired_locks.pop_all().close()


os.register_at_fork(before=_acquire_all, after_in_parent=_release_all, after_in_child=_release_all)
