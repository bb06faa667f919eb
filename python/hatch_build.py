"""Builds the shared library with Cargo, and puts it in the wheel.

For a wheel that fits other machines, `packaging/wheels.sh` names a library that it has built, and a tag.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags

BUILD = "rustc --locked --lib --crate-type cdylib --profile shared"

# How Rust's targets and the wheels' tags spell each CPU and system.
CPUS = {
    "x86-64": r"x86_64|amd64",
    "32-bit x86": r"i[3-6]86|win32",
    "64-bit Arm": r"aarch64|arm64",
}
SYSTEMS = {"macOS": r"darwin|macosx", "Windows": r"windows|^win", "Linux": r"linux"}


class CargoHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        root = Path(self.root)
        tag = platform_tag()
        given = os.environ.get("MAX_PROFIT_WHEEL_LIBRARY")
        library = Path(given) if given else build(root, Path(self.scratch.name), tag)
        check_agreement(tag, target_of(library, root))
        if version == "editable":
            # A Python that has the old file loaded would crash if that were written over.
            place = Path(self.root, "python/max_profit", library.name)
            place.unlink(missing_ok=True)
            shutil.copy(library, place)
        else:
            build_data["force_include"][str(library)] = f"max_profit/{library.name}"
        # ctypes fits any Python.
        build_data.update(pure_python=False, tag=f"py3-none-{tag}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()


def platform_tag() -> str:
    """A manylinux or musllinux tag is for auditwheel to grant."""
    tags = (tag for tag in platform_tags() if not tag.startswith(("manylinux", "musllinux")))
    return os.environ.get("MAX_PROFIT_WHEEL_TAG") or next(tags)


def build(root: Path, scratch: Path, tag: str) -> Path:
    """Cargo says where the library is and what it is called, on any platform and settings."""
    command = [cargo(), *BUILD.split(), "--message-format=json-render-diagnostics"]
    command += [f"--manifest-path={manifest(root, scratch)}", "--", f"--remap-path-prefix={root}=."]
    if kind_of(tag, SYSTEMS) != "macOS":  # Cargo.toml says why.
        command.append("-Cstrip=symbols")
    messages = map(json.loads, subprocess.check_output(command, cwd=root).splitlines())
    files = [Path(name) for message in messages for name in message.get("filenames", [])]
    return [file for file in files if file.suffix in (".so", ".dylib", ".dll")][-1]


def cargo() -> str:
    found = shutil.which("cargo")
    if found is None:
        raise SystemExit(
            "max_profit is built with Cargo, which is not on the PATH: "
            "install Rust 1.94 or later from https://rustup.rs"
        )
    return found


def target_of(library: Path, root: Path) -> str:
    """Cargo builds in TARGET/PROFILE if any setting names a target. Otherwise it is the host."""
    rustc = os.environ.get("RUSTC", "rustc")
    targets = subprocess.check_output([rustc, "--print=target-list"], cwd=root, text=True).split()
    folder = library.parent.parent.name
    if folder in targets:
        return folder
    return subprocess.check_output([rustc, "--print=host-tuple"], cwd=root, text=True).strip()


def check_agreement(tag: str, target: str) -> None:
    """The tag comes from Python and the library from Cargo, which may be for another platform."""
    if any(kind_of(tag, kinds) != kind_of(target, kinds) for kinds in (CPUS, SYSTEMS)):
        raise SystemExit(
            f"this wheel is for {tag}, but Cargo built max_profit for {target}: set "
            "CARGO_BUILD_TARGET to Rust's name for this Python's platform, or use another Python"
        )


def kind_of(name: str, kinds: dict[str, str]) -> str | None:
    return next((kind for kind, spellings in kinds.items() if re.search(spellings, name)), None)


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
