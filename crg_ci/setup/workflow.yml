# Comments on each pull request with its review cost, and applies the gate of the crg-ci config.
name: Review cost
on: [pull_request, merge_group]
permissions: {}
concurrency:
  group: review-cost-${{ github.ref }}
  cancel-in-progress: true
jobs:
  crg-ci:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/crg-ci@COMMIT
