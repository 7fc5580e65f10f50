"""Checks that pip would find a wheel for every dependency, on each platform and Python that the README states.

pip takes the newest version even if it has only a source package, and then compiles it in silence. So the newest
versions must be the same whether source packages are allowed or not.
"""

import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from packaging.specifiers import SpecifierSet

PROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"
# Each platform, with the oldest macOS that it must serve.
PLATFORMS = {
    "x86_64-pc-windows-msvc": "",
    "x86_64-manylinux_2_28": "",
    "aarch64-manylinux_2_28": "",
    "aarch64-apple-darwin": "13.0",
    "x86_64-apple-darwin": "14.0",
}


def pythons() -> list[str]:
    stated = SpecifierSet(tomllib.loads(PROJECT.read_text("utf-8"))["project"]["requires-python"])
    return list(stated.filter(f"3.{minor}" for minor in range(8, 30)))


def resolve(platform: str, python: str, *flags: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "uv", "pip", "compile", "-q", "--no-header", "--no-annotate", str(PROJECT)]
    command += ["--python", sys.executable, "--python-platform", platform, "--python-version", python, *flags]
    # onnxruntime's wheels for Python 3.14 need macOS 14.
    oldest = "14.0" if python == "3.14" else PLATFORMS[platform] or "13.0"
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": oldest}
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)


def problem(platform: str, python: str) -> str:
    newest, wheels = resolve(platform, python), resolve(platform, python, "--only-binary", ":all:")
    if newest.returncode or wheels.returncode:
        return f"{platform}, Python {python}: {newest.stderr or wheels.stderr}"
    compiled = sorted(set(newest.stdout.split()) - set(wheels.stdout.split()))
    return f"{platform}, Python {python}: pip would compile {', '.join(compiled)}" if compiled else ""


if __name__ == "__main__":
    targets = list(product(PLATFORMS, pythons()))
    with ThreadPoolExecutor(4) as pool:
        problems = list(filter(None, pool.map(lambda target: problem(*target), targets)))
    print("\n".join(problems) or f"Every dependency has a wheel on all {len(targets)} pairs of platform and Python.")
    sys.exit(bool(problems))
