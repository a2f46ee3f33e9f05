"""The binding's calls on a GPU's memory, against the CUDA stand-in. PyTorch's side needs a card."""

import os
import shutil
from pathlib import Path

import pytest
from support import BUILD, in_new_process

import scatterscope

CODE = r"""
    import ctypes, os, re, subprocess
    from scatterscope import _engine

    def runtime(name):  # Its names are those of C++.
        symbols = subprocess.check_output(["nm", "-D", os.environ["STAND_IN"]], text=True)
        return ctypes.CDLL(os.environ["STAND_IN"])[re.search(rf"_Z{len(name)}{name}\w+", symbols)[0]]

    capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi))

    def on_device(values):
        address = ctypes.c_void_p()
        runtime("cudaMalloc")(ctypes.byref(address), ctypes.c_size_t(values.nbytes))
        memory = (ctypes.c_byte * values.nbytes).from_address(address.value)
        array = np.frombuffer(memory, values.dtype).reshape(values.shape)
        array[...] = values  # The stand-in's device memory is the host's.
        return array

    def as_cuda(array):
        capsule = array.__dlpack__()
        ctypes.c_int.from_address(capsule_pointer(capsule, b"dltensor") + 8).value = 2  # kDLCUDA
        return capsule

    steps, host = ("scatter:J=2,L=2",), np.random.default_rng(0).random((3, 2, 16, 16), "f")
    maps = scatterscope.Pipeline(*steps)(host)
    gradient = scatterscope.Pipeline(*steps).backward(host, maps)
    print(np.allclose(scatterscope.Pipeline(*steps, backend="cuda")(host), maps, atol=1e-5))

    operator, stream = _engine.Operator(steps, host.shape[1:], False, False, "cuda", 0, 1), ctypes.c_void_p()
    runtime("cudaStreamCreateWithFlags")(ctypes.byref(stream), 1)
    passes = (operator.forward, [host], maps), (operator.backward, [host, maps], gradient)
    for call, inputs, expected in passes:
        result = on_device(0 * expected)
        workspace = on_device(np.zeros(operator.workspace_bytes(3, len(inputs) == 2) + 1, np.uint8))
        arrays = [*map(on_device, inputs), result]
        call(*map(as_cuda, arrays), workspace=as_cuda(workspace), stream=stream.value)
        queued = not result.any()
        runtime("cudaStreamSynchronize")(stream)
        print(queued, np.allclose(result, expected, atol=1e-5))
"""


@pytest.fixture
def on_stand_in(tmp_path):
    package = shutil.copytree(Path(scatterscope.__file__).parent, tmp_path / "scatterscope")
    shutil.copy(next(BUILD.glob("stand-in/**/libscatterscope_cuda.so")), package / "_modules")
    environment = os.environ | {"STAND_IN": str(BUILD / "tests/cuda/libcuda_stand_in.so")}
    return lambda code: in_new_process(code, cwd=tmp_path, env=environment).split()


def test_a_call_only_queues_work_on_its_stream(on_stand_in):
    assert on_stand_in(CODE) == ["True"] * 5


def test_a_plan_that_a_graph_captured_is_never_dropped(on_stand_in):
    code = """
        from scatterscope._operators import operator_for

        def plan(side, **options):
            return operator_for(("pool:kernel=2",), (1, 2, side), False, "cuda", 0, 1, **options)

        captured, other = plan(2), plan(3)
        plan(2, capturing=True)
        for side in range(4, 80):
            plan(side)
        print(plan(2) is captured, plan(3) is other)
        try:
            plan(100, capturing=True)
        except scatterscope.Refusal as refusal:
            print(str(refusal).endswith("call the module once before"))
    """
    assert on_stand_in(code) == ["True", "False", "True"]


def test_a_mistyped_back_end_still_finds_pytorchs_cuda_libraries(on_stand_in, tmp_path):
    library = tmp_path / "nvidia/cu13/lib/libcudart.so.13"
    library.parent.mkdir(parents=True)
    shutil.copy(BUILD / "tests/cuda/libcuda_stand_in.so", library)
    code = """
        def is_loaded():
            return "nvidia/cu13/lib/libcudart" in open("/proc/self/maps").read()

        print(is_loaded())
        try:
            scatterscope.Pipeline("scatter", backend="cdua")(np.ones((1, 1, 8, 8), "f"))
        except scatterscope.Refusal as refusal:
            print(str(refusal).endswith("cuda"), is_loaded())
    """
    assert on_stand_in(code) == ["False", "True", "True"]
