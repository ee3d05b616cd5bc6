"""No relation prints a credential, in a line, a heading or a place to check, or quotes a store of them."""

import pytest

from tests.context.reading import measure
from tests.context.test_masks import filled
from tests.context.test_secrets import leaks
from tests.graph.scenario import stage

QUOTED = {
    "twin": """
        === a.py
        open_session(host, «timeout=5→timeout=9», token=read())
        === b.py
        open_session(host, timeout=5, token="<HEX>")
    """,
    "insertion": """
        === a.yaml
        mail_relay_host: a
        «→mail_relay_port: 25
        »mail_relay_password: ${FROM_ENVIRONMENT}
        === b.yaml
        mail_relay_password: <V>
    """,
    "leftover": """
        === a.py
        key = settings["«billing_api_key→payments_key»"]
        === b.yaml
        billing_api_key: <V>
    """,
    "leftover in a Secret among other resources": """
        === a.py
        key = settings["«billing_endpoint→payments_url»"]
        === b.yaml
        kind: Service
        ---
        kind: Secret
        stringData:
          billing_endpoint: <PHRASE>
    """,
    "sibling": """
        === a.py
        class A:
            def open_session(self«→, retries=1»): pass
        === b.py
        from a import A
        class B(A):
            def open_session(self, password="<WEAK>"): pass
    """,
    "mention": """
        === a.rb
        def signed_link(path«→, ttl»)
        end
        === b.html.erb
        <%= signed_link("<GITHUB>") %>
    """,
    "definition": """
        === a.tf
        auth = «null→local.registry_token»
        === b.tf
        registry_token = "<V>"
    """,
}
TIED_BY_THE_VALUE = {
    "a removed value": '=== a.py\npassword = «"<PHRASE>"→read()»\n=== b.py\nlogin("<PHRASE>")\n',
    "a value that another changed file removes": """
        === a.py
        password = «"<PHRASE>"→read()»
        === b.py
        open_session(host, «timeout=5→timeout=9», user)
        === c.py
        open_session(host, timeout=5, "<PHRASE>")
    """,
    "a value beside an insertion": """
        === a.py
        connect_database(password="<PHRASE>")
        «→migrate_database()
        »
        === b.py
        connect_database("<PHRASE>")
    """,
}
STORES = [".env", ".envrc", ".dev.vars", ".aws/credentials", "infra/terraform.tfstate", "config/secrets.yml"]


@pytest.mark.parametrize("form", ["text", "json"])
@pytest.mark.parametrize("name", QUOTED)
def test_a_related_line_is_quoted_with_its_value_masked(repo, name, form):
    stage(repo, filled(QUOTED[name]))
    report, text = measure(repo, context_format=form)
    assert not leaks(text + repr(report))
    assert report.context.masked == 1


@pytest.mark.parametrize("name", TIED_BY_THE_VALUE)
def test_a_line_that_repeats_a_masked_value_is_left_out(repo, name):
    stage(repo, filled(TIED_BY_THE_VALUE[name]))
    report, text = measure(repo, detail="full")
    assert not leaks(text + repr(report))


def test_a_new_value_is_not_named_as_what_a_list_lacks(repo):
    scenario = """
        === a.yaml
        - password: shared_guest_login
        «→- password: Zebra7_stapler9
        »
        === b.yaml
        fallback: shared_guest_login
        === c.yaml
        - password: ${shared_guest_login}
        «→- password: other_Zebra7_stapler9
        »
    """
    stage(repo, scenario.replace("Zebra7", "zebra7"))
    assert "stapler" not in measure(repo, detail="full").context


def test_a_store_is_neither_quoted_nor_named(repo):
    repo.commit(dict.fromkeys([*STORES, "app.ini"], "billing_secret_key = whatever-it-is\n"))
    stage(repo, '=== a.py\nkey = settings["«billing_secret_key→payments_key»"]\n')
    report, text = measure(repo, detail="full")
    assert "app.ini:1" in text
    assert not [path for path in STORES if path in text + repr(report)]
