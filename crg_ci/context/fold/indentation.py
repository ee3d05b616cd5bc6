"""A change of indentation that is the same for every line of a block."""

from typing import NamedTuple

from crg_ci.text import plural


class Shift(NamedTuple):
    """What each line that isn't blank loses or gains at its start."""

    lost: str = ""
    gained: str = ""

    def __bool__(self) -> bool:
        return bool(self.lost or self.gained)

    def applied(self, line: str) -> str | None:
        if not (self and line.strip()):
            return line
        return self.gained + line[len(self.lost) :] if line.startswith(self.lost) else None

    @property
    def wording(self) -> str:
        amount = self.lost or self.gained
        unit = plural(len(amount), "tab" if amount[0] == "\t" else "space")
        return f"{'dedented' if self.lost else 'indented'} by {unit}"


def shift_between(old: str, new: str) -> Shift | None:
    longer, shorter = (old, new) if len(old) > len(new) else (new, old)
    amount = longer[: len(longer) - len(shorter)]
    if not longer.endswith(shorter) or (amount.strip(" ") and amount.strip("\t")):
        return None
    return Shift(lost=amount) if longer is old else Shift(gained=amount)


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]
