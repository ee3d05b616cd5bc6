"""Which definitions and exports the change touches."""
