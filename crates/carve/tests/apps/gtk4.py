"""A GTK 4 window that prints what it receives. Its argument is a title."""

import sys
import time

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import Gio, GLib, Gtk

VERTICAL = Gtk.Orientation.VERTICAL


def got(text: str) -> None:
    print("got:", text.replace("\n", "\\n"), flush=True)


def named(widget: Gtk.Widget, name: str) -> Gtk.Widget:
    widget.update_property([Gtk.AccessibleProperty.LABEL], [name])
    return widget


def button(label: str) -> Gtk.Button:
    widget = Gtk.Button.new_with_mnemonic(label)
    widget.connect("clicked", lambda _: got(label.replace("_", "")))
    return widget


def entry(name: str, is_secret: bool = False) -> Gtk.Entry:
    widget = named(Gtk.Entry(visibility=not is_secret), name)
    widget.connect("changed", lambda _: got(f"{name}={widget.get_text()}"))
    return widget


def box_of(children: list[Gtk.Widget], is_vertical: bool = True) -> Gtk.Box:
    box = Gtk.Box(orientation=VERTICAL) if is_vertical else Gtk.Box()
    for child in children:
        box.append(child)
    return box


def ask(window: Gtk.Window) -> None:
    dialog = Gtk.MessageDialog(
        transient_for=window, modal=True, text="Delete 3 files?", buttons=Gtk.ButtonsType.YES_NO
    )
    dialog.set_title("Question")

    def answered(_: Gtk.Dialog, answer: int) -> None:
        got("Yes" if answer == Gtk.ResponseType.YES else "No")
        dialog.destroy()

    dialog.connect("response", answered)
    dialog.present()


def menu_button(window: Gtk.Window) -> Gtk.Widget:
    menu, actions = Gio.Menu(), Gio.SimpleActionGroup()
    for label in ["Open", "Erase"]:
        action = Gio.SimpleAction(name=label)
        action.connect("activate", lambda action, _: got(action.get_name()))
        actions.add_action(action)
        menu.append(label, f"file.{label}")
    window.insert_action_group("file", actions)
    return Gtk.MenuButton(label="File", menu_model=menu, halign=Gtk.Align.START)


def pages() -> Gtk.Widget:
    stack = Gtk.Stack()
    for name in ["One", "Two"]:
        stack.add_titled(box_of([button(f"On page {name}")]), name, name)
    return box_of([Gtk.StackSwitcher(stack=stack), stack])


def form(window: Gtk.Window) -> Gtk.Widget:
    notes = named(Gtk.TextView(), "Notes")
    notes.get_buffer().connect("changed", lambda text: got(f"Notes={text.props.text}"))
    gift = Gtk.CheckButton(label="Gift")
    gift.connect("toggled", lambda _: got(f"Gift={gift.get_active()}".lower()))
    volume = named(Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1), "Volume")
    volume.connect("value-changed", lambda _: got(f"Volume={volume.get_value():.0f}"))
    size = named(Gtk.DropDown.new_from_strings(["Small", "Large"]), "Size")
    size.connect(
        "notify::selected", lambda *_: got(f"Size={size.get_selected_item().get_string()}")
    )
    labels = ["Save", "_Delete", "Send", "Ask", "Hang", "Vanish", "Locked"]
    buttons = {label: button(label) for label in labels}
    row = box_of(list(buttons.values()), is_vertical=False)
    buttons["Ask"].connect("clicked", lambda _: ask(window))
    buttons["Hang"].connect("clicked", lambda _: time.sleep(3600))
    buttons["Vanish"].connect("clicked", row.remove)
    buttons["Locked"].set_sensitive(False)
    rows = box_of([button(f"Row {number}") for number in range(40)])
    fields = [entry("Name"), entry("Password", is_secret=True)]
    areas = [Gtk.ScrolledWindow(child=child, min_content_height=80) for child in [notes, rows]]
    window.set_child(
        box_of([menu_button(window), *fields, areas[0], gift, volume, size, row, areas[1], pages()])
    )
    return fields[0]


def main() -> None:
    window, loop = Gtk.Window(title=sys.argv[1], default_width=500), GLib.MainLoop()
    form(window).grab_focus()
    window.connect("close-request", lambda _: loop.quit())
    window.present()
    loop.run()


main()
