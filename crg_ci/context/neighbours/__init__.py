"""The unchanged lines that a diff lacks: choosing them, ranking them, and writing them."""
