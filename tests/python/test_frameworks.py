"""Keras has one back end for each process, and JAX's threads do not mix with the other tests' forks."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("backend", "files"),
    [("jax", ["check_jax.py"]), ("tensorflow", ["check_tensorflow.py"]), ("torch", [])],
)
def test_a_framework_and_keras_on_it(backend, files):
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--quiet", "-p", "no:cacheprovider", *files, "check_keras.py"],
        cwd=Path(__file__).parent,
        env=os.environ | {"KERAS_BACKEND": backend},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout + done.stderr
