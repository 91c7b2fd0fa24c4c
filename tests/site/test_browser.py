"""The site in real Chromium, opened from a folder."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

PLAY = "bonfire/plays-2/claim-every-play-wins.html"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("RULESLAWYER_REQUIRE_BROWSER") else pytest.skip)(
            "no Chromium on the PATH"
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, bonfire_site):
    """Opens a page, and afterwards fails on any complaint and any request that leaves the folder."""

    @contextmanager
    def opened(address, **options):
        trouble, root = [], f"{bonfire_site.as_uri()}/"
        with browser.new_context(offline=True, **options) as context:
            page = context.new_page()
            page.on("console", lambda message: trouble.append(message.text))
            page.on("pageerror", lambda error: trouble.append(error))
            page.on("requestfailed", lambda request: trouble.append(request.url))
            page.on("request", lambda request: request.url.startswith(root) or trouble.append(request.url))
            page.goto(root + address)
            yield page
        assert trouble == []

    return opened


def expect_call(page, number):
    expect(page.locator(".step:visible")).to_contain_text([f"Call {number},"])
    expect(page.locator(".step:visible")).to_have_count(1)
    expect(page.locator("output")).to_have_text(f"{number} of 4")


def test_stepping_by_mouse(visit):
    with visit("index.html") as page:
        page.get_by_role("link", name="Answers").click()
        page.locator("li", has_text="The team wins whatever").get_by_role("link").click()
        expect_call(page, 1)
        table = page.locator(".step:visible .owners").inner_text()
        page.get_by_role("button", name="Next").click()
        expect_call(page, 2)
        assert page.locator(".step:visible .owners").inner_text() != table
        expect(page.locator(".step:visible mark").first).to_be_visible()
        page.get_by_role("link", name="Call 4").click()
        expect(page.locator(".step:visible")).to_contain_text("nobody wins")
        expect(page.get_by_role("button", name="Next")).to_be_disabled()
        page.get_by_role("button", name="Back").click()
        expect_call(page, 3)


def test_stepping_by_keyboard(visit):
    with visit(f"{PLAY}#step-2") as page:
        expect_call(page, 2)
        for key, call in [("ArrowLeft", 1), ("ArrowLeft", 1), ("ArrowRight", 2)]:
            page.keyboard.press(key)
            expect_call(page, call)
        page.get_by_role("button", name="Next").focus()
        for key, call in [("Enter", 3), ("End", 4), ("ArrowRight", 4), ("Home", 1)]:
            page.keyboard.press(key)
            expect_call(page, call)


def test_a_matrix_cell_leads_to_its_play(visit):
    with visit("bonfire/matrix.html") as page:
        page.get_by_role("link", name="a_hit_clears and a_miss_fails: settled").click()
        expect(page.locator("h1")).to_have_text("Two rules meet: a_hit_clears and a_miss_fails")
        expect(page.locator(".step")).to_contain_text("Ann plays")
        expect(page.locator(".step")).to_contain_text("as this move begins")


def test_every_move_shows_without_javascript(visit):
    with visit(PLAY, java_script_enabled=False) as page:
        assert page.locator(".step:visible").count() == 4
        assert page.locator("button:visible").count() == 0


def test_every_move_shows_on_paper_in_dark_ink(visit):
    with visit(PLAY, color_scheme="dark") as page:
        expect(page.locator("body")).not_to_have_css("background-color", "rgb(255, 255, 255)")
        page.emulate_media(media="print")
        expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
        expect(page.locator(".step:visible")).to_have_count(4)
        expect(page.locator("button:visible")).to_have_count(0)


def test_every_kind_of_page_fits_a_phone(visit, bonfire_site):
    with visit("index.html", viewport={"width": 340, "height": 640}) as page:
        for path in (bonfire_site / PLAY, *bonfire_site.glob("*/*.html")):
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 340, path
            assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)"), path
