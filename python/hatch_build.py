"""Puts the binary into the wheel. Go builds it, unless HEARSAY_WHEEL_BINARY names one, or is empty for none."""

import os
import platform
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The binary links no C library, so one serves every Linux. Go 1.26 needs macOS 12.
TAGS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
}
GO_MACHINES = {"x86_64": "amd64", "aarch64": "arm64"}


class BinaryHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        machine = platform.machine().lower()
        system = os.environ.get("GOOS") or platform.system().lower()
        processor = os.environ.get("GOARCH") or GO_MACHINES.get(machine, machine)
        name = "pipeline.exe" if system == "windows" else "pipeline"
        binary = os.environ.get("HEARSAY_WHEEL_BINARY")
        if binary == "" or version == "editable":
            return
        if binary is None:
            binary = str(Path(self.scratch.name, name))
            build(Path(self.root).parent, system, processor, binary)
        build_data["force_include"][binary] = f"hearsay/bin/{name}"
        build_data["pure_python"] = False
        if tag := TAGS.get(f"{system}/{processor}"):
            build_data["tag"] = f"py3-none-{tag}"
        else:
            build_data["infer_tag"] = True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()


def build(checkout: Path, system: str, processor: str, binary: str) -> None:
    go = shutil.which("go")
    if go is None or not (checkout / "go.mod").exists():
        raise RuntimeError(
            "building Hearsay takes Go (https://go.dev/dl) and its whole checkout. Install a ready wheel instead, "
            "or set HEARSAY_WHEEL_BINARY to nothing for a package that uses a server or a binary of your own."
        )
    environment = os.environ | {"CGO_ENABLED": "0", "GOOS": system, "GOARCH": processor}
    command = [go, "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "./cmd/pipeline"]
    subprocess.run(command, cwd=checkout, env=environment, check=True)
