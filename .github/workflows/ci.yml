name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    container: node:22-bookworm
    steps:
      - uses: actions/checkout@v7
        with:
          # The upgrade tests build the last release from history.
          fetch-depth: 0
      - run: git config --global --add safe.directory '*'
      - run: .ci/run

  # The gate's container cannot make a network namespace, so it skips the real hosts.
  hosts:
    uses: ./.github/workflows/hosts.yml
    with:
      versions: pinned

  native:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno install --frozen
      - run: deno task test:binary
