"""Credentials that their name gives away: `db_password = "..."`, in whatever notation."""

import re
from collections.abc import Iterator

from crg_ci.context.secrets.model import Span
from crg_ci.context.secrets.values import is_credential, is_key

NAME_CUES = ("pass", "pwd", "secret", "token", "key", "credential", "auth", "salt", "jwt", "hmac", "login")
# How a credential's name ends. `token_type` and `password_field` are about one, and hold none.
_NAME_END = r"""(?aix)
    (?: pass (?: word | wd | phrase ) | (?<![a-z]) (?: pass | auth ) | pwd | secret | token | credentials?
      | (?: api | app | access | account | secret | private | priv | signing | encryption | master | auth
          | client | licen[sc]e | service | subscription | shared | session | hmac | jwt | admin
        ) [_.-]? key
      | (?P<vague> key | salt ) )
    (?: [_.-]? (?: base | data | value | hex | b64 | base64 | str | dev | prod | live | \d{1,2} ) )?
    (?! [\w-] )"""

# Each of these reads from the end of a name to the end of its value.
_STRING = r"""\s* (?: \[\]byte\( | [bru@]{1,2} )?
    (?P<quote> \\*["'`] ) (?P<value> (?: (?!(?P=quote)) [^\s\\] ){6,4000}+ ) (?P=quote)"""
_ASSIGNED = r"""(?x)
    (?: \\*["'`] [\])]? )?                                      # The name may be a key,
    (?: (?: \s? : \s? [\w&'.\[\]|? ]{1,30}? | \ string | \[\] ) # or have a type.
        \s* =
      | \s* (?: [:?|]{0,2} ={1,3} | != | : | => | <- )
      | \s* (?: \|\| | \?[?:] ) | (?<=\)) \ or                  # getenv("NAME") or "value"
      | \s+ value=                                              # <add key="NAME" value="value">
      | (?<! \bt\.pass ) \( )                                   # setPassword("value"), not t.pass("ok")
"""
_ARGUMENT = r"""(?x) \\*["'`] \s* , (?: \s* default \s? [=:] )?"""
_PHRASE = (
    r"""(?x) \s* = \s* (?P<quote> ["'] ) (?P<value> [a-z]{2,20} (?: \ [a-z]{2,20} ){2,11} ) (?P=quote)"""
)
_TAGGED = r">(?P<value>[^\s<]{6,4000})</"
_PARAMETER = r"""=(?P<value>[^\s"'`&;\\]{6,4000}+)(?=[&;"'`]|$)"""
# Without quotes, a value ends where a shell would go on to the next command, and a word must end its line.
_BARE = r"""(?![a-z]+\s+\w)(?P<value>[^\s"'`;|&<>]{6,4000}+)"""
_SETTING = r"""\s*[=:]\s*(?P<value>[^\s"'`]{6,4000}+)\s*$"""

_PAIRED_NAME = r"""\b(?:name|key)"?\s*[:=]\s*["']?([\w.-]+)["']?,?\s*$"""
_PAIRED_VALUE = r"""\s*"?(?:value|default)"?\s*[:=]"""

# Outside these formats, a value without quotes is code. No shell reads the first ones.
_SETTINGS = (".ini", ".cfg", ".conf", ".cnf", ".properties", "credentials", "config")
_BARE_VALUES = (
    *(".yml", ".yaml", ".sh", ".bash", ".zsh", ".bat", ".cmd", ".service", ".md", ".rst", ".txt", ".http"),
    *(".example", ".sample", ".template", ".dist", ".j2", ".tpl", ".mk", ".dockerfile", ".env", ".log"),
)


def named(path: str, line: str) -> Iterator[Span]:
    """An empty path stands for prose."""
    end = 0
    for found in re.finditer(_NAME_END, line) if mentions_a_credential(line) else ():
        if found.start() < end:
            continue
        lead = line[max(found.start() - 200, 0) : found.end()]
        name = re.split(r"[^\w.-]", lead[-60:])[-1]
        for pattern in _ways_to_a_value(path, lead.removesuffix(name), name):
            given = re.compile(pattern).match(line, found.end())
            if not given or (found["vague"] and not is_key(name, given["value"])):
                continue
            if is_credential(name, given["value"], is_quoted="quote" in given.groupdict()):
                end = given.end("value")
                yield given.span("value")
                break


def named_above(path: str, above: str, line: str) -> Iterator[Span]:
    """A value on the line below its name: after a line break, or as the `value:` of a `name:`."""
    if not mentions_a_credential(above := above[-200:]):
        return
    lead, start = above.rstrip(" |>-(\\"), 0
    if (field := re.match(_PAIRED_VALUE, line)) and (name := re.search(_PAIRED_NAME, above)):
        lead, start = f"{name[1]}:", field.end()
    elif not lead.endswith((":", "=")) or len(line.split()) != 1 or line.rstrip().endswith(":"):
        return
    shift = start - len(lead) - 1
    spans = named(path, f"{lead} {line[start:]}")
    yield from ((first + shift, stop + shift) for first, stop in spans if first > len(lead))


def mentions_a_credential(line: str) -> bool:
    return any(map(line.lower().__contains__, NAME_CUES))


def _ways_to_a_value(path: str, lead: str, name: str) -> Iterator[str]:
    yield _ASSIGNED + _STRING
    if name.lower().endswith(("password", "passphrase", "secret")):
        yield _PHRASE
    if lead.endswith(('"', "'")) and lead[:-1].rstrip().endswith("("):  # getenv("NAME", "value")
        yield _ARGUMENT + _STRING
    if name.isupper() or name.startswith("--"):  # #define NAME "value"
        yield r"(?x) \ " + _STRING
    if lead.endswith("<"):
        yield _TAGGED
    # In a URL's query, or a connection string.
    if lead.endswith(("?", "&", ";", '"', "'")) and any(map(lead.__contains__, ('"', "'", "://"))):
        yield _PARAMETER
    file = path.rpartition("/")[2].lower()
    if name.startswith("--") or lead.endswith(("export ", "ENV ", "%env ")):
        yield "[= ]" + _BARE
    elif not file:
        yield r"\s*[=:]\s*" + _BARE
    elif file.endswith(_SETTINGS):
        yield _SETTING
        yield r"\s*[=:]\s*" + _BARE
    elif "." not in file[1:] or file.endswith(_BARE_VALUES) or file.startswith((".env", "dockerfile")):
        yield r"""(?:=|["']?:\s+)""" + _BARE
