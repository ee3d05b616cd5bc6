"""`crg-ci mcp`: the pipeline as tools for a coding agent. Only `server` needs the SDK."""
