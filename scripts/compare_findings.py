#!/usr/bin/env python3
"""Run `check` with two binaries over cases and repositories, and print what they report differently."""

import argparse
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TOOLS = Path(__file__).resolve().parent.parent / ".tools" / "bin"
TIMEOUT_SECONDS = 600
#: The keys of a case.json that stand for flags.
FLAGS = {"entry": "--entry", "flux_version": "--flux-version"}

Json = dict[str, Any]


@dataclass
class Target:
    name: str
    folder: Path
    flags: list[str]


def targets(folder: Path, scratch: Path) -> Iterator[Target]:
    """Each tree of each case below `folder`. A folder with no case is one repository."""
    cases = sorted(path.parent for path in folder.rglob("case.json"))
    if not cases:
        yield Target(str(folder), folder, [])
    for case in cases:
        settings = json.loads((case / "case.json").read_text())
        flags = [word for key, flag in FLAGS.items() if key in settings for word in (flag, settings[key])]
        trees = case
        if (archive := case / "trees.tar.xz").exists():
            trees = Path(tempfile.mkdtemp(dir=scratch))
            with tarfile.open(archive) as packed:
                packed.extractall(trees, filter="data")
        for side in ("broken", "fixed"):
            if (trees / side).is_dir():
                yield Target(f"{case}/{side}", trees / side, flags)


def describe(finding: Json) -> str:
    lines = [f"{finding['severity']}[{finding['class']}/{finding['need']}] {finding['cluster']}: {finding['message']}"]
    lines += [f"{link['text']}  {link.get('file')}:{link.get('line')}" for link in finding["chain"]]
    lines += [f"{key}: {finding[key]}" for key in ("units", "blocks", "unproven", "help") if finding.get(key)]
    return "\n    ".join(lines)


def report(binary: Path, target: Target, cache: Path) -> Counter[str]:
    """All that `check` says of `target`, as items that can be compared."""
    command = [str(binary), "check", ".", "--format=json", *target.flags]
    environment = {**os.environ, "GROUNDUP_CACHE": str(cache), "PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}"}
    try:
        run = subprocess.run(
            command,
            cwd=target.folder,
            env=environment,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Counter([f"no answer in {TIMEOUT_SECONDS} s"])
    if run.returncode not in (0, 1):
        return Counter([f"exit status {run.returncode}: {run.stderr.strip()}"])
    document = json.loads(run.stdout)
    items = [f"exit status {run.returncode}"]
    items += [f"cluster {cluster['name']}: {cluster['verdict']}" for cluster in document["clusters"]]
    items += [f"unit {unit['id']} in {unit['cluster']}: {unit['state']}" for unit in document["units"]]
    items += [describe(finding) for finding in document["findings"]]
    items += [f"unseen in {part['cluster']}: {part['what']}: {part['why']}" for part in document["unseen"]]
    return Counter(items)


def differences(old: Path, new: Path, target: Target, scratch: Path) -> list[str]:
    before, after = report(old, target, scratch / "old"), report(new, target, scratch / "new")
    lost, gained = (before - after).elements(), (after - before).elements()
    return [f"- {item}" for item in lost] + [f"+ {item}" for item in gained]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, help="the binary from before a change")
    parser.add_argument("new", type=Path, help="the binary from after it")
    parser.add_argument("folders", type=Path, nargs="+", help="folders of cases, or repositories")
    arguments = parser.parse_args()
    for path in (arguments.old, arguments.new, *arguments.folders):
        if not path.exists():
            parser.error(f"{path} does not exist")
    old, new = arguments.old.resolve(), arguments.new.resolve()
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(os.cpu_count()) as pool:
        scratch = Path(name)
        trees = [target for folder in arguments.folders for target in targets(folder, scratch)]
        results = pool.map(lambda target: differences(old, new, target, scratch), trees)
        differing = 0
        for target, lines in zip(trees, results, strict=True):
            if lines:
                differing += 1
                print(f"## {target.name}", *lines, "", sep="\n", flush=True)
    print(f"{differing} of {len(trees)} trees differ")
    return int(differing > 0)


if __name__ == "__main__":
    sys.exit(main())
