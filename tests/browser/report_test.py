#!/usr/bin/env python3
"""Uses the pages of `pr_gpu report` as a reader would. Its argument is the program."""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
from chromium import Chromium  # noqa: E402

PROGRAM = Path(sys.argv[1]).resolve()
SKIPPED = 77
STOPS = [0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99, 1]
TEXTBOOK = b"A B\nA C\nA D\nB A\nB D\nC A\nD B\nD C\n"
# Two folders, a dead end, and a trap whose two nodes swap their rank for ever at β = 1.
SITE = b"a/1 a/2\na/2 a/1\na/2 a/end\na/1 b/1\nb/1 b/2\nb/2 b/1\na/new a/1\n"


class ReportInABrowser(unittest.TestCase):
    folder: Path
    browser: Chromium

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder, ignore_errors=True)
        cls.browser = Chromium(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)
        # The circles are then in their places at once.
        cls.browser.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-reduced-motion", "value": "reduce"}])

    def tearDown(self) -> None:
        complaints, self.browser.complaints = self.browser.complaints, []
        self.assertEqual(complaints, [])
        self.assertEqual([url for url in self.browser.requests if not url.startswith("data:")], [self.page.as_uri()])

    @property
    def page(self) -> Path:
        return self.folder / "report.html"

    def pr_gpu(self, *words: object) -> str:
        command = [str(word) for word in [PROGRAM, *words, "--quiet", "--device", "cpu", self.folder / "graph"]]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout

    def show(self, edges: bytes, *options: object, width: int = 1280) -> None:
        (self.folder / "graph").write_bytes(edges)
        self.pr_gpu("report", "-o", self.page, *options)
        self.browser.open(self.page, width)

    def table(self) -> list[tuple[str, str]]:
        return list(zip(self.browser.each("#rows span"), self.browser.each("#rows .rank")))

    def bars(self, selector: str) -> dict[str, float]:
        shares = [float(text.strip("≈%")) / 100 for text in self.browser.each(f"{selector} .value")]
        return dict(zip(self.browser.each(f"{selector} .name"), shares))

    def ranking(self, *options: object) -> list[tuple[str, str]]:
        rows = [line.split("\t") for line in self.pr_gpu(*options).splitlines()]
        return [(label, f"{float(rank):.9f}") for label, rank in rows]

    def assert_shares(self, selector: str, expected: dict[str, float]) -> None:
        shown = self.bars(selector)
        self.assertEqual(shown.keys(), expected.keys())
        for name, share in expected.items():
            self.assertAlmostEqual(shown[name], share, delta=0.00051)

    def test_the_slider_gives_the_numbers_of_the_command_line(self) -> None:
        self.show(SITE)
        self.assertEqual(self.browser.each("#beta-value"), ["0.85"])
        self.browser.press("#beta", "Home")
        sizes = set()
        for beta in STOPS:
            ranking = self.ranking("--beta", beta, *(["--iterations", 200] if beta == 1 else []))
            self.assertEqual(self.table(), ranking)
            self.assert_shares("#top", {label: float(rank) for label, rank in ranking})
            self.assert_shares("#groups", {f"{g}/": sum(float(r) for n, r in ranking if n[0] == g) for g in "ab"})
            self.assertEqual(self.browser.each("#unsettled", "hidden"), [beta < 1])
            sizes.add(tuple(self.browser.each("#nodes circle", "r.baseVal.value")))
            self.browser.press("#beta", "ArrowRight")
        self.assertEqual(len(sizes), len(STOPS))

    def test_a_drawn_node_has_its_place_in_the_whole_graph_at_every_stop(self) -> None:
        rng = random.Random(2)
        self.show("".join(f"{node} {rng.randrange(1500)}\n" for node in [*range(1500), *range(300)]).encode())
        self.browser.press("#beta", "Home")
        for beta in STOPS[:3]:
            places = {label: f"{place:,}" for place, (label, _) in enumerate(self.ranking("--beta", beta), 1)}
            shown = self.browser.each("#rows .place")
            self.assertEqual(shown, [places[label] for label in self.browser.each("#rows span")])
            self.assertNotEqual(shown[-1], str(len(shown)))
            self.browser.press("#beta", "ArrowRight")

    def test_dead_ends_and_traps_are_marked(self) -> None:
        self.show(SITE)
        for mark, labels in {"dead-end": ["a/end"], "trapped": ["b/1", "b/2"]}.items():
            self.assertEqual([title.split("\n")[0] for title in self.browser.each(f"#nodes .{mark}")], labels)

    def test_a_trap_that_is_nearly_the_whole_graph_is_named_but_not_marked(self) -> None:
        self.show(b"in 0\n" + "".join(f"{node} {(node + 1) % 20}\n" for node in range(20)).encode(), "--skip", 0)
        self.assertEqual(self.browser.each("#nodes .trapped"), [])
        self.assertIn("body of the graph", self.browser.each("#drains")[0])
        self.assertIn("body of the graph", self.pr_gpu("explain", "--skip", 0))

    def test_playback_shows_the_steps_of_the_textbook(self) -> None:
        self.show(TEXTBOOK, "--beta", 0.8)
        self.browser.click("[data-scene=steps]")
        self.browser.evaluate("new Promise(function wait(go) { moment.value > 0 ? go() : setTimeout(wait, 50, go); })")
        self.browser.press("#moment", "Home", "ArrowRight")
        self.assert_shares("#top", {"A": 7 / 20, "B": 13 / 60, "C": 13 / 60, "D": 13 / 60})
        self.browser.press("#moment", "ArrowRight")
        self.assert_shares("#top", {"A": 0.31, "B": 0.23, "C": 0.23, "D": 0.23})
        self.assertEqual(self.browser.each("#caption"), ["Step 2 moved the ranks by Δ = 8.00e-2."])

    def test_the_surfer_follows_links_with_solid_lines_and_jumps_with_dashed_ones(self) -> None:
        self.show(SITE, "--beta", 0.6, "--seed", "a/new")
        self.browser.click("[data-scene=surfer]")
        self.browser.press("#moment", "End", "Home")
        node, kinds = "a/new", set()
        for _ in range(20):
            self.browser.press("#moment", "ArrowRight")
            caption = self.browser.each("#caption")[0]
            source, node = node, caption.split()[-1]
            is_link = "follows a link" in caption
            self.assertTrue(f"{source} {node}\n".encode() in SITE if is_link else node == "a/new", caption)
            dashes = self.browser.evaluate("getComputedStyle(trail.lastChild).strokeDasharray")
            self.assertEqual(dashes == "none", is_link)
            kinds.add(is_link)
        self.assertEqual(kinds, {True, False})

    def test_a_search_and_a_click_show_where_a_rank_comes_from(self) -> None:
        self.show(SITE)
        self.browser.type("#search", "END")
        self.assertEqual(self.browser.each("#rows span"), ["a/end"])
        self.browser.click("#rows tr")
        origin = json.loads(self.pr_gpu("explain", "--node", "a/end", "--format", "json"))["origins"][0]
        parts = {"jumps": 0.15 / 6, "dead ends": origin["from_dead_ends"], "← a/2": origin["from_links"][0]["rank"]}
        self.assert_shares("#parts", {name: part / origin["rank"] for name, part in parts.items()})

    def test_hostile_labels_stay_text(self) -> None:
        labels = ["</script><script>console.error(1)</script>", "<!--<script>", "<img src=x>", "{style}&lt;\u2028'\\"]
        edges = b"".join(label.encode() + b"\t\xff\xfe\x1b\n" for label in labels)
        (self.folder / "groups").write_text("".join(f"{label}\t{label}\n" for label in labels), encoding="utf-8")
        self.show(
            edges, "--input-format", "edges", "--skip", 0, "--groups", self.folder / "groups", "--title", labels[0]
        )
        self.assertCountEqual(self.browser.each("#rows span"), labels + ["\ufffd\ufffd\\x1b"])
        self.assertCountEqual(self.bars("#groups"), labels + ["(no group)"])
        self.assertEqual(self.browser.each("#title"), labels[:1])
        self.assertEqual(self.browser.each("img"), [])

    def test_a_large_graph_with_long_labels_and_many_groups_is_a_small_page_that_fits_a_phone(self) -> None:
        rng = random.Random(1)
        labels = [f"{node}/{'<' * 300}/{node}" for node in range(3000)]
        edges = "".join(f"{label}\t{rng.choice(labels)}\n" for label in labels for _ in range(4))
        self.show(edges.encode(), "--input-format", "edges", width=360)
        self.assertLess(self.page.stat().st_size, 3_000_000)
        self.assertIn("300 of 3,000 nodes", self.browser.each("#drawn")[0])
        self.assertEqual([rank for _, rank in self.table()[:50]], [rank for _, rank in self.ranking("--top", 50)])
        self.assertIn("2,992 other groups", self.bars("#groups"))
        self.assertEqual(self.browser.each("html", "scrollWidth"), [360])
        self.assertIn("Redistribution and use", self.browser.each("#licences")[0])


def what_is_missing() -> str | None:
    if not shutil.which("chromium"):
        return "chromium is not installed"
    error = subprocess.run([PROGRAM, "report"], input="A B\n", capture_output=True, text=True).stderr
    return error if "has no D3" in error else None


if __name__ == "__main__":
    if missing := what_is_missing():
        print(missing)
        sys.exit(1 if os.environ.get("PR_GPU_REQUIRE_BROWSER") else SKIPPED)
    unittest.main(argv=sys.argv[:1], verbosity=2)
