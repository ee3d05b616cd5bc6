"""The tools, declared to the official SDK. An agent pays for every word of their descriptions."""

import gc
import threading
from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from crg_ci.errors import CrgError
from crg_ci.mcp.tools import Tools

Base = Annotated[str | None, Field(description="Also cover the commits since this branch, such as main.")]
Commit = Annotated[str | None, Field(description="Cover this one commit instead.")]
Paths = Annotated[list[str] | None, Field(description="Only these files or folders.")]

_READ_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)
# The parsers are shared by the whole process, and the SDK runs each call in a thread of its own.
_one_at_a_time = threading.Lock()


def build_server(tools: Tools) -> MCPServer:
    server = MCPServer("crg-ci", version=version("crg-ci"), log_level="WARNING")
    # Structured output would send each answer twice.
    tool = server.tool(annotations=_READ_ONLY, structured_output=False)

    @tool
    def review_context(base: Base = None, commit: Commit = None, paths: Paths = None) -> str:
        """Use instead of git diff: the uncommitted change, new files too, with its callers and tests."""
        return _answer(lambda: tools.review_context(base, commit, paths or ()))

    @tool
    def check_change(base: Base = None, commit: Commit = None, paths: Paths = None) -> str:
        """Call before finishing: what the uncommitted change breaks or forgot, and if it passes the gate."""
        return _answer(lambda: tools.check_change(base, commit, paths or ()))

    @tool
    def get_symbol(path: str, name: Annotated[str, Field(description="Such as Cart.total.")]) -> str:
        """The source of one function or class in a file, with uncommitted edits marked."""
        return _answer(lambda: tools.get_symbol(path, name))

    return server


def _answer(work: Callable[[], str]) -> str:
    with _one_at_a_time:
        try:
            return work().encode("utf-8", "replace").decode()
        except (CrgError, OSError) as error:
            raise ToolError(str(error)[:1000].encode("utf-8", "replace").decode()) from error
        finally:
            gc.collect()  # Once tuned, the collector would let finished calls pile up.
