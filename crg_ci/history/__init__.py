"""Past commits replayed through the pipeline: a row each, a summary, and advice on the gate."""
