"""`likeness serve` on a large collection, with wrk as its clients on the same cores."""

import contextlib
import json
import random
import re
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bench import inputs, report
from bench.programs import Index, large_collection
from bench.settings import ROOT, WORK, scaled

CROWD = 64
PATHS = 20_000


@dataclass
class Load:
    requests: int
    errors: int
    seconds: float
    median: float
    tail: float  # the 95th percentile


@dataclass
class Server:
    pid: int
    address: str
    token: str

    def ask(self, path: str, body: bytes | None = None) -> Any:
        with contextlib.closing(HTTPConnection(self.address)) as connection:
            headers = {"Authorization": f"Bearer {self.token}"}
            connection.request("POST" if body else "GET", f"/api/{path}", body, headers)
            return json.load(connection.getresponse())

    def load(self, paths: list[str], clients: int, seconds: int) -> Load:
        listing = WORK / "requests.txt"
        listing.write_text("".join(f"/api/{path}\n" for path in paths))
        command = ["wrk", "-t1", f"-c{clients}", f"-d{seconds}", "--timeout=10"]
        command += ["-H", f"Authorization: Bearer {self.token}", f"http://{self.address}"]
        command += ["-s", str(ROOT / "bench/requests.lua"), "--", str(listing)]
        return Load(**json.loads(subprocess.check_output(command).splitlines()[-1]))

    def megabytes(self) -> float:
        """Its own memory, without the pages of files that the kernel may take back."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(r"RssAnon:\s*(\d+)", status)[0]) / 1024


@contextlib.contextmanager
def serving(index: Index, *folders: Path) -> Iterator[Server]:
    command = index.command("serve", "--no-open", "--port", "0", *folders)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        url = urlsplit(process.stdout.readline().strip())
        try:
            yield Server(process.pid, url.netloc, url.query.removeprefix("token="))
        finally:
            process.terminate()


def for_items(pattern: str, items: list[int]) -> list[str]:
    return [pattern.format(item) for item in random.Random(pattern).choices(items, k=PATHS)]


def time_requests(server: Server, items: list[int], new_photo: Path) -> None:
    upload = server.ask("uploads", new_photo.read_bytes())["id"]
    loads = {
        "100 like an item (target: 95% in 20 ms)": (for_items("search?like={}", items), 1),
        "100 like an upload": ([f"search?like={upload}"], 1),
        "the whole grid": (["photos"], 1),
        "thumbnails (target: 5,000 a second)": (for_items("items/{}/thumbnail", items), 6),
    }
    rows = []
    for name, (paths, clients) in loads.items():
        server.load(paths[:1], 1, 1)
        load = server.load(paths, clients, scaled(5))
        times = map(report.duration, (load.median, load.tail))
        rate = f"{load.requests / load.seconds:,.0f}"
        rows.append([name, str(clients), *times, rate, str(load.errors)])
    header = ["request", "clients", "median", "95th percentile", "a second", "errors"]
    report.table(f"Serving {len(items):,} photos", header, rows)


def endure(server: Server, items: list[int]) -> None:
    """What a page asks for: mostly thumbnails, and now and then all the rest."""
    paths = for_items("items/{}/thumbnail", items)
    paths[::20] = for_items("search?like={}", items)[::20]
    paths[1::20] = for_items("items/{}", items)[::20]
    paths[2::100] = ["indexing", "categories"] * (PATHS // 200)
    paths[3::2000] = ["photos", "info"] * (PATHS // 4000)
    seconds, memory = scaled(60), []
    before = server.ask("info")["items"]
    with ThreadPoolExecutor() as pool:
        running = pool.submit(server.load, paths, CROWD, seconds)
        while not running.done():
            memory.append(server.megabytes())
            time.sleep(0.1)
    load, quarter = running.result(), len(memory) // 4
    peaks = (max(memory[n * quarter : (n + 1) * quarter]) for n in range(4))
    rows = [
        ["requests", f"{load.requests:,}"],
        ["errors (target: none)", str(load.errors)],
        ["95th percentile", report.duration(load.tail)],
        ["most memory in each quarter (target: level)", ", ".join(f"{p:.0f} MB" for p in peaks)],
        ["photos indexed meanwhile", f"{server.ask('info')['items'] - before:,}"],
        ["still indexing at the end", "yes" if server.ask("indexing")["running"] else "no"],
    ]
    report.table(f"{CROWD} clients for {seconds} s during indexing", ["", ""], rows)


def run() -> None:
    _, index = large_collection()
    more = inputs.small_jpegs(scaled(10_000))
    # Requests go all over the catalogue, so no trial run would bring it into the page cache.
    subprocess.run(["cat", index.directory / "catalog.db"], stdout=subprocess.DEVNULL, check=True)
    with serving(index) as server:
        items = server.ask("photos")["item"]
        time_requests(server, items, inputs.images_in(more)[0])
    try:
        with serving(index, more) as server:
            endure(server, items)
    finally:
        index.run("remove", more)
