name: CI
on: [push, pull_request]
permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    # Debian has Chromium as an ordinary package.
    container: python:${{ matrix.python }}-bookworm
    steps:
      - uses: actions/checkout@v4
      # The outside data are not in the repository, so here the tests that need them skip.
      - run: .ci/run
        env:
          BELIEFS_NO_SKIPS: ""
          PYTHON: python${{ matrix.python }}
