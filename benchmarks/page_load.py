"""A player's first page on a throttled phone: ``python -m benchmarks.page_load``."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from rokumen.systems import SYSTEMS
from tests.support.browser import Person, launch
from tests.support.server import ServerProcess

SLOW_4G = {"latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 94_000}
CPU_SLOWDOWN = 4
PAINTED = "performance.getEntriesByName('first-contentful-paint')[0].startTime"
FETCHED = "performance.getEntries().map((entry) => entry.transferSize).filter(Boolean)"


def first_load(browser, server, system):
    gm = server.room(system)
    for take in gm.offers("take_ready"):
        gm.do(**take)
    seat, phone = gm.join("Aya"), Person(browser, server, phone=True, language="ja")
    phone.context.add_cookies([{"name": "seat", "value": seat.token, "url": server.url}])
    devtools = phone.context.new_cdp_session(phone.page)
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", {"offline": False, **SLOW_4G})
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
    start = time.perf_counter()
    phone.page.goto(f"/r/{gm.room}", wait_until="commit")
    phone.settle()
    ready, sizes = time.perf_counter() - start, phone.page.evaluate(FETCHED)
    print(
        f"{system}: painted in {phone.page.evaluate(PAINTED) / 1000:.1f} s, ready to tap in"
        f" {ready:.1f} s; {sum(sizes) / 1024:.0f} KB in {len(sizes)} requests"
    )
    phone.context.close()


with (
    TemporaryDirectory() as folder,
    ServerProcess(Path(folder)) as running,
    sync_playwright() as playwright,
):
    chromium = launch(playwright)
    for each in SYSTEMS:
        first_load(chromium, running, each)
