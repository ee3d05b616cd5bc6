"""What happens at and past each stated limit. Linux only.

    python benchmarks/limits.py

Each case is one run of `crg-ci` on a staged change; memory is the peak of the largest process. Exits with 1
when a run crashes or meets a cap.
"""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import CRG_CI, argument_parser, git, print_table, stage, timed

from crg_ci.repo import limits

# A function with a changed call in the middle of the nesting: its start, what opens a level, what closes one,
# and its end.
NESTINGS = {
    "calls.py": ("def f(x):\n    return ", "f(\n", ")\n", ""),
    "chain.py": ("def f(x):\n    return (", "", ".f()\n", ")\n"),
    "functions.js": ("", "function f(x) {\n", "}\n", ""),
    "elements.tsx": ("const f = () => (\n", "<A>{\n", "}</A>\n", ");\n"),
    "arrows.ts": ("const f =\n", "(x: number) =>\n", "", ";\n"),
    "blocks.go": ("package p\nfunc f(x int) {\n", "if x > 0 {\n", "}\n", "}\n"),
    "Blocks.java": ("class A { void f(int x) {\n", "if (x > 0) {\n", "}\n", "} }\n"),
    "blocks.rs": ("fn f(x: i32) {\n", "if x > 0 {\n", "}\n", "}\n"),
    "calls.c": ("int f(int x) { return\n", "f(\n", ")\n", "; }\n"),
    "blocks.rb": ("def f(x)\n", "if x\n", "end\n", "end\n"),
}
DEPTHS = (200, 20_000)


def stage_edit(path, before, after, folder):
    """One call, between two texts, gets another argument."""
    stage(folder, {path: f"{before}f(1)\n{after}".encode()})
    git(folder, "commit", "--message", "Before")
    stage(folder, {path: f"{before}f(2)\n{after}".encode()})


def stage_long_file(size, folder):
    function = "def f{:06}(x):\n    return f(x) + 1\n\n\n"
    count, rest = divmod(size - len("f(1)\n"), len(function.format(0)))
    stage_edit("long.py", "".join(map(function.format, range(count))) + "\n" * rest, "", folder)


def stage_long_line(size, folder):
    terms, rest = divmod(size - len("    return f(1)"), len("f(x) + "))
    stage_edit("wide.py", "def f(x):\n    return " + " " * rest + "f(x) + " * terms, "", folder)


def stage_many_files(count, folder):
    blob = git(folder, "hash-object", "-w", "--stdin", data=b"def f(x):\n    return x\n").decode().strip()
    entries = "".join(f"100644 {blob}\tpart{index // 100}/m{index}.py\n" for index in range(count))
    git(folder, "update-index", "--index-info", data=entries.encode())


def limit_cases():
    for name, limit, prepare in (
        ("a file of {:,} bytes", limits.FILE_BYTES, stage_long_file),
        ("a line of {:,} bytes", limits.LINE_BYTES, stage_long_line),
        ("{:,} new files", limits.CHANGE_FILES, stage_many_files),
    ):
        yield from ((name.format(size), partial(prepare, size)) for size in (limit, limit + 1))
    for path, (start, opening, closing, end) in NESTINGS.items():
        for depth in DEPTHS:
            before, after = start + opening * depth, closing * depth + end
            yield f"{path}, {depth:,} deep", partial(stage_edit, path, before, after)


def answer(run, seconds):
    if run.wall >= seconds:
        return "FAILED: out of time"
    if run.code:
        verdict = "refused" if run.code == 2 else f"FAILED with {run.code}"
        return f"{verdict}: {' '.join(run.stderr.split())[:200]}"
    report = json.loads(run.stdout)
    said = {f"measured as {file['analysis']}" for file in report["files"]}
    said |= {f"skipped: {file['reason']}" for file in report["skipped"]}
    return "; ".join([*sorted(said), *report["warnings"][:2]])


def limit_rows(arguments, failures):
    for name, prepare in limit_cases():
        if arguments.match in name:
            with tempfile.TemporaryDirectory() as folder:
                git(folder, "init")
                prepare(Path(folder))
                run = timed(
                    [CRG_CI, "--format", "json"], folder, seconds=arguments.seconds, mib=arguments.mib
                )
            if run.code not in (0, 2):
                failures.append(name)
            yield [
                name,
                f"{run.wall:.2f}",
                f"{run.cpu:.2f}",
                f"{run.mib:.0f}",
                answer(run, arguments.seconds),
            ]


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--match", default="", metavar="TEXT", help="only cases with this in their name")
    parser.add_argument("--seconds", type=int, default=60, help="a case's cap on time (default: 60)")
    parser.add_argument("--mib", type=int, default=2048, help="its cap on address space (default: 2048)")
    failures = []
    rows = limit_rows(parser.parse_args(), failures)
    print_table(["input", "wall, s:", "CPU, s:", "peak, MiB:", "answer"], rows)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
