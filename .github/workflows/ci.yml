name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    # New advisories come without a commit.
    - cron: "17 5 * * 1"

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, image: "rust:1.95-bookworm" }
          - { os: macos-latest, image: "" }
          - { os: windows-latest, image: "" }
    runs-on: ${{ matrix.os }}
    container:
      image: ${{ matrix.image }}
      # The tests of OS users and of polkit make namespaces.
      options: --init --privileged
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare
      - uses: Swatinem/rust-cache@v2
      - run: cargo xtask test
      - if: runner.os == 'Linux'
        run: cargo xtask test-package

  dependencies:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          command: check advisories bans licenses sources

  workflows:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: docker://rhysd/actionlint:1.7.12
