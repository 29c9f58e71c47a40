"""How soon a long PDF is readable, and what a large upload costs the web server in memory."""

import time
from functools import partial

import psutil

from benchmarks.measuring import meanwhile, milliseconds, percentile, print_table
from benchmarks.sample_pdf import text_pdf
from benchmarks.site import Site, fresh_site

MIB = 2**20


def seconds_until_readable(site: Site, pages: int) -> float:
    def upload_and_wait(session: str) -> None:
        material = site.upload(session, pdf, "long.pdf")
        while (status := site.ask("GET", f"/materials/{material}")["status"]) == "pending":
            time.sleep(0.02)
        if status != "complete":
            raise SystemExit(f"The {pages}-page PDF came out {status}.")

    pdf, timings = text_pdf(pages), []
    for _ in range(3):
        session = site.session("reader")["id"]
        timings.append(milliseconds(partial(upload_and_wait, session)))
        site.ask("DELETE", f"/sessions/{session}")
    return percentile(timings) / 1000


def peak_web_memory(site: Site, size: int) -> int:
    web, session = psutil.Process(site.stack.pid("web")), site.session("sender")["id"]
    processes, samples = [web, *web.children()], []
    with meanwhile(lambda: samples.append(sum(one.memory_info().rss for one in processes)), pause=0.005):
        for _ in range(6):
            site.ask("DELETE", f"/materials/{site.upload(session, b'Some words. ' * (size // 12))}")
    return int(max(samples))


def main() -> None:
    with fresh_site() as site:
        seconds = [(f"{pages:,}", seconds_until_readable(site, pages)) for pages in (50, 200, 500, 2000)]
        print_table(["Pages of text", "Seconds from upload to readable"], seconds)
        peaks = [(size, peak_web_memory(site, size * MIB) // MIB) for size in (1, 10, 50)]
        print_table(["Upload, MiB", "The web processes' peak RSS, MiB"], peaks)


main()
