# The savings table of docs/history.md: the 100 commits up to each pinned one.
#
#   CLONES=FOLDER crg-ci history --suite benchmarks/suite.yaml --format markdown
#
# FOLDER holds a clone of each url.
repos:
  - name: flask
    url: https://github.com/pallets/flask
    path: $CLONES/flask
    range: 2ac89889f4cc330eabd50f295dcef02828522c69
  - name: hono
    url: https://github.com/honojs/hono
    path: $CLONES/hono
    range: 28a9c128912de19f3fb28b00ae289c9b93f6f392
  - name: gin
    url: https://github.com/gin-gonic/gin
    path: $CLONES/gin
    range: dcaa4296d111981ffb31ac3eba90bb63e1eb5ab9
  - name: ripgrep
    url: https://github.com/BurntSushi/ripgrep
    path: $CLONES/ripgrep
    range: 3fce3b5bb0236da2df6d99672afb8a719642eca7
  - name: gson
    url: https://github.com/google/gson
    path: $CLONES/gson
    range: 3ff35d6269894901ab8006258395aafc4b9765cd
