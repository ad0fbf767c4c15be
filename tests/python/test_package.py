"""What `cmake --install` and CPack give. The docs' examples build a program against it."""

import re
import subprocess

import pytest

from support import BUILD, ROOT


def shell(command, folder="."):
    run = subprocess.run(["bash", "-euo", "pipefail", "-c", command], cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


def commands(prefix):
    return ["", *re.findall(r"^ {7}pr_gpu ([a-z]+) ", shell(f"{prefix}/bin/pr_gpu --help"), re.MULTILINE)]


def test_the_manual_and_both_completions_have_every_option(prefix):
    page = (prefix / "share/man/man1/pr_gpu.1").read_text().replace("\\-", "-")
    assert shell(f"groff -man -ww -z {prefix}/share/man/man1/pr_gpu.1 2>&1") == ""
    assert {"convert", "plan"} < set(commands(prefix))
    for command in commands(prefix):
        flags = set(re.findall(r"^ {2,6}(?:-., )?(--[a-z-]+)", shell(f"{prefix}/bin/pr_gpu {command} --help"), re.M))
        assert "--help" in flags
        assert all(f"{flag}\\fR" in page for flag in flags)
        in_bash = f"COMP_WORDS=(pr_gpu {command} --); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _pr_gpu"
        offered = shell(f". {prefix}/share/bash-completion/completions/pr_gpu; {in_bash}; echo ${{COMPREPLY[*]}}")
        assert set(offered.split()) == flags
        in_zsh = f"_arguments() {{ print -rl -- $@; }}; words=(pr_gpu {command} --); CURRENT=3"
        offered = shell(f"zsh -fc '{in_zsh}; . {prefix}/share/zsh/vendor-completions/_pr_gpu'")
        assert set(re.findall(r"^\*(--[a-z-]+)\[", offered, re.MULTILINE)) == flags


def test_the_headers_need_nothing_that_is_not_installed(prefix, tmp_path):
    includes = "".join(f"#include <pr_gpu/{header.name}>\n" for header in (ROOT / "include/pr_gpu").iterdir())
    (tmp_path / "all.cpp").write_text(includes)
    assert not re.search(r"/(fmt|nlohmann|cuda)", shell(f"c++ -std=c++20 -I {prefix}/include -M all.cpp", tmp_path))


@pytest.mark.parametrize(
    ("generator", "unpack"),
    [("TGZ", "mkdir usr; tar xf *.tar.gz -C usr --strip-components 1"), ("DEB", "dpkg -x *.deb .")],
)
def test_a_package_holds_a_program_that_runs_without_mpi_or_arrow(generator, unpack, tmp_path):
    shell(f"cpack --config {BUILD}/CPackConfig.cmake -G {generator}; {unpack}", tmp_path)
    assert shell(f"usr/bin/pr_gpu --top 1 {ROOT}/data/textbook.txt", tmp_path).startswith("A\t0.3245614035")
    assert shell("usr/bin/pr_gpu --version", tmp_path) == shell(f"{BUILD}/pr_gpu --version")
    needed = set(re.findall(r"NEEDED +(\S+?)\.so", shell("objdump -p usr/bin/pr_gpu", tmp_path)))
    # A simulator can stand in only for a shared CUDA runtime.
    if "CMAKE_CUDA_RUNTIME_LIBRARY:UNINITIALIZED=Shared" in (BUILD / "CMakeCache.txt").read_text():
        needed.discard("libcudart")
    assert needed <= {"ld-linux-x86-64", "libatomic", "libc", "libgcc_s", "libgomp", "libm", "libstdc++"}
