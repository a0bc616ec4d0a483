#!/usr/bin/env python3
"""Install what the tests of the output formats need: the pinned npm packages, and Chromium if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LOCK = ROOT / "package-lock.json"
STAMP = ROOT / "node_modules" / "installed-lock.json"
BROWSERS = ["chromium", "chromium-browser", "google-chrome"]


def install_packages() -> None:
    if STAMP.is_file() and STAMP.read_bytes() == LOCK.read_bytes():
        return
    if not shutil.which("npm"):
        sys.exit("the tests need Node.js 20 or later, with npm")
    subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=ROOT, check=True)
    shutil.copyfile(LOCK, STAMP)


def install_chromium() -> None:
    if any(shutil.which(name) for name in BROWSERS):
        return
    if not shutil.which("apt-get") or os.geteuid() != 0:
        sys.exit(f"the tests need one of {', '.join(BROWSERS)} on PATH; on Debian: sudo apt-get install chromium")
    quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    for arguments in (["update"], ["install", "--no-install-recommends", "chromium", "fonts-dejavu-core"]):
        subprocess.run(["apt-get", "-qq", *arguments], env=quiet, check=True)


if __name__ == "__main__":
    install_packages()
    install_chromium()
