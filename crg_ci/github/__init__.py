"""The GitHub Action: from the runner's event to a change, and from a report to a comment and outputs."""
