#!/usr/bin/env python3
"""Try `groundup apply` on a bundle of manifests, each time on a fresh API server.

verify     the bundle comes up, a second run changes nothing, `delete` keeps what `plan` says,
           and `delete --purge=volumes` takes the rest down
benchmark  time it beside the three kubectl commands for a bundle that has a `setup` folder
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".tools" / "bin"
GROUNDUP = ROOT / "target" / "release" / "groundup"
THROWAWAY = ROOT / "target" / "release" / "examples" / "throwaway"
KUBECTL = TOOLS / "kubectl"
KEPT = {"Namespace", "CustomResourceDefinition"}
# The server goes on with work of its own for a moment after it is ready.
SETTLING_SECONDS = 2

Command = Sequence[str | Path]
Environment = dict[str, str]


@contextmanager
def api_server() -> Iterator[Environment]:
    """The environment in which commands reach a new server, and find no cache of an earlier one."""
    hold: Command = [THROWAWAY, "api-server", "sh", "-c", 'echo "$KUBECONFIG"; cat']
    assets = {**os.environ, "KUBEBUILDER_ASSETS": str(TOOLS)}
    with (
        subprocess.Popen(hold, env=assets, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server,
        tempfile.TemporaryDirectory() as home,
    ):
        kubeconfig = server.stdout.readline().strip() if server.stdout else ""
        if not kubeconfig:
            sys.exit("the API server did not start")
        yield {**os.environ, "KUBECONFIG": kubeconfig, "HOME": home}


def run(command: Command, environment: Environment) -> str:
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stdout[-2000:]}{result.stderr}")
    return result.stdout


def versions(bundle: Path, environment: Environment) -> dict[tuple[str, str, str], str]:
    """The resourceVersion of each of the bundle's objects that exists, as kubectl sees it."""
    get: Command = [KUBECTL, "get", "--recursive", "--filename", bundle, "--ignore-not-found", "--output", "json"]
    objects = json.loads(run(get, environment))["items"]
    return {
        (it["kind"], it["metadata"].get("namespace", ""), it["metadata"]["name"]): it["metadata"]["resourceVersion"]
        for it in objects
    }


def verify(bundle: Path) -> None:
    apply: Command = [GROUNDUP, "apply", "--yes", "--no-wait", bundle]
    with api_server() as environment:
        planned = len(json.loads(run([GROUNDUP, "check", "--format", "json", bundle], environment))["units"])
        run(apply, environment)
        # The server itself writes the status of CRDs and APIServices, a little later.
        run([KUBECTL, "wait", "--for", "condition=Established", "--all", "crd"], environment)
        time.sleep(SETTLING_SECONDS)
        first = versions(bundle, environment)
        run(apply, environment)
        changed = [key for key, version in versions(bundle, environment).items() if first[key] != version]
        run([GROUNDUP, "delete", "--yes", bundle], environment)
        listing = run([GROUNDUP, "plan", "--operation", "delete", "--format", "json", bundle], environment)
        announced = {(it["kind"], it["namespace"], it["name"]) for it in json.loads(listing)["kept"]}
        if surprises := announced ^ versions(bundle, environment).keys():
            sys.exit(f"`plan` and `delete` disagree on what stays: {sorted(surprises)}")
        run([GROUNDUP, "delete", "--yes", "--purge=volumes", bundle], environment)
        left = [key for key in versions(bundle, environment) if key[0] not in KEPT]
    print(f"{bundle.name}: {len(first)} of {planned} applied, {len(changed)} changed again, {len(left)} not deleted")
    if len(first) != planned or changed or left:
        sys.exit(f"changed: {changed}\nleft: {left}")


def seconds(commands: Sequence[Command]) -> float:
    with api_server() as environment:
        time.sleep(SETTLING_SECONDS)
        start = time.perf_counter()
        for command in commands:
            run(command, environment)
        return time.perf_counter() - start


def benchmark(bundle: Path, rounds: int) -> None:
    ours: list[Command] = [[GROUNDUP, "apply", "--yes", "--no-wait", bundle]]
    theirs: list[Command] = [
        [KUBECTL, "apply", "--server-side", "--filename", bundle / "setup"],
        [KUBECTL, "wait", "--for", "condition=Established", "--all", "CustomResourceDefinition"],
        [KUBECTL, "apply", "--filename", bundle],
    ]
    # The two alternate, so that a busy moment slows both.
    times = [(seconds(ours), seconds(theirs)) for _ in range(rounds)]
    fast, slow = (statistics.median(column) for column in zip(*times, strict=True))
    print(f"groundup apply          {fast:7.2f} s")
    print(f"three kubectl commands  {slow:7.2f} s")
    print(f"ratio of the medians    {slow / fast:7.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=["verify", "benchmark"])
    parser.add_argument("bundles", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    subprocess.run([sys.executable, ROOT / "scripts" / "install_tools.py"], check=True)
    build = ["cargo", "build", "--release", "--locked", "--quiet", "--workspace", "--bins", "--examples"]
    subprocess.run(build, cwd=ROOT, check=True)
    for bundle in args.bundles:
        if args.job == "verify":
            verify(bundle)
        else:
            benchmark(bundle, args.rounds)


if __name__ == "__main__":
    main()
