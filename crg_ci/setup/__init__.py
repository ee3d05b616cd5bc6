"""`crg-ci init`: a config file, a hook and a workflow for a repository. Nothing is overwritten."""
