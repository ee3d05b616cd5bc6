"""Credentials that their form gives away, whatever they are called."""

import re
from collections.abc import Iterator

from crg_ci.context.secrets.model import Span

_ALNUM = "[A-Za-z0-9]"
# Each issuer's prefix, and what follows it. A pattern is compiled only once its prefix turns up.
_ISSUED = {
    **dict.fromkeys(("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "npm_", "hf_", "gsk_", "r8_"), _ALNUM + "{30,}"),
    **dict.fromkeys(("sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"), _ALNUM + "{12,}"),
    **dict.fromkeys(("glpat-", "glptt-", "glrt-", "gldt-", "GOCSPX-", "dckr_pat_", "hvs."), r"[\w-]{20,}"),
    **dict.fromkeys(("xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-"), r"\d[\w-]{14,}"),
    **dict.fromkeys(("shpat_", "shpss_", "shpca_", "dop_v1_", "dapi", "sbp_", "rubygems_"), "[0-9a-f]{32,}"),
    **dict.fromkeys(("lin_api_", "ntn_", "pplx-", "xai-", "dp.pt.", "AGE-SECRET-KEY-"), _ALNUM + "{40,}"),
    **dict.fromkeys(("AKIA", "ASIA"), r"[A-Z0-9]{16}\b"),
    "github_pat_": r"\w{40,}",
    "pypi-": r"AgE[\w-]{40,}",
    "sk-": rf"(?:(?:proj|ant|svcacct|admin|or)-[\w-]{{30,}}|{_ALNUM}{{32,}})",
    "AIza": r"[\w-]{30,}",
    "ya29.": r"[\w-]{30,}",
    "SG.": r"[\w-]{20,24}\.[\w-]{40,}",
    "eyJ": r"[\w-]{8,500}\.eyJ[\w-]{8,}\.[\w-]{8,}",
    "django-insecure-": r"""[^\s"'\\]{50}(?=["'])""",
    # "-----BEGIN " in base64, and then "PRIVATE" in each of its three alignments.
    "LS0tLS1CRUdJTi": r"[\w+/]{0,20}(?:UFJJVkFU|BSSVZBVE|QUklWQVRF)[\w+/]+=*",
}
# Where a cue is in the line, the pattern's group is the credential.
_CUED = {
    "://": r"""://[^\s/:@"'`]{0,100}:(?!(?:password|passwd|pass|pwd|secret|token|x-oauth-basic|[*x]+)@)"""
    r"""((?![$%][A-Za-z_]+@)[^\s/"'`{}()<>\[\]\\;|,]{3,200})(?<![+.])@[\w$\[{]""",
    "https://": r"https://((?=[a-zA-Z]{0,40}\d)[A-Za-z0-9]{24,200})@\w",
    "uthorization": r"""uthorization\W{1,6}(?i:bearer|token|api-?key|bot) """
    r"""((?![\w-]{0,40}?(?i:your|xxx))(?=[\w.~+/-]{0,40}[a-z])[\w.~+/-]{16,}+=*)(?=["'`\\]|$)""",
    "curl ": r"""\s(?:-u|--user) ?["']?[\w.@-]{1,100}:((?=[A-Za-z]{0,40}[\d!@#-])[\w!@#%^*+=.-]{6,200})"""
    r"""(?=["'\s]|$)""",
    "auth=(": r"""auth=\([^,()]{1,100}, ?["']((?=[A-Za-z]{0,40}[\d!@#-])[\w!@#%^*+=.-]{6,200})["']\)""",
    "IDENTIFIED ": r"IDENTIFIED (?:WITH \w{1,40} )?BY '((?!password')[\w!@#^*+=.-]{6,200})'",
    "sig=": r"[?&]sig=([A-Za-z0-9%]{30,})",
    "Bearer ": r"\bBearer ((?=[\w.~+/-]{0,40}\d)[\w.~+/-]{12,}=*)(?![\w(])",
    "Basic ": r"\bBasic ((?=[A-Za-z+/]{0,40}[\d=]|(?:[a-z]{0,3}[A-Z]){5})[A-Za-z0-9+/]{12,}=*)(?![\w (/-])",
    "hooks.slack.com/": r"hooks\.slack\.com/\w+/T\w+/\w+/(\w{16,})",
    "/api/webhooks/": r"/api/webhooks/\d+/([\w-]{40,})",
    ":AA": r"\d{8}:(AA[\w-]{30,})",
}
_NAMED_AS_ID = r"""(?<!ession)(?<!ession_)(?:\bid|_id|Id|ID)s?["']? ?[:=] ?\[?$"""
_SHORTEST_ISSUED = re.compile(r"[\w.-]{16,}")
SHAPE_CUES = (*_CUED, *_ISSUED)
LONG_LITERAL = r"""(["'`])([A-Za-z0-9][A-Za-z0-9+/_-]{19,127}={0,2})\1"""


def shaped(line: str) -> Iterator[Span]:
    for cue, pattern in _CUED.items():
        if cue in line and (not cue.endswith("://") or "@" in line):
            yield from (found.span(1) for found in re.finditer(pattern, line))
    words = " ".join(_SHORTEST_ISSUED.findall(line))
    for prefix in filter(words.__contains__, _ISSUED) if words else ():
        # What is called, or has a member taken, is a name that only looks like a token.
        pattern = rf"(?:(?<![A-Za-z0-9])|(?<=\\n)){re.escape(prefix)}(?>{_ISSUED[prefix]})(?!\(|\.\w+\()"
        yield from (found.span() for found in re.finditer(pattern, line, re.ASCII))


def random_literals(line: str) -> Iterator[Span]:
    """Strings of mixed letters and digits that spell nothing. Ids and hashes (of one case) are left."""
    for found in re.finditer(LONG_LITERAL, line):
        value = found[2]
        if re.search(_NAMED_AS_ID, line[max(found.start() - 20, 0) : found.start()]):
            continue
        if value.lower() != value != value.upper() and looks_random(value) and not value.startswith("sha"):
            yield found.span(2)


def looks_random(value: str) -> bool:
    """It has a digit and few separators, and less than half of it is in what could be words."""
    if value.count("_") + value.count("-") > 1 + len(value) / 16:
        return False
    in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{4,}|[A-Z][a-z]{2,3}(?=[A-Z][a-z]{2})|[A-Z]{6,}", value)))
    return 2 * in_words < len(value) and any(map(str.isdigit, value))
