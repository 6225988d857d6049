"""Starting the app, and doing on its page what a user does."""

import base64
import contextlib
import json
import os
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from coincide.web import actions

PATIENCE = 90  # seconds for any one step, which a busy machine may need


class App(NamedTuple):
    address: str
    process: subprocess.Popen
    folder: Path


@contextlib.contextmanager
def running_app(folder, arguments=("--port", "0")):
    process = subprocess.Popen(
        [sys.executable, "-m", "coincide", "app", "--no-open", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder), "HOME": str(folder)},
    )
    with process:
        try:
            yield App(process.stdout.readline().strip(), process, folder)
        finally:
            process.terminate()


def example(name):
    """An example file as Excel would copy it."""
    return (files("coincide") / "examples" / name).read_text("utf-8").replace(",", "\t")


def file(name, content):
    """A file as a submission carries it."""
    return {"name": name, "content": base64.b64encode(content).decode()}


def ask(action, command="ac1", **submission):
    """The reply to a submission, without a server."""
    reply = actions.act(action, json.dumps({"command": command, **submission}).encode())
    return json.loads(reply.content)


def field(page, label):
    return page.get_by_label(label, exact=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def paste(page, box, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    box.focus()
    page.keyboard.press("ControlOrMeta+V")


def cell(page, row, column):
    return field(page, f"Row {row}, column {column}")


def headline(page):
    return page.locator("#result .headline").first


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path().read_bytes()


def fill_plan(page):
    """Choose a planned AC1 that fits the example, and fill in every field."""
    page.get_by_label("Planned analysis").check()
    field(page, "Categories").first.fill("A, B, C")
    for box in page.locator("textarea[name^='design.'], textarea[name^='definitions.']").all():
        box.fill(f"Text for {box.get_attribute('name')}")
    field(page, "Ratings per unit").fill("4")
    field(page, "Number of units").fill("8")
    for box in page.locator("[name^='confirm.']").all():
        box.check()
