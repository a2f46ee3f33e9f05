"""usage: conda_install.py FOLDER PACKAGE...

Installs packages from conda-forge into a folder, on a machine that has no conda client.
"""

import asyncio
import os
import sys

import rattler


async def install(folder: str, *packages: str) -> None:
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(*sys.argv[1:]))
    os._exit(0)  # One of rattler's threads can crash if Python shuts down around it.
