name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container: node:${{ matrix.node }}-bookworm
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory '*'
      # On Node 20, micromamba fetches the Node 24 that n8n needs.
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.node == 20
      - uses: actions/cache@v4
        with:
          path: ~/.cache/a2a-firewall
          key: n8n-${{ matrix.node }}-${{ hashFiles('scripts/n8n/runtime.ts') }}
      - run: .ci/run
