import os
import shutil

import httpx
import pytest
from web.driving import PATIENCE, running_app


def _missing(reason):
    (pytest.fail if os.environ.get("COINCIDE_REQUIRE_ALL") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`coincide app`, with an empty folder as its working, home and temporary folder."""
    with running_app(tmp_path_factory.mktemp("server")) as app:
        yield app


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server.address, timeout=PATIENCE, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        _missing("the page's browser tests need chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture
def page(browser, server):
    """A new tab. The test fails if a script fails, the security policy is broken, or a request goes elsewhere."""
    faults = []

    def note_request(request):
        if not request.url.removeprefix("blob:").startswith((server.address, "data:")):
            faults.append(f"request to {request.url}")

    with browser.new_context(base_url=server.address, permissions=["clipboard-read", "clipboard-write"]) as context:
        context.set_default_timeout(1000 * PATIENCE)
        context.on("request", note_request)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults


@pytest.fixture(scope="session")
def axe():
    try:
        from axe_playwright_python.sync_playwright import Axe
    except ImportError:
        _missing("the accessibility tests need the package axe-playwright-python")
    return Axe()
