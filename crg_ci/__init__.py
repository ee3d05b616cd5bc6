"""Count what a change costs an LLM to review."""

__version__ = "0.1.0"
