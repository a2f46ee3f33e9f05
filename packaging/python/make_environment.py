"""Installs Python and the CPU build of PyTorch from conda-forge into a folder.

PyPI has only the CUDA build, which is several gigabytes.
"""

import asyncio
import sys

import rattler

PACKAGES = ["python 3.12.*", "pytorch 2.13.* cpu_mkl*", "pip"]


async def make_environment(folder: str) -> None:
    records = await rattler.solve(["conda-forge"], PACKAGES, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(make_environment(sys.argv[1]))
