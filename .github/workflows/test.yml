name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95.0
      # What `make test` runs; not every runner has make.
      - run: cargo test --locked
      - run: cargo test --locked --features tune --test tune --config profile.dev.opt-level=0
        env:
          ROCADA_EVALFILE: tests/fixtures/format-5.nnue
