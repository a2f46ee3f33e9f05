"""usage: tidy_groups.py [FILE.cpp...]

Prints our compiled sources, or those given, with a line for all of one folder that are compiled alike. The
longest lines come first, so that no core is left with a long one at the end.
"""

import json
import os
import re
import sys
from pathlib import Path

groups: dict[tuple[Path, str], list[Path]] = {}
seen: set[Path] = set()
wanted = {Path(name).resolve() for name in sys.argv[1:]}
for build in ("lint", "python"):
    for entry in json.loads(Path(f"build/{build}/compile_commands.json").read_text()):
        file = Path(entry["file"])
        ours = file.is_relative_to(Path.cwd()) and not file.is_relative_to(Path("build").resolve())
        if ours and file.suffix == ".cpp" and file not in seen and (file in wanted or not wanted):
            seen.add(file)
            options = re.sub(r" -o .*", "", entry["command"])
            groups.setdefault((file.parent, options), []).append(file.relative_to(Path.cwd()))
# Elsewhere, a module whose optional library is missing has no command to be checked with.
if "CI" in os.environ and not wanted:
    sources = {
        file for top in ("app", "engine", "ui", "tests") for file in Path(top).resolve().rglob("*.cpp")
    }
    built_otherwise = re.compile("cuda/module|cudnn|system/(macos|windows)")
    if missed := [str(file) for file in sources - seen if not built_otherwise.search(str(file))]:
        sys.exit(f"These would not be checked: {', '.join(missed)}")
for files in sorted(groups.values(), key=len, reverse=True):
    print(*sorted(files))
