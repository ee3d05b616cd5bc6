"""Seeded changes of many mechanical edits and one stray one: the context gives back every new file."""

import random
import re

import pytest

from tests.context.fold.folding import check, stage
from tests.context.reading import context, split

STRAY = "stray_edit"
TEMPLATES = {
    "py": (
        "def {name}(order, ledger):\n    amount = fetch(order, '{name}', {n})\n    if amount > {n}:\n"
        "        ledger.record('{name}', [amount, {n}])\n    for each in order.items:\n"
        "        ledger.add(each, amount * {n})\n    return amount\n\n"
    ),
    "js": (
        "function {name}(order, ledger) {{\n    const amount = fetch(order, '{name}', {n})\n"
        "    if (amount > {n}) {{\n        ledger.record('{name}', [amount, {n}])\n    }}\n"
        "    ledger.add(order, amount * {n})\n    return amount\n}}\n\n"
    ),
    "md": "# {name}\n\n"
    + "Call fetch for {name}, which takes {n} of the amount and no more than that. " * 4
    + "\n\n",
}


class Project:
    """Files as lists of functions."""

    def __init__(self, rng):
        self.rng, self.count = rng, 0
        self.suffix = rng.choice(("py", "js", "js", "py", "md"))
        self.files = {f"src/m{n}.{self.suffix}": self.functions() for n in range(rng.randint(2, 4))}

    def functions(self):
        numbers = range(self.count, self.count + self.rng.randint(3, 12))
        self.count = numbers.stop
        return [TEMPLATES[self.suffix].format(name=f"step_{n}", n=n % 7) for n in numbers]

    def texts(self):
        return {path: "".join(functions) for path, functions in self.files.items() if functions}

    def pick(self):
        functions = self.rng.choice([each for each in self.files.values() if each])
        start = self.rng.randrange(len(functions))
        return functions, slice(start, start + self.rng.randint(1, 8))

    def edit(self, change):
        functions, part = self.pick()
        functions[part] = map(change, functions[part])

    def put(self, block):
        functions = self.files.setdefault(f"src/m{self.rng.randrange(6)}.{self.suffix}", [])
        at = self.rng.randint(0, len(functions))
        functions[at:at] = block

    def move(self):
        functions, part = self.pick()
        block, functions[part] = functions[part], []
        self.put(block)

    def copy(self):
        functions, part = self.pick()
        self.put(functions[part])

    def add_twice(self):
        block = self.functions()
        self.put(block)
        self.put(block)

    def rename(self):
        old, new = self.rng.choice((("fetch", "load"), ("ledger", "book"), ("(order", "(ctx, order")))
        for functions in self.rng.sample(list(self.files.values()), 2):
            functions[:] = (text.replace(old, new) for text in functions)

    def swap_arguments(self):
        self.edit(lambda text: re.sub(r"add\((\w+), (.*)\)", r"add(\2, \1)", text))

    def shuffle(self):
        self.rng.shuffle(self.pick()[0])

    def move_folder(self):
        self.files = {path.replace("src/", "lib/core/"): functions for path, functions in self.files.items()}

    def reformat(self):
        self.edit(
            lambda text: re.sub(
                r"( +)(.*)\[(\w+), (\d)\]\)", r"\1\2[\n\1    \3,\n\1    \4,\n\1])", text.replace("'", '"')
            )
        )

    def nest(self):
        header, footer = (
            ("    try:\n", "    finally:\n        close()\n")
            if self.suffix == "py"
            else ("    {\n", "    }\n")
        )
        body = r"(?m)(?:^    .*\n)+"
        self.edit(
            lambda text: re.sub(
                body, lambda found: header + re.sub("(?m)^ ", "     ", found[0]) + footer, text
            )
        )

    def add_headers(self):
        for functions in self.files.values():
            functions[:1] = [
                "'Copyright the authors, who keep all of their rights'\n\n" + text for text in functions[:1]
            ]

    def stray(self):
        functions, part = self.pick()
        text = functions[part.start]
        at = self.rng.choice([found.start() for found in re.finditer(r"\bamount\b", text)])
        functions[part.start] = text[:at] + STRAY + text[at + len("amount") :]


def change(seed):
    rng = random.Random(seed)
    project = Project(rng)
    before = project.texts()
    steps = ["move", "move", "copy", "add_twice", "rename", "reformat", "nest", "add_headers"]
    steps += ["swap_arguments", "shuffle", "move_folder"]
    for step in [*rng.sample(steps, rng.randint(1, 4)), "stray"]:
        getattr(project, step)()
    after = dict.fromkeys(before) | project.texts()
    if rng.random() < 0.3 and (path := rng.choice(list(after))) and after[path]:
        after[path] = rng.choice((after[path].replace("\n", "\r\n"), after[path].rstrip("\n")))
    return before, after


@pytest.mark.parametrize("seed", range(40))
def test_the_new_files_come_back_and_the_stray_edit_is_printed(repo, seed):
    before, after = change(seed)
    stage(repo, before, after)
    text = context(repo, fold=True, context_format="json" if seed % 4 == 3 else "text")
    check(text, before, after)
    assert STRAY in text


@pytest.mark.parametrize("seed", range(100, 108))
def test_so_they_do_from_the_parts_of_a_split_context(repo, seed):
    before, after = change(seed)
    stage(repo, before, after)
    parts = split(repo, fold=True, budget=400, context_format="json" if seed % 4 == 3 else "text").parts
    check(parts, before, after)
    assert STRAY in "".join(parts)
