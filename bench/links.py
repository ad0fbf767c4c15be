#!/usr/bin/env python3
"""Times pr_gpu links on a folder of HTML pages against Python's parsers with urljoin, and prints Markdown.

The peers run on all cores and, like pr_gpu, resolve a link once for each folder. They know the common rules only:
no mirrors with queries, and no linked folders. All must find the same edges.
"""

import argparse
import functools
import importlib
import multiprocessing
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit

Tags = list[tuple[str, Mapping[str, str | None]]]
Links = dict[str, set[str]]

LINK_ATTRIBUTES = {"a": "href", "area": "href", "frame": "src", "iframe": "src"}
WANTED = (*LINK_ATTRIBUTES, "base", "meta")


def lxml_tags(page: bytes) -> Tags:
    etree = importlib.import_module("lxml.etree")
    tree = etree.fromstring(page, etree.HTMLParser(encoding="utf-8", collect_ids=False, huge_tree=True))
    return [] if tree is None else [(element.tag, element.attrib) for element in tree.iter(*WANTED)]


def standard_tags(page: bytes) -> Tags:
    tags: Tags = []

    class Collector(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            if tag in WANTED:
                tags.append((tag, dict(reversed(attrs))))

    Collector().feed(page.decode(errors="replace"))
    return tags


PEERS: dict[str, Callable[[bytes], Tags]] = {"lxml": lxml_tags, "html.parser": standard_tags}


@functools.lru_cache(maxsize=1 << 16)
def page_at(root: str, base: str, href: str) -> str | None:
    is_from_root = href.startswith("/") and not href.startswith("//")
    url = urlsplit(urljoin("file://" + quote(root), "." + href) if is_from_root else urljoin(base, href))
    path = unquote(url.path)
    if url.scheme != "file" or url.netloc or not (path + "/").startswith(root):
        return None
    for file in (path, path + "/index.html", path + ".html"):
        if os.path.isfile(file):
            return os.path.normpath(file).removeprefix(root) if file.endswith(".html") else None
    return None


def links_of(peer: str, root: str, page: str) -> tuple[str, set[str]]:
    tags = PEERS[peer](Path(root, page).read_bytes())
    bases = [attributes["href"] for tag, attributes in tags if tag == "base" and "href" in attributes]
    base = urljoin("file://" + quote(root + page), bases[0] if bases else "")
    folder = urljoin(base, ".")
    hrefs = set()
    for tag, attributes in tags:
        if tag in LINK_ATTRIBUTES:
            href = attributes.get(LINK_ATTRIBUTES[tag])
            if href is not None and "nofollow" not in (attributes.get("rel") or "").lower().split():
                hrefs.add(href.strip())
        elif (attributes.get("http-equiv") or "").lower() == "refresh":
            hrefs.update(re.findall(r"(?i)url\s*=\s*'?([^']+)", attributes.get("content") or ""))
    targets = set()
    for href in hrefs:
        path, fragment, _ = href.partition("#")
        target = page_at(root, base if path[:1] in ("", "?") else folder, path)
        if target is not None and not (target == page and fragment):
            targets.add(target)
    return page, targets


def run_peer(peer: str, site: Path, output: Path) -> None:
    root = f"{site.resolve()}/"
    files = [os.path.join(folder, name) for folder, _, names in os.walk(root) for name in names]
    pages = [file.removeprefix(root) for file in files if file.endswith(".html")]
    with multiprocessing.Pool(len(os.sched_getaffinity(0))) as pool, output.open("w") as rows:
        for page, targets in pool.imap(functools.partial(links_of, peer, root), pages, chunksize=64):
            print("\t".join([page, *targets]), file=rows)


def read_links(path: Path) -> Links:
    rows = [line.split("\t") for line in path.read_text().splitlines() if not line.startswith("#")]
    return {row[0]: set(row[1:]) for row in rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build", help="the programs' folder")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=["lxml"])
    parser.add_argument("--runs", type=int, default=3, help="the best counts")
    options = parser.parse_args()
    best = dict.fromkeys(["pr_gpu", *options.peers], float("inf"))
    with tempfile.TemporaryDirectory(prefix="pr_gpu_links_") as folder:
        for tool in list(best) * options.runs:
            output = Path(folder, tool)
            start = time.perf_counter()
            if tool == "pr_gpu":
                subprocess.run([options.build / "pr_gpu", "links", "-q", "-o", output, options.site], check=True)
            else:
                run_peer(tool, options.site, output)
            best[tool] = min(best[tool], time.perf_counter() - start)
        links = {tool: read_links(Path(folder, tool)) for tool in best}

    ours = links["pr_gpu"]
    for tool, theirs in links.items():
        differing = sorted(page for page in ours.keys() | theirs.keys() if ours.get(page) != theirs.get(page))
        if differing:
            raise SystemExit(f"{tool} differs from pr_gpu on {len(differing)} pages, such as {differing[0]}")
    megabytes = sum((options.site / page).stat().st_size for page in ours) / 1e6
    print(f"{len(ours):,} pages, {megabytes:.0f} MB, and the same {sum(map(len, ours.values())):,} edges from each\n")
    print("| tool | seconds | MB/s | time over pr_gpu's |\n| --- | ---: | ---: | ---: |")
    for tool, seconds in best.items():
        print(f"| {tool} | {seconds:.2f} | {megabytes / seconds:.0f} | {seconds / best['pr_gpu']:.1f} |")


if __name__ == "__main__":
    main()
