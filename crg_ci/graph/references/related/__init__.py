"""Places that are tied to the change by something other than a call."""
