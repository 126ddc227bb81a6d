"""Takes a picture of the graph browser, with the Chromium on the PATH.

usage: python scripts/screenshot.py DB VIEW PICTURE, where VIEW is the address from its "?" on
"""

import shutil
import sys
from threading import Thread

from playwright.sync_api import sync_playwright

from kb import KnowledgeBase

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


def main(db: str, view: str, picture: str) -> None:
    with (
        KnowledgeBase.open(db) as base,
        base.browse(port=0) as server,
        sync_playwright() as driver,
    ):
        Thread(target=server.serve_forever, daemon=True).start()
        chromium = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = chromium.new_page(viewport={"width": 1360, "height": 760}, device_scale_factor=1.5)
        page.goto(server.url + view)
        page.wait_for_selector("body[aria-busy=false]")
        page.screenshot(path=picture)
        server.shutdown()


if __name__ == "__main__":
    main(*sys.argv[1:])
