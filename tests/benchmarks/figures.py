"""usage: figures.py [TEXT]

Makes the tables of docs/performance.md again. The comment above each is the command that prints it. With
TEXT, it only prints the tables whose commands hold that, so that the page never mixes runs.
"""

import os
import re
import shlex
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

HERE = Path(__file__).resolve().parent
PAGE = HERE.parents[1] / "docs/performance.md"
TABLE = re.compile(r"^<!-- (.*) -->\n(?:\|.*\n)*", re.MULTILINE)


def machine() -> str:
    processor = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    rows = {
        "Processor": f"{processor.get('model name')}, family {processor.get('cpu family')}",
        "AVX-512": "yes" if "avx512f" in processor.get("flags", "") else "no",
        "Cores": os.cpu_count(),
        "PyTorch": version("torch"),
        "Kymatio": version("kymatio"),
        "OpenCV": version("opencv-python-headless"),
    }
    return f"| {' | '.join(rows)} |\n{'| --- ' * len(rows)}|\n| {' | '.join(map(str, rows.values()))} |\n"


def table(command: str) -> str:
    if command == "machine":
        return machine()
    name, *arguments = shlex.split(command)
    program = [sys.executable, f"{HERE}/{name}"] if name.endswith(".py") else [f"build/release/bin/{name}"]
    return subprocess.check_output([*program, *arguments], cwd=HERE.parents[1], text=True)


def main() -> None:
    wanted, tables = " ".join(sys.argv[1:]), {}
    for command in TABLE.findall(PAGE.read_text()):
        if wanted in command:
            tables[command] = f"<!-- {command} -->\n{table(command)}"
            print(tables[command], flush=True)
    if not tables:
        sys.exit(f"No command in {PAGE} holds '{wanted}'.")
    if not wanted:
        draft = PAGE.with_suffix(".partial")
        draft.write_text(TABLE.sub(lambda old: tables[old[1]], PAGE.read_text()))
        draft.replace(PAGE)


if __name__ == "__main__":
    main()
