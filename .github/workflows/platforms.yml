# What cannot be run on Linux: the desktop against TextEdit and Notepad, and editing on their file systems.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: |
          rustup toolchain install 1.100 --profile minimal --component clippy
          rustup default 1.100
      - name: TextEdit or Notepad
        run: cargo test --package carve-desktop --test platform -- --include-ignored
        env:
          CARVE_STATE_DIR: ${{ runner.temp }}/carve-state
      - name: Lint
        if: ${{ !cancelled() }}
        run: cargo clippy --package carve --package carve-desktop -- -D warnings
      - name: Editing
        if: ${{ !cancelled() }}
        run: cargo test --package carve --package carve-workspace --lib --test portable
