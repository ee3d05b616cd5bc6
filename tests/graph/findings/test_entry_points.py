"""`untested` says nothing of what a framework calls: tests reach that through a client."""

import pytest

from tests.graph.scenario import analyze

CALLED_FROM_OUTSIDE = {
    "a decorated route": '=== app.py\nimport web\n@web.get("/")\ndef home(): return «1→2»',
    "what a route calls": "=== app.py\nimport web\ndef load(): return «1→2»\n@web.get\ndef home(): load()",
    "a library's subclass": "=== app.py\nimport web\nclass Home(web.View):\n    def get(self): return «1→2»",
    "a handler that is passed on": (
        '=== a.go\npackage m\nimport "net/http"\nfunc home() int { return «1→2» }\n'
        'func Routes() { http.HandleFunc("/", home) }'
    ),
    "what a callback calls": "=== a.js\nfunction load() { return «1→2»; }\napp.get('/', () => { load(); });",
    "a default export": "=== page.js\nexport default function Page() { return «1→2»; }",
    "an export that is sought": "=== route.ts\nexport function GET() { return «1→2»; }",
    "a default export's method": "=== a.js\nexport default { mounted() { return «1→2»; } };",
    "a handler that a setting names": "=== views.py\ndef home(request): return «1→2»",
    "an annotation": '=== A.java\nclass A {\n  @GetMapping("/")\n  int home() { return «1→2»; }\n}',
    "an attribute": "=== A.cs\nclass A {\n  [HttpGet]\n  public int Home() { return «1→2»; }\n}",
    "a controller": "=== a.rb\nclass Home < Web::Controller\n  def index() = «1→2»\nend",
}
CALLED_BY_US = {
    "a static method": "=== a.py\nclass A:\n    @staticmethod\n    def f(): return «1→2»",
    "a property": "=== a.py\nclass A:\n    @property\n    def f(self): return «1→2»\nA().f",
    "a wrapped function": "=== a.py\nimport lib\n@lib.retry\ndef f(): return «1→2»\ndef g(): f()",
    "an exception's method": "=== a.py\nclass A(Exception):\n    def f(self): return «1→2»",
    "a script's function": "=== a.js\nfunction f() { return «1→2»; }\nf();",
}


def untested(report):
    return [finding for finding in report.findings if finding.kind == "untested"]


@pytest.mark.parametrize("scenario", CALLED_FROM_OUTSIDE.values(), ids=CALLED_FROM_OUTSIDE)
def test_what_a_framework_calls_is_not_untested(repo, scenario):
    report = analyze(repo, scenario)
    assert report.symbols
    assert not untested(report)


@pytest.mark.parametrize("scenario", CALLED_BY_US.values(), ids=CALLED_BY_US)
def test_what_only_our_code_calls_is(repo, scenario):
    assert len(untested(analyze(repo, scenario))) == 1


def test_an_eleventh_namesake_is_warned_of_and_not_called_untested(repo):
    classes = "".join(f"=== job{n}.py\nclass Job{n}:\n    def go(self): return «1→2»\n" for n in range(11))
    report = analyze(repo, classes + "=== test_jobs.py\ndef test_it(job): job.go()")
    assert not untested(report)
    assert any(warning.endswith(": go.") for warning in report.warnings)


def test_a_name_that_too_many_files_declare_is_warned_of(repo):
    types = "".join(f"=== p{n}/Job.java\npackage p{n};\npublic class Job {{ }}\n" for n in range(13))
    report = analyze(repo, types + "=== A.java\nclass A { void f() { «→new p9.Job();» } }")
    assert any("declaration of: Job" in warning for warning in report.warnings)
