# For a tag such as v0.2.0: a binary and a wheel for each system, on a draft release.
# Started by hand, it only builds and tries them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          maturin-version: v1.17.3
          rust-toolchain: "1.100"
          target: ${{ matrix.target }}
          # On Linux it builds in a container, so as to need no newer glibc than this.
          manylinux: "2_28"
          args: --release --out wheels
      - name: Try the wheel's binary, and pack it
        run: |
          mkdir dist bundle
          cp wheels/*.whl dist
          python -m zipfile --extract wheels/*.whl unpacked
          cp unpacked/*.data/scripts/carve* README.md LICENSE-* bundle
          chmod +x bundle/carve*
          scripts/smoke "$PWD"/bundle/carve*
          if [ "$GITHUB_REF_TYPE" = tag ]; then
            test "$(bundle/carve --version)" = "carve ${GITHUB_REF_NAME#v}"
          fi
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile --create "dist/carve-$TARGET.zip" bundle/*
          else
            tar -czf "dist/carve-$TARGET.tar.gz" -C bundle .
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  draft:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: |
          sha256sum -- * >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
