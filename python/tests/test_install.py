import os
import subprocess
import sys

from conftest import ROOT


def install(target, **variables):
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    command = [sys.executable, "-m", "pip", "install", *offline, "--target", target, ROOT / "python"]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def test_pip_builds_the_binary_and_the_package_uses_it(tmp_path, model, sample):
    assert (done := install(tmp_path)).returncode == 0, done.stderr
    assert (tmp_path / "hearsay" / "py.typed").exists()
    alone = {"cwd": tmp_path, "env": {"PATH": ""}, "text": True}
    assert "no libtorch" in subprocess.check_output([sys.executable, "-m", "hearsay", "version"], **alone)
    script = f"import hearsay; print(len(hearsay.predict({str(sample)!r}, model={str(model)!r}).threads))"
    assert subprocess.check_output([sys.executable, "-c", script], **alone) == "24\n"


def test_without_go_pip_says_what_to_do(tmp_path):
    assert "takes Go" in install(tmp_path, PATH="").stderr
    assert install(tmp_path, PATH="", HEARSAY_WHEEL_BINARY="").returncode == 0
    assert not (tmp_path / "hearsay" / "bin").exists()
