"""A report in, a table, Markdown or JSON out. Nothing here sees source text."""
