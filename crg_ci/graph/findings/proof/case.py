"""What every proof about one change shares."""

from crg_ci.graph.findings.proof.before import Before
from crg_ci.graph.findings.proof.outside import Outside
from crg_ci.graph.findings.proof.texts import Texts
from crg_ci.graph.findings.proof.types import Types
from crg_ci.graph.resolve.resolver import Resolver
from crg_ci.repo.model import Change
from crg_ci.syntax.guarantees import guarantees_of
from crg_ci.syntax.guarantees.model import Guarantees


class Case:
    def __init__(self, change: Change, resolver: Resolver) -> None:
        self.resolver, self.workspace = resolver, resolver.workspace
        self.before = Before(change, self.workspace)
        self.texts = Texts(resolver)
        self.types = Types(resolver, self.texts)
        self.outside = Outside(change, self.workspace)

    def guarantees(self, path: str) -> Guarantees:
        language = self.workspace.language_if_any(path)
        return guarantees_of(language) if language else Guarantees(dialect="")
