"""Callers, callees and the other places that relate to a change."""
