# A tag such as v0.1.0 builds the archives that users download, and attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  archives:
    runs-on: ubuntu-latest
    # Debian 12, as `.ci/run` expects. Its C library is the oldest that a Linux player may have.
    container: rust:1.95-bookworm
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build the runtimes
        run: for target in .ci/targets/*; do .ci/runtime "${target##*/}" "runtimes/${target##*/}"; done
      - name: Check them as they will ship
        run: |
          .ci/installed runtimes/linux/volley
          .ci/windows runtimes/linux/volley runtimes/windows
          .ci/web runtimes/linux/volley runtimes/web
      - name: Pack them
        run: .ci/archives "${GITHUB_REF_NAME#v}" runtimes archives
      - name: Draft the release
        run: |
          apt-get update -qq && apt-get install -y -qq gh
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes archives/*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
