"""Whole runs, by the clock: a crawl beside Scrapy's, two processes beside one, and peak memory as a crawl grows."""

from __future__ import annotations

import json
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import pages
from benchmarks.measure import Options, table

_CONCURRENCY = 16
_PER_LISTING = 19
_RUN = [sys.executable, "-m", "elog2xslt.cli", "run", "--quiet"]
_LISTING = """
    product(S, X) <- page(_, S), subelem(S, css("article.product"), X).
    title(S, X)   <- product(_, S), subelem(S, css("h3 a"), X).
    price(S, X)   <- product(_, S), subelem(S, css("p.price"), X).
"""
_CRAWL = f"""{_LISTING}
    page(S, X)    <- page(_, S), subatt(S, css("a.next"), href, U), getDocument(U, X).
    detail(S, X)  <- product(_, S), subatt(S, css("h3 a"), href, U), getDocument(U, X).
    seller(S, X)  <- detail(_, S), subelem(S, css("p.seller"), X).
    @hide detail.
"""
_SPIDER = """
import scrapy

class Shop(scrapy.Spider):
    name = "shop"

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield from response.follow_all(css="a.next")
        for product in response.css("article.product"):
            link = product.css("h3 a")[0]
            record = {"title": link.css("::text").get(), "price": product.css("p.price::text").get()}
            yield response.follow(link, self.detail, cb_kwargs={"record": record})

    def detail(self, response, record):
        yield {**record, "seller": response.css("p.seller::text").get()}
"""
# A small process in between, since a child's peak memory starts from its parent's.
_TIMER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""
_SCRAPY_SETTINGS = {
    "CONCURRENT_REQUESTS": _CONCURRENCY,
    "CONCURRENT_REQUESTS_PER_DOMAIN": _CONCURRENCY,
    "DOWNLOAD_DELAY": 0,
    "ROBOTSTXT_OBEY": 1,
    "LOG_LEVEL": "ERROR",
    "TELNETCONSOLE_ENABLED": 0,
    "REMOTE_CONTROL_ENABLED": 0,
}


class _Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def main(options: Options) -> None:
    parts = {"scrapy": _beside_scrapy, "processes": _processes, "memory": _memory}
    for name, part in parts.items():
        if options.only in name:
            with TemporaryDirectory() as folder:
                Path(folder, "crawl.elog").write_text(_CRAWL)
                part(Path(folder))


def _cost(command: list[str], folder: Path) -> _Cost:
    timed = subprocess.run([sys.executable, "-c", _TIMER, *command], cwd=folder, stdout=subprocess.PIPE, check=True)
    seconds, cpu_seconds, peak = map(float, timed.stdout.split())
    return _Cost(seconds, cpu_seconds, peak / (1e6 if sys.platform == "darwin" else 1e3))


def _records(file: Path) -> list[str]:
    return sorted(json.dumps(json.loads(line), sort_keys=True) for line in file.read_bytes().splitlines())


def _crawl(url: str) -> list[str]:
    return [*_RUN, "crawl.elog", url, "--delay", "0", "--concurrency", str(_CONCURRENCY), "-o", "ours.jsonl"]


def _beside_scrapy(folder: Path) -> None:
    Path(folder, "spider.py").write_text(_SPIDER)
    settings = [f"--set={name}={value}" for name, value in _SCRAPY_SETTINGS.items()]
    with _shop(2000) as url:
        ours = _cost(_crawl(url), folder)
        spider = ["runspider", "spider.py", "-a", f"url={url}", "-O", "theirs.jsonl", *settings]
        theirs = _cost([sys.executable, "-m", "scrapy", *spider], folder)
    records = _records(folder / "ours.jsonl")
    assert len(records) == 1900
    assert records == _records(folder / "theirs.jsonl")
    _compare(f"2,000 pages, {_CONCURRENCY} at once", {"Scrapy": theirs, "elog2xslt": ours})


def _processes(folder: Path) -> None:
    Path(folder, "listing.elog").write_text(_LISTING)
    Path(folder, "saved").mkdir()
    page = pages.listing(100, menu_links=100)
    for number in range(3000):
        Path(folder, "saved", f"{number}.html").write_bytes(page.replace(b"amber", b"n%d" % number))
    costs = {f"-j {n}": _cost([*_RUN, "listing.elog", "saved", f"-j{n}", "-o", f"{n}.jsonl"], folder) for n in (1, 2)}
    assert (folder / "1.jsonl").read_bytes() == (folder / "2.jsonl").read_bytes()
    _compare(f"3,000 files of {len(page) // 1000} KB", costs)


def _compare(heading: str, costs: dict[str, _Cost]) -> None:
    first = next(iter(costs.values())).seconds
    rows = ([n, f"{c.seconds:.1f} s", f"{c.cpu_seconds:.1f} s", f"{first / c.seconds:.2f}×"] for n, c in costs.items())
    table([heading, "Time", "CPU time", "Speed"], rows)


def _memory(folder: Path) -> None:
    peaks = {}
    for count in (2000, 20_000):
        with _shop(count) as url:
            peaks[count] = _cost(_crawl(url), folder).megabytes
        with (folder / "ours.jsonl").open("rb") as lines:
            assert sum(1 for _ in lines) == count // (_PER_LISTING + 1) * _PER_LISTING
    rows = ([f"{count:,}", f"{peak:.0f} MB", f"{peak / peaks[2000]:.2f}×"] for count, peak in peaks.items())
    table(["Pages crawled to JSON Lines", "Peak memory", "Ratio"], rows)


@contextmanager
def _shop(page_count: int) -> Iterator[str]:
    """Serves from a process of its own, so that the server's work is not counted."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-m", __name__, str(listener.fileno()), str(page_count // (_PER_LISTING + 1))]
        with subprocess.Popen(command, pass_fds=[listener.fileno()], stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                server.stdout.readline()
                yield f"http://127.0.0.1:{listener.getsockname()[1]}/list/0"
            finally:
                server.kill()


def _serve(descriptor: int, listings: int) -> None:
    from aiohttp import web

    frame = pages.document(["\0"], menu_links=50)

    async def page(request: web.Request) -> web.Response:
        number = int(request.match_info["number"])
        if request.match_info["kind"] == "p":
            body = f'<h1>{pages.words(number, 4)}</h1><p class="seller">Seller {number}</p>'
        else:
            body = "".join(map(pages.product, range(number * _PER_LISTING, (number + 1) * _PER_LISTING)))
            body += f'<a class="next" href="{number + 1}">Next</a>' * (number + 1 < listings)
        return web.Response(body=frame.replace(b"\0", body.encode()), content_type="text/html")

    shop = web.Application()
    shop.router.add_get("/{kind}/{number}", page)
    web.run_app(shop, sock=socket.socket(fileno=descriptor), access_log=None, print=lambda _: print(flush=True))


if __name__ == "__main__":
    _serve(*map(int, sys.argv[1:]))
