"""A summary in each of its forms."""
