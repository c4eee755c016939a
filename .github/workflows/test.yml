name: Test

on:
  push:
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  suite:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm # .ci/run needs Debian's packages
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Keep the MicroPython that .ci/run builds
        uses: actions/cache@v4
        with:
          path: ~/.cache/drachenhoehle/*.uf2
          key: runtime-${{ hashFiles('.ci/build-runtime') }}
      - run: .ci/run

  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build the wheel, and install it
        run: |
          python -m pip wheel --no-deps --wheel-dir dist .
          python -m pip install -c .ci/constraints.txt dist/*.whl
      - name: Run the tour on both targets, and write a pack
        working-directory: ${{ runner.temp }} # away from the sources
        run: |
          edgar run --target model
          edgar run --target chip
          edgar pack -o edgar.zip
