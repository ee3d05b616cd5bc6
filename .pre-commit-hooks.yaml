# verbose: pre-commit hides a passing hook's output.
# always_run: it would skip a commit that only deletes files.
# stages: without them, a hook runs at every installed stage.
- id: crg-ci
  name: crg-ci
  description: Count what the staged change costs an LLM to review, and apply the gate.
  entry: crg-ci check
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: crg-ci-push
  name: crg-ci (push)
  description: Count what the pushed commits cost an LLM to review, and apply the gate.
  entry: crg-ci check
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-push]
  minimum_pre_commit_version: "3.2.0"
