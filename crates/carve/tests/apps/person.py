"""A person at a headless GNOME. Arguments: `share` or `decline`, or `keys` and some chords.

A chord is evdev codes joined by `+`. After `share` may come a control to focus while GNOME asks.
`stay` is `keys` on a keyboard that then stays plugged in.
"""

import sys
import time
from collections.abc import Iterator

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, Gio, GLib

MUTTER = "org.gnome.Mutter.RemoteDesktop"


def controls(node: Atspi.Accessible) -> Iterator[Atspi.Accessible]:
    yield node
    for index in range(node.get_child_count()):
        yield from controls(node.get_child_at_index(index))


def answer(label: str, to_focus: list[str]) -> None:
    """Waits for the portal's dialog, turns on its switch if it has one, and presses a button."""
    while True:
        desktop = Atspi.get_desktop(0)
        apps = [desktop.get_child_at_index(it) for it in range(desktop.get_child_count())]
        shown = [it for app in apps if "portal-gnome" in app.get_name() for it in controls(app)]
        buttons = [it for it in shown if it.get_role() == Atspi.Role.PUSH_BUTTON]
        if wanted := [it for it in buttons if it.get_name().endswith(label)]:
            break
        time.sleep(0.1)
    for control in shown:
        if control.get_role() == Atspi.Role.CHECK_BOX:
            control.do_action(0)
    for app in apps if to_focus else []:
        for control in controls(app) if app.get_name() == "gtk3.py" else []:
            if control.get_name() in to_focus:
                control.grab_focus()
    time.sleep(0.5)
    wanted[0].do_action(0)


def press(chords: list[list[int]]) -> None:
    bus = Gio.bus_get_sync(Gio.BusType.SESSION)

    def call(path: str, interface: str, method: str, body: GLib.Variant = None) -> GLib.Variant:
        return bus.call_sync(MUTTER, path, interface, method, body, None, 0, -1)

    (session,) = call("/" + MUTTER.replace(".", "/"), MUTTER, "CreateSession")
    call(session, f"{MUTTER}.Session", "Start")
    for chord in chords:
        for code, is_down in [(it, True) for it in chord] + [(it, False) for it in chord[::-1]]:
            stroke = GLib.Variant("(ub)", (code, is_down))
            call(session, f"{MUTTER}.Session", "NotifyKeyboardKeycode", stroke)
        time.sleep(0.05)
    if sys.argv[1] == "stay":
        time.sleep(3600)


if sys.argv[1] in ["keys", "stay"]:
    press([[int(code) for code in it.split("+")] for it in sys.argv[2:]])
else:
    answer({"share": "Share", "decline": "Cancel"}[sys.argv[1]], sys.argv[2:])
