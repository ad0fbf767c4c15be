"""Runs the examples of the README and the docs, each page in a folder of its own.

A `console` block builds or installs the project, which the tests' own script does, and a `text` block is no example.
"""

import gzip
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import BUILD, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LINKS = "source,target,weight\nParis,Lyon,2\nLyon,Nice,1\nNice,Paris,1\nParis,Nice,5\nLyon,Lille,1\n"
MATRIX = "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n2 3\n"


def blocks_of(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def write_samples(folder):
    shutil.copy(ROOT / "data/textbook.txt", folder / "graph.txt")
    (folder / "web.txt.gz").write_bytes(gzip.compress((folder / "graph.txt").read_bytes()))
    (folder / "web.mtx.gz").write_bytes(gzip.compress(MATRIX.encode()))
    (folder / "links.csv").write_text(LINKS)
    (folder / "trusted.txt").write_text("Paris 2\nNice\n")
    (folder / "baskets.tsv").write_text("ann\tParis\t2\nbob\tLyon\n")
    (folder / "site").mkdir()
    (folder / "site/index.html").write_text('<a href="about.html">about</a>')
    (folder / "site/about.html").write_text('<a href="/">home</a>')
    # It stands in for Slurm's.
    (folder / "srun").write_text('#!/bin/sh\nshift\nexec mpirun -n 2 "$@"\n')
    (folder / "srun").chmod(0o755)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)], ids=lambda page: page.name)
def test_a_pages_examples_run(page, prefix, tmp_path):
    write_samples(tmp_path)
    paths = [prefix / "bin", BUILD, tmp_path, Path(sys.executable).parent, os.environ["PATH"]]
    settings = {
        **os.environ,
        "PATH": os.pathsep.join(map(str, paths)),
        "CMAKE_PREFIX_PATH": str(prefix),
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
    }

    def run(*command):
        outcome = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, stdin=subprocess.DEVNULL)
        assert outcome.returncode == 0, command[-1] + outcome.stderr.decode()

    for kind, text in blocks_of(page):
        assert kind in ("sh", "python", "cpp", "cmake", "console", "text")
        if kind in ("cpp", "cmake"):
            (tmp_path / text.split()[1]).write_text(text)
        elif kind == "sh":
            run("bash", "-euo", "pipefail", "-c", text)
    if program := "".join(text for kind, text in blocks_of(page) if kind == "python"):
        run(sys.executable, "-c", program)


def test_no_example_hides_in_an_indented_block():
    indented = [(page.name, line) for page in PAGES for line in re.findall(r"^    pr_gpu .*", page.read_text(), re.M)]
    assert indented
    assert [entry for entry in indented if entry[0] != "benchmarks.md" and "[options]" not in entry[1]] == []
