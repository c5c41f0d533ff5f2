"""A GTK 3 window whose buttons fail in different ways. Arguments: the labels of more buttons."""

import os
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def divide(button: Gtk.Button) -> None:
    button.set_label(f"Got {6 // 0}")


def abort(_: Gtk.Button) -> None:
    os.abort()


def chatter(_: Gtk.Button) -> None:
    print("warning at fragile.py:1: \n" * 20_000 + "last words")


def build() -> Gtk.Box:
    column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
    actions = {"_Divide": divide, "Abort": abort, "Chatter": chatter, "Leave": Gtk.main_quit}
    for label, action in (actions | dict.fromkeys(sys.argv[1:], chatter)).items():
        button = Gtk.Button.new_with_mnemonic(label)
        button.connect("clicked", action)
        column.add(button)
    return column


print("starting")
Gtk.Window(title="Fragile", child=build()).show_all()
Gtk.main()
