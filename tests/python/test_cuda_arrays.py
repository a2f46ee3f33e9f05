"""The binding's calls on a GPU's memory, against the CUDA stand-in. PyTorch's side needs a card."""

import os
import shutil
from pathlib import Path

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

    operator, stream = _engine.Operator(steps, host.shape[1:], False, "cuda", 0, 1), ctypes.c_void_p()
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


def test_a_call_only_queues_work_on_its_stream(tmp_path):
    package = shutil.copytree(Path(scatterscope.__file__).parent, tmp_path / "scatterscope")
    shutil.copy(next(BUILD.glob("stand-in/**/libscatterscope_cuda.so")), package / "_modules")
    environment = os.environ | {"STAND_IN": str(BUILD / "tests/cuda/libcuda_stand_in.so")}
    assert in_new_process(CODE, cwd=tmp_path, env=environment).split() == ["True"] * 5
