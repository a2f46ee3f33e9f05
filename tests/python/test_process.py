"""Threads, signals, forks and the end of the interpreter."""

import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import in_new_process, noise

from scatterscope import Pipeline, _operators
from scatterscope.numpy import Scattering2D


def test_threads_share_an_object():
    transform = Scattering2D(2, (20, 20), L=5)
    batches = [noise(1 + seed % 3, 20, 20, seed=seed) for seed in range(60)]
    with ThreadPoolExecutor(6) as pool:
        for x, maps in zip(batches, list(pool.map(transform, batches)), strict=True):
            np.testing.assert_array_equal(maps, transform(x))


def test_copies_share_a_plan_and_old_plans_are_dropped():
    pipeline, x = Pipeline("pool:kernel=2"), noise(1, 1, 4, 4)
    operator = pipeline._operator(x, None)
    for columns in range(5, 200):
        pipeline(noise(1, 1, 4, columns))
        assert pickle.loads(pickle.dumps(pipeline))._operator(x, None) is operator
    assert len(_operators._entries) <= 64


def test_a_plan_that_kept_a_large_workspace_makes_way(monkeypatch):
    monkeypatch.setattr(_operators, "_MOST_BYTES", 5e6)
    pipeline, x = Pipeline("resize:size=128", "pool:size=1"), noise(200, 1, 4, 4)
    operator = pipeline._operator(x, None)
    pipeline(noise(1, 1, 4, 5))
    assert pipeline._operator(x, None) is operator
    pipeline(x)  # 13 MB lie between its steps.
    pipeline(noise(1, 1, 4, 6))
    assert pipeline._operator(x, None) is not operator


@pytest.mark.parametrize(
    "call",
    [
        "scatterscope.Scattering2D(6, (64, 64), L=64)(np.ones((90, 64, 64)))",
        "scatterscope.Scattering2D(6, (64, 64), L=64)(np.ones((900, 64, 64), 'f'))",
        "scatterscope.Profile().time((1, 1, 32, 32), 'scatter', rounds=10**9)",
    ],
)
def test_ctrl_c_stops_a_long_call(call):
    # The signal comes from a Python thread, which runs only if the GIL was released.
    said = in_new_process(f"""
        import os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.alarm(20)
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {call}
        except KeyboardInterrupt:
            print(scatterscope.Scattering2D(1, (4, 4))(np.ones((4, 4), "f")).shape)
    """)
    assert said == "(9, 2, 2)\n"


def test_a_forked_child_computes_on_threads_and_exits():
    said = in_new_process("""
        import os, signal
        pipeline, x = scatterscope.Pipeline("scatter", threads=3), np.ones((16, 1, 32, 32), "f").cumsum(-1)
        expected = pipeline(x)
        if os.fork() == 0:
            signal.alarm(20)
            print(np.array_equal(pipeline(x), expected), len(os.listdir("/proc/self/task")))
        else:
            print(os.wait()[1])
    """)
    assert said == "True 3\n0\n"


@pytest.mark.parametrize("images", [1, 4000])
def test_the_interpreter_exits_cleanly_while_a_daemon_thread_computes(images):
    said = in_new_process(f"""
        import threading, time
        def work(transform, x):
            while True:
                transform(x)
        arguments = scatterscope.Scattering2D(2, (32, 32)), np.ones(({images}, 32, 32), "f")
        threading.Thread(target=work, args=arguments, daemon=True).start()
        time.sleep(0.2)
        print("done")
    """)
    assert said == "done\n"


def test_omp_num_threads_is_kept_to():
    code = """
        import os
        scatterscope.Pipeline("scatter")(np.ones((16, 1, 32, 32), "f"))
        print(len(os.listdir("/proc/self/task")))
    """
    assert in_new_process(code, env=os.environ | {"OMP_NUM_THREADS": "1"}) == "1\n"


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_threads_leave_the_core_that_openmp_bound_their_maker_to():
    code = """
        import ctypes, os
        cores = os.sched_getaffinity(0)
        ctypes.CDLL("libgomp.so.1").omp_get_num_places()
        assert len(os.sched_getaffinity(0)) < len(cores)
        before = set(os.listdir("/proc/self/task"))
        scatterscope.Pipeline("scatter")(np.ones((16, 1, 32, 32), "f"))
        helpers = set(os.listdir("/proc/self/task")) - before
        print({os.sched_getaffinity(int(helper)) == cores for helper in helpers})
    """
    settings = {"OMP_PROC_BIND": "true", "OMP_NUM_THREADS": "2"}
    assert in_new_process(code, env=os.environ | settings) == "{True}\n"


def test_timing_a_network_leaves_openmps_threads_as_they_were():
    said = in_new_process("""
        import ctypes
        openmp = ctypes.CDLL("libgomp.so.1")
        openmp.omp_set_num_threads(5)
        profile = scatterscope.Profile()
        profile.time((1, 3, 64, 64), "net:model=resnet18", calls={"idle": int}, threads=1, rounds=1)
        print(openmp.omp_get_max_threads())
    """)
    assert said == "5\n"
