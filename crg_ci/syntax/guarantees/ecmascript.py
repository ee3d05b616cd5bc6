from crg_ci.syntax.guarantees.model import Calls, Guarantees
from crg_ci.syntax.rules import words

_ASKS = (r"\btypeof[ (]+[\w$.]*NAME", r"[\"']NAME[\"'] in\b", r"hasOwn\w*\(.*[\"']NAME")
_DECORATOR = r"(?:^|[\s{;])@[A-Za-z_]"

JAVASCRIPT = Guarantees(
    dialect="ecmascript",
    prelude=words(
        "AggregateError AsyncIterable Audio BigInt BroadcastChannel Cache Comment Crypto CustomEvent "
        "Document Element Exclude Extract FileReader Generator History Image InstanceType Iterator Location "
        "MessageChannel MessageEvent Node Notification Object Option Parameters Performance Proxy Range "
        "Reflect RequestInit ResponseInit ReturnType Selection Storage SyntaxError Text WeakRef Window "
        "Worker after alert before blur cancelAnimationFrame close confirm context decodeURIComponent "
        "encodeURIComponent event exports find focus getComputedStyle getSelection global globalThis "
        "history jest length localStorage matchMedia module name open origin parent postMessage print "
        "prompt reportError screen scroll scrollTo self sessionStorage status stop top vi window"
    ),
    universal_members=r"hasOwnProperty|isPrototypeOf|toLocaleString|name|length|call|apply|bind",
    known_bases={"Error": r"message|stack|cause|captureStackTrace"},
    build_files=r"(?:^|/)(?:[jt]sconfig[^/]*|deno)\.json$",
    ambient_files=("nuxt.config.ts", "nuxt.config.js", "auto-imports.d.ts"),
    may_define=(r"\.NAME\s*(?:\?\?|\|\|)?=[^=>]", r"(?:defineProperty\(.*|\[)[\"']NAME[\"'](?:,|\] *=[^=])"),
    reopens=(
        r"Object\.(?:assign|defineProperties|setPrototypeOf)\(\s*NAME",
        r"[(,]\s*NAME\.prototype\s*[,)]",
        r"NAME\.prototype(?:\[| *=[^=])",
    ),
    generator=_DECORATOR,
    dynamic=(
        r"Object\.(?:assign|definePropert\w+|setPrototypeOf)\(\s*this|"
        r"\bthis\[[^\]]*\]\s*=[^=]|new Proxy\(|^\s*\[\w+: string\]"
    ),
    dynamic_module=(
        r"\bexports\[|\((?:module\.)?exports,(?! *[\"']__esModule)|"
        r"=\s*(?:module\.)?exports\s*[;=\n]"
    ),
    wrapper=_DECORATOR,
    registration=_DECORATOR,
    binds_late=True,
    guards=(
        *_ASKS,
        r"NAME\s*(?:\?|&&|\|\||[!=]==? *(?:undefined|null))",
        r"(?:\bif *\(|&&|!)\s*[\w$.?]*NAME\s*(?:\)|&&|\|\|)",
    ),
    excuse=r"@ts-(?:ignore|expect-error)|\bas any\b|[tT]hrow(?:s|Error)?\(",
    reading_is_safe=True,
)

TYPESCRIPT = JAVASCRIPT._replace(
    reopens=(*JAVASCRIPT.reopens, r"^[ \t]+(?:export )?interface NAME"),
    guards=_ASKS,
    binds_late=False,
    reading_is_safe=False,
    calls=Calls(
        optional=r"\A[\w\s$]+\?|(?<![=!<>])=(?![=>])|\bvoid\s*(?:\||\Z)(?<!=> void)",
        rest=r"\A\.\.\.",
        ignored=r"\Athis\s*:",
        spread=r"\A\.\.\.",
    ),
)
