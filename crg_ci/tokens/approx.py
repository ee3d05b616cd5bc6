"""An estimate of the o200k_base count that needs no vocabulary."""

_THOUSANDTHS = {
    b" a": 1006,
    b".a": 779,
    b"aA": 897,
    b" A": 1118,
    b".A": 640,
    b"AAA": 629,
    b"aaaaaaaa": 404,
    b"0": 1001,
    b" 0": 109,
    b" .": 1194,
    b"a.": 519,
    b"..": 427,
    b"a\n": 2261,
    b"u": 470,
    b".\n": 1048,
    b"0.": 777,
}


def _kind(char: str) -> str:
    if not char.isascii():
        return "u"
    if char.isalnum():
        return "a" if char.islower() else "A" if char.isupper() else "0"
    return {" ": " ", "\t": " ", "\n": "\n"}.get(char, ".")


_KINDS = bytes(ord(_kind(chr(byte))) for byte in range(256))


def approx(text: str) -> int:
    if not text:
        return 0
    shape = b"\n" + text.encode("utf-8", "replace").translate(_KINDS, b"\r")
    total = sum(weight * shape.count(pattern) for pattern, weight in _THOUSANDTHS.items())
    return max(1, (total + 500) // 1000)
