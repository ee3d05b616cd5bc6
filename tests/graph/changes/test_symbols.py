import pytest

from tests.graph.scenario import analyze

# A file, and its changed symbols as "change qualified_name", with "!" for a changed signature.
CHANGES = {
    "body": ("a.py", "def f(): return «1→2»\ndef g(): pass", ["modified f"]),
    "added": ("a.py", "def f(): pass\n«→\n\ndef g(): pass\n»", ["added g"]),
    "removed": ("a.py", "«def f(): pass\n\n\n→»def g(): pass", ["removed f"]),
    "a body's last line removed": ("a.py", "def f():\n    a()\n«    b()\n→»def g(): pass", ["modified f"]),
    "renamed": ("a.py", "def «f→g»(x):\n    y = x + 1\n    return y * 2", ["renamed g"]),
    "replaced": (
        "a.py",
        "«def f(x):\n    return x + 1→def g():\n    for line in open('a'):\n        print(line)»",
        ["removed f", "added g"],
    ),
    "method": ("a.py", "class A:\n    def f(self): return «1→2»\n    def g(self): pass", ["modified A.f"]),
    "namesakes": (
        "a.py",
        "class A:\n    def f(self): pass\nclass B:\n    def f(self): return «1→2»",
        ["modified B.f"],
    ),
    "nested": (
        "a.py",
        "def f():\n    def g():\n        return «1→2»\n    return g",
        ["modified f", "modified f.g"],
    ),
    "a local is no symbol": ("a.py", "def f():\n    LIMIT = «1→2»", ["modified f"]),
    "constant": ("a.py", "TABLE = {\n    'a': «1→2»,\n}", ["modified TABLE"]),
    "imports and comments": ("a.py", "import «os→re»\n# «a→b»\n\ndef f(): pass", []),
    "parameter": ("a.py", "def f(a«→, b»): pass", ["modified f!"]),
    "parameter on its own line": ("a.py", "def f(\n    a,\n«→    b,\n»):\n    pass", ["modified f!"]),
    "default": ("a.py", "def f(a«=1→»): pass", ["modified f!"]),
    "return type": ("a.py", "def f() -> «int→str»: pass", ["modified f!"]),
    "async": ("a.py", "«→async »def f(): pass", ["modified f!"]),
    "rewrapped signature": ("a.py", "def f(«a, b→\n    a,\n    b,\n»):\n    pass", ["modified f"]),
    "comment in a signature": ("a.py", "def f(\n    a,  # «x→y»\n):\n    pass", ["modified f"]),
    "docstring": ("a.py", "def f():\n    '''«a→b»'''", ["modified f"]),
    "overloaded": (
        "a.py",
        "@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...\ndef f(a): return «1→2»",
        ["modified f"],
    ),
    "setter": (
        "a.py",
        "class A:\n    @property\n    def x(self): pass\n    @x.setter\n    def x(self, v): print(«1→2»)",
        ["modified A.x"],
    ),
    "arrow": ("a.js", "export const f = a => «1→2»;", ["modified f"]),
    "arrow's parameter": ("a.ts", "export const f = (a: «string→number») => 1;", ["modified f!"]),
    "declaration becomes an arrow": (
        "a.js",
        "«function f(a) {→const f = (a, b) => {»\n  return a;\n}",
        ["modified f!"],
    ),
    "callback": ("a.js", "function f() {\n  [1].map(x => {\n    return «1→2»;\n  });\n}", ["modified f"]),
    "generator": ("a.js", "async function* f() { yield «1→2»; }", ["modified f"]),
    "TypeScript overloads": (
        "a.ts",
        "function f(a: string): void;\nfunction f(a: number): void;\nfunction f(a: any) { return «1→2»; }",
        ["modified f"],
    ),
    "abstract class": ("a.ts", "abstract class A {\n  f() { return «1→2»; }\n}", ["modified A.f"]),
    "Go method": ("a.go", "package a\nfunc (c *Cart[T]) F() int { return «1→2» }", ["modified Cart.F"]),
    "Go result": ("a.go", "package a\nfunc F() «int→(int, error)» { panic(1) }", ["modified F!"]),
    "Go init twice": ("a.go", "package a\nfunc init() { a() }\nfunc init() { «b→c»() }", ["modified init"]),
    "Go grouped types": (
        "a.go",
        "package a\ntype (\n\tA int\n\tB struct {\n\t\tx «int→uint»\n\t}\n)",
        ["modified B"],
    ),
}


@pytest.mark.parametrize(("path", "text", "expected"), CHANGES.values(), ids=CHANGES)
def test_changed_symbols(repo, path, text, expected):
    symbols = analyze(repo, f"=== {path}\n{text}").symbols
    found = [
        f"{s.change} {s.qualified_name}" + "!" * (s.signature_changed and s.change == "modified")
        for s in symbols
    ]
    assert sorted(found) == sorted(expected)


@pytest.mark.parametrize(
    ("path", "text", "name", "kind", "line"),
    [
        ("a.py", "import x\n@x.route('«a→b»')\n@x.other\ndef f(): pass", "f", "function", 4),
        ("a.py", "«→import x\n»class A:\n    def f(self): return «1→2»", "f", "method", 3),
        ("a.py", "import x\nimport y\n«def f(): pass→»", "f", "function", 3),
        ("a.py", "class A(«B→C»):\n    def f(self): pass", "A", "class", 1),
        ("a.ts", "class A {\n  @log(«1→2»)\n  f() {}\n}", "f", "method", 3),
        ("a.tsx", "export const App = () => <b>«1→2»</b>;", "App", "function", 1),
        ("a.go", "package a\n\n// F is.\nfunc (A) F() { «a→b»() }", "F", "method", 4),
    ],
)
def test_a_symbol_stands_where_its_name_does(repo, path, text, name, kind, line):
    (symbol,) = analyze(repo, f"=== {path}\n{text}").symbols
    assert (symbol.path, symbol.name, symbol.kind, symbol.line) == (path, name, kind, line)


def test_a_rename_keeps_the_old_name_and_finds_the_new_callers(repo):
    (symbol,) = analyze(repo, "=== a.py\ndef «f→g»(x):\n    return x + 1\n«f→g»(1)").symbols
    assert (symbol.old_name, symbol.name, [caller.line for caller in symbol.callers]) == ("f", "g", [3])


def test_whole_files(repo):
    scenario = """
        === new.py (added)
        class A:
            def f(self): pass
        === gone.go (deleted)
        package a
        func G() {}
        === old.js -> moved.js
        function same() { return 'a long line that keeps the two files alike'; }
        function edited() { return «1→2»; }
    """
    assert {(s.path, s.qualified_name, s.change) for s in analyze(repo, scenario).symbols} == {
        ("new.py", "A", "added"),
        ("new.py", "A.f", "added"),
        ("gone.go", "G", "removed"),
        ("moved.js", "edited", "modified"),
    }


def test_a_function_moved_within_its_file_is_neither_added_nor_removed(repo):
    moved, kept = "def f():\n    return 1\n", "def g():\n    a()\n    b()\n    c()\n"
    report = analyze(repo, f"=== a.py\n«{moved}→»{kept}«→{moved}»f()")
    assert {symbol.change for symbol in report.symbols} <= {"modified"}
    assert not [finding for finding in report.findings if finding.is_breakage]


def test_a_syntax_error_is_said_and_sound_definitions_are_still_found(repo):
    report = analyze(repo, "=== a.py\ndef f(): return «1→2»\n\ndef broken(:\n=== notes.txt\n«a→b»")
    assert [(file.language, file.analysis) for file in report.files] == [
        ("python", "partial"),
        (None, "text"),
    ]
    assert "f" in [symbol.name for symbol in report.symbols]
    assert any("a.py" in warning for warning in report.warnings)


def test_a_syntax_error_removes_nothing(repo):
    report = analyze(repo, "=== lib.py\ndef f(a«)→»:\n    return a\n=== u.py\nfrom lib import f\nf(1)\n")
    assert [symbol.name for symbol in report.symbols if symbol.change == "removed"] == []
    assert "did not parse cleanly" in report.warnings[0]


def test_every_rename_of_a_file_is_found_however_many(repo):
    functions = "".join(f"def «old→new»{n}(x):\n    return x + {n}\n" for n in range(120))
    symbols = analyze(repo, f"=== a.py\n{functions}").symbols
    assert [(each.old_name, each.name) for each in symbols] == [(f"old{n}", f"new{n}") for n in range(120)]
