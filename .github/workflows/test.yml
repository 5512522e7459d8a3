---
name: Test

"on":
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  make:
    name: make ${{ matrix.target }} (Python ${{ matrix.python }})
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        target: [test, test-long, test-faults, test-nova, test-awx, test-cluster]
        python: ["3.13"]
        include:
          # ansible-core 2.16
          - target: test
            python: "3.10"
    steps:
      - uses: actions/checkout@v4
        with:
          # Some tests run earlier releases.
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.10
            3.13
      # For the hosts' Python 2.7.
      - uses: mamba-org/setup-micromamba@v2
      # As root, to reach the containers by their addresses. Each reason for a skip becomes a warning on the job.
      - run: sudo env "PATH=$PATH" GITHUB_ACTIONS=true make ${{ matrix.target }} PYTHON=python${{ matrix.python }}
