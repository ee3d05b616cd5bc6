"""The changed files' own lines: choosing them, and writing them."""
