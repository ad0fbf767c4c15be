import subprocess

import pytest

from support import BUILD


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """Where the C++ package is installed."""
    folder = tmp_path_factory.mktemp("prefix")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", folder], check=True, capture_output=True)
    return folder
