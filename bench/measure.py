"""Runs programs, and measures their time and memory."""
import argparse
import contextlib
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CORES = len(os.sched_getaffinity(0))


@dataclass
class Cost:
    wall: float
    cpu: float  # user and system, of all its processes
    parent_mb: float = 0
    worker_mb: float = 0


def add_program_option(parser: argparse.ArgumentParser) -> None:
    built = Path(__file__).resolve().parent.parent / "build" / "rdmaxref"
    parser.add_argument("--program", type=os.path.abspath, default=os.environ.get("RDMAXREF", str(built)),
                        help="the rdmaxref to run (default: $RDMAXREF, or build/rdmaxref)")


def peak_mb(pid):
    try:
        status = Path(f"/proc/{pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024
    except (OSError, IndexError):
        return 0


def descendants(pid):
    try:
        lists = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:
        return []
    children = [int(child) for text in lists for child in text.split()]
    return children + [below for child in children for below in descendants(child)]


def wait_for(process, started):
    """The cost of a process. The peaks are sampled, but the larger of the two is exact."""
    cost = Cost(0, 0)
    ended = threading.Event()

    def sample():
        while not ended.wait(0.1):
            cost.parent_mb = max(cost.parent_mb, peak_mb(process.pid))
            cost.worker_mb = max([cost.worker_mb] + [peak_mb(p) for p in descendants(process.pid)])

    threading.Thread(target=sample, daemon=True).start()
    _, status, usage = os.wait4(process.pid, 0)
    cost.wall = time.monotonic() - started
    ended.set()
    process.returncode = os.waitstatus_to_exitcode(status)
    cost.cpu = usage.ru_utime + usage.ru_stime
    larger = "worker_mb" if cost.worker_mb > cost.parent_mb else "parent_mb"
    setattr(cost, larger, max(getattr(cost, larger), usage.ru_maxrss / 1024))
    return cost


def run(command, accept=(0,), stdout=subprocess.DEVNULL, **options):
    """Ends the benchmark if the command fails: the time of a failure means nothing."""
    with tempfile.TemporaryFile() as errors:
        started = time.monotonic()
        process = subprocess.Popen(command, stdout=stdout, stderr=errors, **options)
        cost = wait_for(process, started)
        if process.returncode not in accept:
            errors.seek(0)
            sys.exit(f"status {process.returncode} from {shlex.join(map(str, command))}\n"
                     + errors.read().decode(errors="replace")[-2000:])
    return cost


def run_all(commands, **options):
    """Runs (folder, command) pairs on all cores."""
    started = time.monotonic()
    with ThreadPoolExecutor(CORES) as pool:
        costs = list(pool.map(lambda pair: run(pair[1], cwd=pair[0], **options), commands))
    return Cost(time.monotonic() - started, sum(cost.cpu for cost in costs))


def median_of(costs):
    return Cost(statistics.median(c.wall for c in costs), statistics.median(c.cpu for c in costs))


def quick(command, **options):
    """The median wall time of a command that is too short to be timed from Python."""
    with tempfile.NamedTemporaryFile() as report:
        run(["hyperfine", "-N", "--warmup=3", "--min-runs=5", "--max-runs=300", "--export-json",
             report.name, shlex.join(map(str, command))], **options)
        return json.loads(Path(report.name).read_text())["results"][0]["median"]


def in_turns(commands: list[list], folder: Path, env: dict[str, str], rounds: int = 500) -> list[float]:
    """The median CPU time of each of some very short commands. They take turns, so that all meet
    the same load."""
    times: list[list[float]] = [[] for _ in commands]
    with open(os.devnull, "wb") as nowhere, contextlib.chdir(folder):
        silent = [(os.POSIX_SPAWN_DUP2, nowhere.fileno(), stream) for stream in (1, 2)]
        for _ in range(rounds):
            for command, own in zip(commands, times):
                _, status, usage = os.wait4(os.posix_spawn(command[0], command, env, file_actions=silent), 0)
                if status:
                    sys.exit(f"{shlex.join(map(str, command))} failed")
                own.append(usage.ru_utime + usage.ru_stime)
    return [statistics.median(own) for own in times]
