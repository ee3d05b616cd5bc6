"""A change in; its symbols, their neighbours and the findings out."""

from crg_ci.graph.build import build_graph
from crg_ci.graph.model import Graph

__all__ = ["Graph", "build_graph"]
