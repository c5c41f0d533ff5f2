"""Reads a window's controls as a peer's user would, once for each process ID on standard input.

Usage: look.py pyatspi|xa11y. Each answer is one line of JSON.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any


def walk(node: Any) -> Iterator[dict[str, object]]:
    import pyatspi

    component = node.get_component_iface()
    box = component.get_extents(pyatspi.DESKTOP_COORDS) if component else None
    yield {
        "role": node.getRoleName(),
        "name": node.name,
        "showing": node.getState().contains(pyatspi.STATE_SHOWING),
        "bounds": [box.x, box.y, box.width, box.height] if box else None,
    }
    for child in filter(None, node):
        yield from walk(child)


def with_pyatspi(pid: int) -> object:
    import pyatspi

    apps = filter(None, pyatspi.Registry.getDesktop(0))
    return list(walk(next(app for app in apps if app.get_process_id() == pid)))


def with_xa11y(pid: int) -> object:
    import xa11y

    return xa11y.App.by_pid(pid).dump()


def main() -> None:
    look = {"pyatspi": with_pyatspi, "xa11y": with_xa11y}[sys.argv[1]]
    for line in sys.stdin:
        print(json.dumps(look(int(line))), flush=True)


main()
