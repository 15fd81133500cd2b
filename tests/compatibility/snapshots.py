"""Records today's public surfaces, unless that would hide a break: `python -m tests.compatibility.snapshots`."""

import json
import sys
from pathlib import Path

from tests.compatibility.breaks import breaks
from tests.compatibility.surfaces import SURFACES, routes_of

RECORDED = Path(__file__).parent / "released"


def broken_since(file, today):
    then = json.loads(file.read_text(encoding="utf-8"))
    return breaks(routes_of(then), routes_of(today)) if "openapi" in then else breaks(then, today)


def update(folder, surfaces):
    """Returns the breaks. If there is one, nothing is written."""
    today = {folder / f"{name}.json": describe() for name, describe in surfaces.items()}
    found = [line for file, surface in today.items() if file.exists() for line in broken_since(file, surface)]
    if not found:
        folder.mkdir(exist_ok=True)
        for file, surface in today.items():
            file.write_text(_in_lines(surface) + "\n", encoding="utf-8")
    return found


def _in_lines(value, indent=""):
    """JSON that is broken only where a line would be long, so that a diff can be read."""
    line = json.dumps(value, sort_keys=True)
    if len(line) <= 240 or not isinstance(value, dict):
        return line
    fields = (f"{indent} {json.dumps(key)}: {_in_lines(value[key], indent + ' ')}" for key in sorted(value))
    return "{\n" + ",\n".join(fields) + f"\n{indent}}}"


if __name__ == "__main__":
    if found := update(RECORDED, SURFACES):
        sys.exit("\n".join(["Nothing was recorded, since these changes would break a released program:", *found]))
    print(f"Recorded {', '.join(SURFACES)}.")
