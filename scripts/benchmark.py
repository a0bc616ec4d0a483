#!/usr/bin/env python3
"""Time `groundup check` beside a loop of `kustomize build` over the same Kustomizations' paths."""

import argparse
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GROUNDUP = ROOT / "target" / "release" / "groundup"
KUSTOMIZE = ROOT / ".tools" / "bin" / "kustomize"

Command = Sequence[str | Path]


def kustomization_folders(repository: Path) -> list[Path]:
    """The paths of the Flux Kustomizations, once each, where kustomize has something to build."""
    render = subprocess.run([GROUNDUP, "render", repository], capture_output=True, text=True, check=False)
    paths: set[str] = set()
    for document in render.stdout.split("\n---\n"):
        if "\napiVersion: kustomize.toolkit.fluxcd.io/" in document:
            paths.update(re.findall(r"^  path: (\S+)$", document, re.MULTILINE))
    return [repository / path for path in sorted(paths) if (repository / path / "kustomization.yaml").is_file()]


def seconds(commands: Sequence[Command]) -> float:
    start = time.perf_counter()
    for command in commands:
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
    return time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--rounds", type=int, default=9)
    args = parser.parse_args()
    subprocess.run([sys.executable, ROOT / "scripts" / "install_tools.py"], check=True)
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)

    folders = kustomization_folders(args.repository)
    if not folders:
        parser.error(f"{args.repository} has no Flux Kustomization that kustomize can build")
    loop: list[Command] = [[KUSTOMIZE, "build", "--load-restrictor", "LoadRestrictionsNone", it] for it in folders]
    check: list[Command] = [[GROUNDUP, "check", args.repository]]
    # The two alternate, so that a busy moment slows both.
    rounds = [(seconds(check), seconds(loop)) for _ in range(args.rounds)]
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"groundup check          {ours:7.3f} s")
    print(f"{len(folders):3} x kustomize build   {theirs:7.3f} s")
    print(f"ratio of the medians    {theirs / ours:7.1f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
