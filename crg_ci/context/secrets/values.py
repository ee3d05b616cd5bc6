"""Whether a literal that is named like a credential is one, and not code, a label or a placeholder."""

import re

from crg_ci.context.secrets.shapes import looks_random

_PLACEHOLDERS = (
    "your",
    "changeme",
    "change_me",
    "change-me",
    "placeholder",
    "redacted",
    "xxxx",
    "***",
    "...",
)
_MAY_RUN = r"""(?x)
      ["'`]
    | [$\#%]\{ | \$\( | \{\{ | \{[\w.%]*\} | [$%][A-Z_]{3} | %s | /\$\w  # Something is interpolated.
    | ^ (?: \$ [A-Za-z_]+ \d? $ | [%@] \w+ [%@]? $ | [<(\[{] )    # It refers to something, or is a structure.
    | (?: [;|>] | && ) [\w-]* / | \w \[ \w* \]                    # A command goes on, or a member is taken.
    | ^ [^\w] .* [+,.%&|(<:\[?~] $                                # It stands between two strings: "a"+b+"c".
"""
_REFERENCE = r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|[*&!][\w-]*|.*[(){}].*|.*,"
_LOCATION = r"\w+://|arn:|urn:|[.~]*/[a-z]+[/.]|[\w/.-]+\.(?:json|pem|txt|key|ya?ml|html)$"
_SENTENCE = r"\b(?:an?|the|is|are|was|be|to|of|in|or|and|not?|for|must|enter|password|secret)\b"
# These keys find or verify something, and open nothing.
_OPEN_KEYS = (
    "pub|cache|idempoten|primary|foreign|partition|row|sort|object|hash|site|host|gpg|search|websocket"
)
_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+"


def is_credential(name: str, value: str, is_quoted: bool) -> bool:
    if len(value) < 6 or not value.isascii() or any(map(value.lower().__contains__, _PLACEHOLDERS)):
        return False
    if name.startswith("existing"):  # A chart's `existingSecret` is the name of one.
        return False
    words = [word.lower() for word in re.findall(_WORD, value)]
    is_password = any(map(name.lower().__contains__, ("pass", "pwd", "secret")))
    if " " in value:
        is_likely = not re.search(_SENTENCE, value)
    elif re.fullmatch(r"[A-Za-z_./:-]+", value):
        is_likely = _is_more_than_a_label(value, words, is_password)
    else:
        is_likely = is_password or len(value) >= 10
    return is_likely and not (
        _names_itself(name, value, words)
        or _may_be_code(value)
        or re.match(_LOCATION, value)
        or (not is_quoted and re.fullmatch(_REFERENCE, value))
    )


def is_key(name: str, value: str) -> bool:
    """Most things that are called a key are no secret, so the value has to be random."""
    if re.search(_OPEN_KEYS, name.lower()) or not (
        found := re.fullmatch(r"(?:\w{1,8}-)?([\w+/-]{20,}=*)", value)
    ):
        return False
    if re.fullmatch(r"[0-9a-fA-F]{32,}", found[1]):
        return name.lower() != "key" and len(set(found[1])) > 8
    return value.lower() != value != value.upper() and looks_random(found[1])


def _is_more_than_a_label(value: str, words: list[str], is_password: bool) -> bool:
    """Without digits or symbols, it has to be random letters or a passphrase."""
    if value.isalpha() and len(value) >= 20 and (value.islower() or len(value) < 3.5 * len(words)):
        return True
    if value.isupper() or not set(value).isdisjoint("./:"):
        return False
    if len(words) >= 3:
        return len(value) >= (12 if is_password else 16) and (
            value.islower() or (is_password and value.isalpha())
        )
    return is_password and value.isalpha() and value.islower() and len(value) > 8


def _names_itself(name: str, value: str, words: list[str]) -> bool:
    """As in `ACCESS_TOKEN = "oauth2_access_token"`."""
    if not words or not re.fullmatch(r"[\w.-]+", value) or sum(map(str.isdigit, value)) > 1:
        return False
    own = [word.lower() for word in re.findall(_WORD, name)]
    return "".join(words) in "".join(own) or (len(own) > 1 and set(own[-2:]) <= set(words))


def _may_be_code(value: str) -> bool:
    """A long random string may have brackets in it by chance, but hardly a pair after a word."""
    if re.search(r"[\w\])]\(", value) and value.count("(") == value.count(")"):
        return len(value) < 32 or bool(re.search(r"[A-Za-z_]{3}\(", value) or re.search(_MAY_RUN, value))
    return bool(re.search(_MAY_RUN, value))
