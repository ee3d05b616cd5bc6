"""Time and memory of `crg-ci profile` on a quarter, a half and all of a clone's files. Linux only.

    python benchmarks/profile_rate.py CLONE [PROFILE'S FLAGS...]

Memory is the peak of the resident sizes of the whole process tree, git included, summed ten times a second.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path


def git(folder, *args, data=None):
    return subprocess.check_output(["git", "-C", folder, *args], input=data)


def tree_of_every(step, folder):
    entries = git(folder, "ls-tree", "-rz", "HEAD").split(b"\0")[:-1]
    git(folder, "read-tree", "--empty")
    git(folder, "update-index", "-z", "--index-info", data=b"\0".join(entries[::step]) + b"\0")
    return git(folder, "write-tree").decode().strip()


def resident_bytes(pid):
    with suppress(OSError):  # the process has just ended
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [child for path in lists for child in path.read_text().split()]
        return pages * os.sysconf("SC_PAGE_SIZE") + sum(map(resident_bytes, children))
    return 0


def run(folder, tree, flags):
    command = [sys.executable, "-I", "-m", "crg_ci", "profile", "-C", folder, "--commit", tree]
    peak = 0
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen([*command, "--format", "json", *flags], stdout=output)
        while process.poll() is None:
            peak = max(peak, resident_bytes(process.pid))
            time.sleep(0.1)
        seconds = time.perf_counter() - start
        if process.returncode:
            sys.exit(process.returncode)
        output.seek(0)
        return json.load(output), seconds, peak


def main():
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    print("| files | lines | of them parsed | seconds | lines a second | peak memory |")
    print("|--:" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        git(".", "clone", "-q", "--shared", "--no-checkout", sys.argv[1], folder)
        for step in (4, 2, 1):
            profile, seconds, peak = run(folder, tree_of_every(step, folder), sys.argv[2:])
            files, lines = profile["total"]["files"], profile["total"]["lines"]
            parsed = sum(group["lines"] for group in profile["languages"] if group["without_comments"])
            rate, memory = round(lines / seconds, -3), peak / 2**20
            print(f"| {files:,} | {lines:,} | {parsed:,} | {seconds:.1f} | {rate:,.0f} | {memory:.0f} MiB |")


if __name__ == "__main__":
    main()
