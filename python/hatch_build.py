"""Builds the shared library with Cargo, and puts it in the wheel.

For a wheel that fits other machines, `packaging/wheels.sh` names a target for zig to link, and a tag.
"""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags

BUILD = "rustc --locked --lib --crate-type cdylib --profile shared"


class CargoHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        library = build(Path(self.root), Path(self.scratch.name))
        if version == "editable":
            # A Python that has the old file loaded would crash if that were written over.
            place = Path(self.root, "python/max_profit", library.name)
            place.unlink(missing_ok=True)
            shutil.copy(library, place)
        else:
            build_data["force_include"][str(library)] = f"max_profit/{library.name}"
        # ctypes fits any Python. A manylinux or musllinux tag is for auditwheel to grant.
        tags = (tag for tag in platform_tags() if not tag.startswith(("manylinux", "musllinux")))
        tag = os.environ.get("MAX_PROFIT_WHEEL_TAG") or next(tags)
        build_data.update(pure_python=False, tag=f"py3-none-{tag}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()


def build(root: Path, scratch: Path) -> Path:
    """Cargo says where the library is and what it is called, on any platform and settings."""
    cargo = shutil.which("cargo")
    if cargo is None:
        raise SystemExit(
            "max_profit is built with Cargo, which is not on the PATH: "
            "install Rust 1.94 or later from https://rustup.rs"
        )
    command = [cargo, *BUILD.split(), "--message-format=json-render-diagnostics"]
    if target := os.environ.get("MAX_PROFIT_ZIG_TARGET"):
        command = ["cargo-zigbuild", *command[1:], f"--target={target}"]
    command += [f"--manifest-path={manifest(root, scratch)}", "--", f"--remap-path-prefix={root}=."]
    messages = map(json.loads, subprocess.check_output(command, cwd=root).splitlines())
    files = [Path(name) for message in messages for name in message.get("filenames", [])]
    return [file for file in files if file.suffix in (".so", ".dylib", ".dll")][-1]


def manifest(root: Path, scratch: Path) -> Path:
    """Cargo.toml says why a copy of it is built. Unless Cargo is told otherwise, its output goes
    beside that copy. So `scratch` is the last resort: it is not kept, and may run no programs."""
    source = json.dumps(str(root / "src/lib.rs"), ensure_ascii=False)
    text = (root / "Cargo.toml").read_text("utf-8")
    text = text.replace('"build.rs"', "false").replace('"src/lib.rs"', source)

    def written(folder: Path) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "Cargo.toml").write_text(text + "\n[workspace]\n", "utf-8")
        shutil.copyfile(root / "Cargo.lock", folder / "Cargo.lock")
        return folder / "Cargo.toml"

    try:
        return written(root / "target/pip")
    except OSError:
        return written(scratch)
