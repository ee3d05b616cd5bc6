"""Which files are worth reading, and reading each once."""
