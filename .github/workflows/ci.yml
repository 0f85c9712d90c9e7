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

  desktops:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      # The README's way without make, which is also this job's one whole build.
      - run: python -m pip install --editable ".[dev]"
      - run: beliefs demo
      - run: python -m pytest -m "not slow"
        env:
          PYTHONUTF8: "1"  # for the tests' own files
