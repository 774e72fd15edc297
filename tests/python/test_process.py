"""Threads, signals, forks, interpreter exit and memory. Each test runs in a subprocess."""

import os
import subprocess
import sys
import textwrap

import pytest

PRELUDE = """
import os, re, resource, signal, threading, time
import numpy as np
import brushfire as bf

# A background process inherits an ignored SIGINT.
signal.signal(signal.SIGINT, signal.default_int_handler)

def make_slow_grid(size=2000):
    return bf.Grid(cost=np.random.default_rng(0).random((size, size)), moves=bf.box(4, 1))

def run_slow_search(**options):
    return bf.search(make_slow_grid(), (0, 0), method="dijkstra", **options)

def get_peak_bytes():
    return 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def run_script(code, **environment):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(code)]
    process = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | environment, timeout=120
    )
    assert process.returncode == 0, process.stderr
    return process.stdout.strip()


def test_ctrl_c_from_another_thread_stops_a_search():
    # The signal is sent by Python code, which can run only if the search has released the GIL.
    code = """
        fractions, started = [], threading.Event()
        interrupt = lambda: started.wait() and os.kill(os.getpid(), signal.SIGINT)
        threading.Thread(target=interrupt).start()
        try:
            run_slow_search(progress=lambda fraction: fractions.append(fraction) or started.set())
        except KeyboardInterrupt:
            print(fractions[-1] < 0.9)
    """
    assert run_script(code) == "True"


def test_progress_increases_and_can_cancel():
    code = """
        fractions = []
        try:
            run_slow_search(progress=lambda fraction: fractions.append(fraction) or len(fractions) < 3)
        except bf.Cancelled:
            print(len(fractions), 0 < fractions[0] <= fractions[1] <= fractions[2] < 1)
    """
    assert run_script(code) == "3 True"


def test_a_forked_child_can_search_on_threads():
    code = """
        def find_farthest():
            return bf.search(bf.Grid(np.ones((2200, 2200), bool)), (0, 0), threads=2).farthest()
        expected = find_farthest()
        if os.fork() == 0:
            os._exit(find_farthest() != expected)
        print(os.wait()[1])
    """
    assert run_script(code) == "0"


@pytest.mark.parametrize("result", ["np.False_", "0", "[]"])
def test_a_falsy_progress_result_cancels(result):
    code = f"""
        try:
            run_slow_search(progress=lambda _: {result})
        except bf.Cancelled as error:
            print(error.code)
    """
    assert run_script(code) == "cancelled"


@pytest.mark.parametrize(
    "call",
    [
        "bf.search(grid, (0, 0), method='dijkstra')",
        "bf.tables(grid, [(0, 0)] * 20, targets=(0, 0), threads=1)",
        "bf.LiveField(grid, (0, 0), method='dijkstra')",
    ],
)
def test_signal_handlers_run_inside_calls(call):
    # Without polling, the handler runs at most once per call into the extension module.
    code = f"""
        grid = make_slow_grid()
        instructions = []

        def interrupt_on_third_signal(_, frame):
            instructions.append((frame.f_code, frame.f_lasti))
            if instructions[-3:] == instructions[-1:] * 3:
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise KeyboardInterrupt

        signal.signal(signal.SIGALRM, interrupt_on_third_signal)
        signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
        try:
            {call}
        except KeyboardInterrupt:
            print("interrupted")
    """
    assert run_script(code) == "interrupted"


@pytest.mark.parametrize(
    "call",
    [
        "bf.search(small_grid, (0, 0)).path((99, 99))",
        "bf.search(slow_grid, (0, 0), method='dijkstra')",
        "bf.search(slow_grid, (0, 0), method='dijkstra', progress=lambda _: time.sleep(0.2))",
        "bf.search(large_grid, (0, 0), threads=2)",
    ],
)
def test_the_interpreter_exits_while_a_daemon_thread_is_in_a_call(call):
    code = f"""
        small_grid, large_grid = (bf.Grid(np.ones((size, size), bool)) for size in (100, 2200))
        slow_grid = make_slow_grid()

        def call_forever():
            while True:
                {call}

        class SlowFinalizer:
            # Keeps the process alive until the daemon thread has requested the GIL.
            def __del__(self, sleep=time.sleep):
                sleep(0.3)

        os.slow_finalizer = SlowFinalizer()
        threading.Thread(target=call_forever, daemon=True).start()
        time.sleep(0.1)
    """
    run_script(code)


def test_a_fork_waits_for_an_edit_in_progress():
    code = """
        is_editing = threading.Event()
        grid = make_slow_grid(1000)
        other = bf.LiveField(bf.Grid([[1, 1]]), (0, 0))

        def report_progress(_):
            is_editing.set()
            other.set_cost((0, 1), 2)

        live = bf.LiveField(grid, method="dijkstra", progress=report_progress)
        is_editing.clear()
        thread = threading.Thread(target=live.set_sources, args=[(9, 9)])
        thread.start()
        is_editing.wait()
        if os.fork() == 0:
            signal.alarm(60)
            is_complete = live.reached.all() and live.distance[9, 9] == 0
            live.set_cost((999, 999), 1)
            os._exit(not is_complete)
        thread.join()
        print(os.wait()[1], live.distance_at((9, 9)))
    """
    assert run_script(code) == "0 0.0"


def test_a_child_can_search_chunks_after_a_fork_during_a_chunked_search():
    code = """
        import dask.array as da
        from brushfire.dask._cache import chunk_cache

        is_locked = threading.Event()

        def hold_cache_lock():
            with chunk_cache._lock:
                is_locked.set()
                time.sleep(0.2)

        threading.Thread(target=hold_cache_lock).start()
        is_locked.wait()
        if os.fork() == 0:
            signal.alarm(60)
            field = bf.dask.search(da.ones((8, 8), chunks=4), sources=(0, 0))
            os._exit(int(field.distance[7, 7].compute(scheduler="sync")) - 14)
        print(os.wait()[1])
    """
    assert run_script(code) == "0"


@pytest.mark.parametrize("access", ["live.set_cost((5, 5), 0.5)", "live.distance_at((5, 5))"])
def test_a_callback_cannot_reenter_a_live_field(access):
    code = f"""
        callbacks = []

        def report_progress(_):
            for callback in callbacks:
                callback()

        live = bf.LiveField(make_slow_grid(1000), method="dijkstra", progress=report_progress)
        callbacks.append(lambda: {access})
        try:
            live.set_sources((9, 9))
        except RuntimeError as error:
            print(error.code, live.reached.any())
    """
    assert run_script(code) == "invalid_state False"


def test_memory_error_includes_an_estimate():
    code = """
        grid = bf.Grid(np.broadcast_to(True, (20000, 20000)), moves=8)
        resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
        try:
            bf.search(grid, (0, 0))
        except MemoryError as error:
            print(error.code, re.search(r"[\\d.]+ GB", str(error)) is not None)
    """
    assert run_script(code) in ("too_large True", "grid_too_large True")


@pytest.mark.parametrize("method", ["tiles", "bfs"])
def test_unit_search_overhead_is_four_bytes_per_cell(method):
    code = f"""
        passable = np.ones((6000, 6000), bool)
        before = get_peak_bytes()
        field = bf.search(bf.Grid(passable), (0, 0), method="{method}")
        print((get_peak_bytes() - before - field.distance.nbytes) / passable.size)
    """
    assert float(run_script(code)) <= 4


def test_environment_variable_caps_the_simd_target():
    code = "print(bf.vector_target() == bf.vector_targets()[-1])"
    assert run_script(code, BRUSHFIRE_ISA="scalar") == "True"


@pytest.mark.parametrize("shape", [(5000, 5000), (300, 300, 300)])
def test_float_search_overhead_is_one_byte_per_cell(shape):
    code = f"""
        cost = np.random.default_rng(0).random({shape}, np.float32)
        before = get_peak_bytes()
        bf.search(bf.Grid(cost=cost, spacing=1), (0,) * cost.ndim)
        print((get_peak_bytes() - before) / cost.size)
    """
    assert float(run_script(code)) <= 8 + 4 + 1
