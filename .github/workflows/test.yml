# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The logic is in reports/ci.mk, and docs/ci.md says what to set up once.
name: test

on:
  push:
    branches: [main, master]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

# Pushes to one branch wait for each other, since each appends to the history.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  XDG_CACHE_HOME: /var/cache/ci
  MIRROR: ${{ vars.MIRROR }}
  TIMEOUT_SCALE: ${{ vars.TIMEOUT_SCALE || 1 }}
  # Without git, actions/checkout unpacks an archive that has no history.
  BOOTSTRAP: >-
    apt-get update &&
    apt-get install -y --no-install-recommends ca-certificates git make zstd &&
    git config --system --add safe.directory "$PWD"

jobs:
  matrix:
    runs-on: ubuntu-latest
    container: debian:12
    outputs:
      arches: ${{ steps.list.outputs.arches }}
    steps:
      - run: sh -c "$BOOTSTRAP"
      - uses: actions/checkout@v4
      - id: list
        run: make ci-matrix >>"$GITHUB_OUTPUT"

  guest:
    needs: matrix
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init ${{ vars.CONTAINER_OPTIONS }}
    strategy:
      fail-fast: false
      matrix:
        arch: ${{ fromJSON(needs.matrix.outputs.arches) }}
    steps:
      - run: sh -c "$BOOTSTRAP"
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /var/cache/ci/dwarfscope
          key: downloads-${{ matrix.arch }}-${{ hashFiles('vmconfigs/*', 'scripts/setup*', 'harness/arches.mk') }}
      - run: make setup ci-guest ARCH=${{ matrix.arch }}
        timeout-minutes: 40
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.arch }}
          overwrite: true
          path: |
            build/results
            !build/results/**/gcda

  host:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init ${{ vars.CONTAINER_OPTIONS }}
    steps:
      - run: sh -c "$BOOTSTRAP"
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /var/cache/ci/dwarfscope
          key: downloads-host-${{ hashFiles('vmconfigs/*', 'scripts/setup*', 'harness/arches.mk') }}
      - run: make setup ci-host
        timeout-minutes: 40
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results-host
          overwrite: true
          path: |
            build/results
            !build/results/**/gcda

  report:
    needs: [guest, host]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      contents: write
    steps:
      - run: sh -c "$BOOTSTRAP"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v4
        with:
          pattern: results-*
          merge-multiple: true
          path: build/results
      - run: make setup ci-report
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: dashboard
          overwrite: true
          path: build/dashboard
      - uses: actions/upload-pages-artifact@v3
        if: ${{ !cancelled() && github.ref == format('refs/heads/{0}', github.event.repository.default_branch) }}
        with:
          path: build/dashboard

  pages:
    needs: report
    if: ${{ !cancelled() && github.ref == format('refs/heads/{0}', github.event.repository.default_branch) }}
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
