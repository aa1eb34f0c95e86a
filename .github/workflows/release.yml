name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      matrix:
        include:
          - { system: linux-x86_64, os: ubuntu-24.04, targets: dist deb }
          - { system: linux-aarch64, os: ubuntu-24.04-arm, targets: dist deb }
          - { system: windows-x86_64, os: ubuntu-24.04, targets: dist }
          - { system: macos-aarch64, os: macos-15, targets: dist }
          - { system: macos-x86_64, os: macos-15-intel, targets: dist }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      SYSTEM: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - run: make check-tag TAG="$GITHUB_REF_NAME"
      - run: rustup default 1.95.0
      - run: rustup target add "$(make --silent dist-triple)"
      - run: make ${{ matrix.targets }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/dist

  # Each archive runs on its own system, in a job that has built nothing.
  play:
    needs: build
    strategy:
      matrix:
        include:
          - { system: linux-x86_64, os: ubuntu-22.04 }
          - { system: linux-aarch64, os: ubuntu-22.04-arm }
          - { system: windows-x86_64, os: windows-2025 }
          - { system: macos-aarch64, os: macos-15 }
          - { system: macos-x86_64, os: macos-15-intel }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    env:
      SYSTEM: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: ${{ matrix.system }}
          path: target/dist
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - run: make test-dist

  publish:
    needs: [test, play]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: target/dist
          merge-multiple: true
      - run: make publish TAG="$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
