"""A Qt window that prints what it receives. Arguments: a title, then `table` for a long one."""

import sys
import time

from PyQt5 import QtWidgets as widgets
from PyQt5.QtCore import QAbstractTableModel, QModelIndex, Qt


def got(text: str) -> None:
    print("got:", text.replace("\n", "\\n"), flush=True)


def named(widget: widgets.QWidget, name: str) -> widgets.QWidget:
    widget.setAccessibleName(name)
    return widget


def button(label: str) -> widgets.QPushButton:
    widget = widgets.QPushButton(label, autoDefault=False)
    widget.clicked.connect(lambda: got(label.replace("&", "")))
    return widget


def entry(name: str) -> widgets.QLineEdit:
    widget = named(widgets.QLineEdit(), name)
    widget.textChanged.connect(lambda text: got(f"{name}={text}"))
    return widget


def holding(layout: widgets.QLayout, children: list[widgets.QWidget]) -> widgets.QWidget:
    holder = widgets.QWidget()
    for child in children:
        layout.addWidget(child)
    holder.setLayout(layout)
    return holder


def ask(window: widgets.QWidget) -> None:
    answer = widgets.QMessageBox.question(window, "Question", "Delete 3 files?")
    got("Yes" if answer == widgets.QMessageBox.Yes else "No")


def offer(field: widgets.QWidget) -> None:
    menu = widgets.QMenu(field)
    menu.addAction("&Discard", lambda: got("Discard"))
    menu.popup(field.mapToGlobal(field.rect().topLeft()))


def form(window: widgets.QDialog) -> widgets.QWidget:
    bar = widgets.QMenuBar(window)
    menu = bar.addMenu("&File")
    menu.addAction("&Open", lambda: got("Open"), "Ctrl+O")
    menu.addAction("&Erase", lambda: got("Erase"), "Ctrl+E")
    name, password = entry("Name"), entry("Password")
    name.setContextMenuPolicy(Qt.CustomContextMenu)
    name.customContextMenuRequested.connect(lambda: offer(name))
    widgets.QShortcut("F2", window, lambda: offer(name))
    password.setEchoMode(widgets.QLineEdit.Password)
    notes = named(widgets.QPlainTextEdit(), "Notes")
    notes.textChanged.connect(lambda: got(f"Notes={notes.toPlainText()}"))
    gift = widgets.QCheckBox("Gift")
    gift.toggled.connect(lambda is_on: got(f"Gift={is_on}".lower()))
    volume = named(widgets.QSlider(Qt.Horizontal, maximum=100), "Volume")
    volume.valueChanged.connect(lambda value: got(f"Volume={value}"))
    size, size_label = widgets.QComboBox(), widgets.QLabel("Size")
    size.addItems(["Small", *(f"Size {n}" for n in range(40)), "Large"])
    size.currentTextChanged.connect(lambda text: got(f"Size={text}"))
    size_label.setBuddy(size)
    labels = ["Save", "&Delete", "Send", "Ask", "Hang", "Vanish", "Locked"]
    buttons = {label: button(label) for label in labels}
    buttons["Ask"].clicked.connect(lambda: ask(window))
    buttons["Hang"].clicked.connect(lambda: time.sleep(3600))
    buttons["Vanish"].clicked.connect(buttons["Vanish"].deleteLater)
    buttons["Locked"].setEnabled(False)
    rows = widgets.QScrollArea(maximumHeight=100)
    rows.setWidget(holding(widgets.QVBoxLayout(), [button(f"Row {n}") for n in range(40)]))
    row = holding(widgets.QHBoxLayout(), list(buttons.values()))
    parts = [bar, name, password, notes, gift, volume, size_label, size, row, rows]
    content = holding(widgets.QVBoxLayout(), parts)
    content.setParent(window)
    buttons["Send"].setDefault(True)
    name.setFocus()
    return content


class Rows(QAbstractTableModel):
    def rowCount(self, _: QModelIndex) -> int:
        return 100_000

    def columnCount(self, _: QModelIndex) -> int:
        return 2

    def data(self, index: QModelIndex, role: int) -> str | None:
        cells = [f"Row {index.row()}", str(index.row() * 7)]
        return cells[index.column()] if role == Qt.DisplayRole else None


def table(window: widgets.QDialog) -> widgets.QWidget:
    view = widgets.QTableView(minimumHeight=400)
    view.setModel(Rows(window))
    view.doubleClicked.connect(lambda index: got(f"Row {index.row()}"))
    return view


def main() -> None:
    app = widgets.QApplication([])
    window = widgets.QDialog(windowTitle=sys.argv[1])
    content = (table if "table" in sys.argv else form)(window)
    widgets.QVBoxLayout(window).addWidget(content)
    window.show()
    app.exec()


main()
