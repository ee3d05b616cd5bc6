"""A graph in; the text that a reviewer reads out."""

from crg_ci.context.build import build_context
from crg_ci.context.model import Context

__all__ = ["Context", "build_context"]
