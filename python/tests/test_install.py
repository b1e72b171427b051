import subprocess
import sys

from conftest import ROOT


def test_pip_installs_the_package_with_its_types(tmp_path):
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", tmp_path, ROOT / "python"], check=True
    )
    source = ROOT / "python" / "src" / "hearsay"
    wanted = {"py.typed", *(module.name for module in source.glob("*.py"))}
    assert {file.name for file in (tmp_path / "hearsay").iterdir()} >= wanted
