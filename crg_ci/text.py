"""Text as git sees it, and as it is safe to show."""


def decode(data: bytes) -> str:
    return data.decode("utf-8", "replace")


def split_lines(data: bytes) -> list[str]:
    """The lines that git numbers, without their endings or a BOM. Only a line feed ends one."""
    lines = data.decode("utf-8-sig", "replace").replace("\r\n", "\n").split("\n")
    if data.endswith(b"\n") or not data:
        lines.pop()
    return lines


def printable(name: str) -> str:
    """A path or name on one line, with control characters and bytes that aren't UTF-8 spelled as escapes."""
    if name.isprintable():
        return name
    return "".join(char if char.isprintable() else _escape(char) for char in name)


def _escape(char: str) -> str:
    if "\udc80" <= char <= "\udcff":
        return f"\\x{ord(char) - 0xDC00:02x}"
    return char.encode("unicode_escape").decode("ascii")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
