"""Where a repository's tokens go."""
