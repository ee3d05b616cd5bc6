"""The right overload of a constructor is the callee, in the languages whose files declare a package."""

import pytest

from tests.graph.scenario import analyze

# In each, `pay` starts to call Tax's one-argument constructor and `rate`, and only `pay` has a test.
PROJECTS = {
    "java": """
        === Tax.java
        class Tax {
          Tax(int a) {}
          Tax() {}
          int rate() { return 1; }
        }
        === Cart.java
        class Cart {
          int pay() { return «0→new Tax(1).rate()»; }
          int idle() { return «1→2»; }
        }
        === CartTest.java
        class CartTest { @Test void pays() { new Cart().pay(); } }
    """,
    "kotlin": """
        === Tax.kt
        class Tax() {
          constructor(a: Int) : this()
          constructor(a: Int, b: Int) : this()
          fun rate() = 1
        }
        === Cart.kt
        fun pay() = «0→Tax(1).rate()»
        fun idle() = «1→2»
        === shop/src/jvmTest/Checks.kt
        class Checks {
          @Test fun `it pays`() = pay()
        }
    """,
    "scala": """
        === Tax.scala
        object Tax {
          def apply(a: Int): Tax = new Tax }
        class Tax {
          def rate = 1 }
        === Cart.scala
        object Cart {
          def pay = «0→Tax(1).rate»
          def idle = «1→2»
        }
        === CartSpec.scala
        class CartSpec extends AnyFunSuite { test("pays") { Cart.pay } }
    """,
    "csharp": """
        === Tax.cs
        class Tax {
          public Tax(int a) {}
          public Tax() {}
          public int rate() => 1;
        }
        === Cart.cs
        class Cart {
          public int pay() => «0→new Tax(1).rate()»;
          public int idle() => «1→2»;
        }
        === Shop.UnitTests/Checks.cs
        class Checks { [Fact] void Pays() => new Cart().pay(); }
    """,
    "php": """
        === Tax.php
        <?php class Tax {
          function __construct($a) {}
          function other() {}
          function rate() {}
        }
        === Cart.php
        <?php class Cart {
          function pay() { return «0→(new Tax(1))->rate()»; }
          function idle() { return «1→2»; }
        }
        === CartTest.php
        <?php class CartTest { function testPays() { (new Cart)->pay(); } }
    """,
}


@pytest.mark.parametrize("language", PROJECTS)
def test_callees_and_tests(repo, language):
    report = analyze(repo, PROJECTS[language])
    pay, idle = report.symbols
    assert {callee.line for callee in pay.callees} == {2, 4}
    untested = [finding.line for finding in report.findings if finding.kind == "untested"]
    assert untested == [idle.line]
