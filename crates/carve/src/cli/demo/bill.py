"""Splits a bill between friends. It has a bug, for `carve demo` to find."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

PEOPLE = 4


def parse_amount(text: str) -> float:
    return float(text)


class BillWindow:
    def __init__(self) -> None:
        self.amount = Gtk.Entry(text="1,280.00")
        self.share = Gtk.Label(label="Not split yet")
        column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=12, margin=24)
        for widget in (self.amount, self.split_button(), self.share):
            column.add(widget)
        window = Gtk.Window(title="Dinner for four", child=column)
        window.connect("destroy", Gtk.main_quit)
        window.show_all()

    def split_button(self) -> Gtk.Button:
        button = Gtk.Button.new_with_mnemonic("_Split the bill")
        button.connect("clicked", self.on_split)
        return button

    def on_split(self, _button: Gtk.Button) -> None:
        share = parse_amount(self.amount.get_text()) / PEOPLE
        self.share.set_text(f"Each pays {share:.2f}")


if __name__ == "__main__":
    bill = BillWindow()
    Gtk.main()
