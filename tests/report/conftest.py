import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("install Chromium (Debian's chromium) to drive the HTML reports")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture(params=[1280, 320])
def page(browser, site, request):
    """Every test also holds that no error is logged, and that nothing outside the reports is asked for."""
    root = f"{site.as_uri()}/"
    page = browser.new_page(offline=True, base_url=root, viewport={"width": request.param, "height": 700})
    page.set_default_timeout(15_000)
    faults = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda asked: asked.url.startswith(root) or faults.append(asked.url))
    yield page
    page.close()
    assert faults == []
