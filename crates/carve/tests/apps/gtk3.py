"""A GTK 3 window that prints what it gets. Arguments: a title, then `table`, `traps` or `above`."""

import sys
import time

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def got(text: str) -> None:
    print("got:", text.replace("\n", "\\n"), flush=True)


def named(widget: Gtk.Widget, name: str) -> Gtk.Widget:
    widget.get_accessible().set_name(name)
    return widget


def button(label: str) -> Gtk.Button:
    widget = Gtk.Button.new_with_mnemonic(label)
    widget.connect("clicked", lambda _: got(label.replace("_", "")))
    return widget


def entry(name: str, is_secret: bool = False) -> Gtk.Entry:
    widget = named(Gtk.Entry(visibility=not is_secret, activates_default=True), name)
    widget.connect("changed", lambda _: got(f"{name}={widget.get_text()}"))
    return widget


def scrolled(child: Gtk.Widget, height: int) -> Gtk.Widget:
    area = Gtk.ScrolledWindow(min_content_height=height)
    area.add(child)
    return area


def ask(window: Gtk.Window) -> None:
    buttons = Gtk.ButtonsType.YES_NO
    dialog = Gtk.MessageDialog(transient_for=window, text="Delete 3 files?", buttons=buttons)
    dialog.set_title("Question")
    got("Yes" if dialog.run() == Gtk.ResponseType.YES else "No")
    dialog.destroy()


def menu_bar(window: Gtk.Window) -> Gtk.Widget:
    keys, menu, bar = Gtk.AccelGroup(), Gtk.Menu(), Gtk.MenuBar()
    window.add_accel_group(keys)
    for label, chord in [("_Open", "<Control>o"), ("_Erase", "<Control>e")]:
        item = Gtk.MenuItem.new_with_mnemonic(label)
        key, held = Gtk.accelerator_parse(chord)
        item.add_accelerator("activate", keys, key, held, Gtk.AccelFlags.VISIBLE)
        item.connect("activate", lambda _, label=label: got(label[1:]))
        menu.add(item)
    for number in range(30):
        item = Gtk.MenuItem(label=f"Recent {number}")
        item.connect("activate", lambda item: got(item.get_label()))
        menu.add(item)
    top = Gtk.MenuItem.new_with_mnemonic("_File")
    top.set_submenu(menu)
    bar.add(top)
    return bar


def form(window: Gtk.Window) -> Gtk.Widget:
    notes = named(Gtk.TextView(), "Notes")
    notes.get_buffer().connect("changed", lambda text: got(f"Notes={text.props.text}"))
    gift = Gtk.CheckButton(label="Gift")
    gift.connect("toggled", lambda _: got(f"Gift={gift.get_active()}".lower()))
    volume = named(Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1), "Volume")
    volume.connect("value-changed", lambda _: got(f"Volume={volume.get_value():.0f}"))
    size = named(Gtk.ComboBoxText(), "Size")
    for option in ["Small", "Large"]:
        size.append_text(option)
    size.set_active(0)
    size.connect("changed", lambda _: got(f"Size={size.get_active_text()}"))
    labels = ["Save", "_Delete", "Send", "Ask", "Hang", "Vanish", "Locked"]
    save, delete, send, asks, hang, vanish, locked = map(button, labels)
    asks.connect("clicked", lambda _: ask(window))
    hang.connect("clicked", lambda _: time.sleep(3600))
    vanish.connect("clicked", lambda _: vanish.destroy())
    locked.set_sensitive(False)
    buttons, rows = Gtk.Box(), Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    for widget in [save, delete, send, asks, hang, vanish, locked]:
        buttons.add(widget)
    for number in range(40):
        rows.add(button(f"Row {number}"))
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    fields = [entry("Name"), entry("Password", is_secret=True), scrolled(notes, 50)]
    for widget in [menu_bar(window), *fields, gift, volume, size, buttons, scrolled(rows, 100)]:
        box.add(widget)
    window.add(box)
    send.set_can_default(True)
    send.grab_default()
    fields[0].grab_focus()
    return box


def table(window: Gtk.Window) -> None:
    store = Gtk.ListStore(str, str)
    for number in range(100_000):
        store.insert_with_valuesv(-1, [0, 1], [f"Row {number}", str(number * 7)])
    view = Gtk.TreeView(model=store, fixed_height_mode=True)
    for index, title in enumerate(["Label", "Number"]):
        column = Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index)
        column.set_sizing(Gtk.TreeViewColumnSizing.FIXED)
        column.set_fixed_width(150)
        view.append_column(column)
    view.connect("row-activated", lambda _, path, column: got(store[path][0]))
    window.add(scrolled(view, 400))


def traps(window: Gtk.Window) -> None:
    keys, menu, bar = Gtk.AccelGroup(), Gtk.Menu(), Gtk.MenuBar()
    window.add_accel_group(keys)
    for chord in ["<Control>semicolon", "numbersign", "<Control>a"]:
        item = Gtk.MenuItem(label=f"Remove by {chord}")
        key, held = Gtk.accelerator_parse(chord)
        item.add_accelerator("activate", keys, key, held, Gtk.AccelFlags.VISIBLE)
        item.connect("activate", lambda item: got(item.get_label()))
        menu.add(item)
    bar.add(Gtk.MenuItem(label="File", submenu=menu))
    link = Gtk.Label(label='<a href="account">Delete account</a>', use_markup=True)
    link.connect("activate-link", lambda *_: got("Link") or True)
    code, delete = named(Gtk.Entry(), "Code"), button("Delete")
    code.connect("changed", lambda _: len(code.get_text()) == 4 and delete.grab_focus())
    box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    for widget in [bar, entry("Name"), entry("Password", True), link, code, delete, button("Save")]:
        box.add(widget)
    window.add(box)


def main() -> None:
    window = Gtk.Window(title=sys.argv[1], default_width=500)
    {"table": table, "traps": traps}.get(sys.argv[-1], form)(window)
    window.set_keep_above("above" in sys.argv)
    window.connect("destroy", Gtk.main_quit)
    window.show_all()
    Gtk.main()


main()
