# Builds on Apple silicon, and makes the checks that the Metal stand-in cannot.
# The runners are virtual machines, whose GPU has no residency sets and says nothing about speed.
name: macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: macos-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-26]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      # A runner's list of formulae may be older than llvm@22.
      - name: Update Homebrew
        run: brew update

      - name: Build, and list the cases
        id: build
        run: ./dev selftest --list

      # Each check from here on runs whether or not the one before it passed.
      - name: Compile every shader with Apple's compiler
        id: shaders
        run: scripts/macos_ci.sh shaders

      - name: Self-test on Metal, with the validation layer
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: scripts/macos_ci.sh selftest metal

      - name: Self-test on MoltenVK
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: scripts/macos_ci.sh selftest vulkan

      - name: Self-test on the CPU
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: scripts/macos_ci.sh selftest cpu

      - name: Compare the dam break on Metal with one CPU thread
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: ./dev demo --compare --spacing 0.04
        env:
          SMELT_BACKEND: metal

      - name: Keep the shaders if one was rejected
        if: ${{ !cancelled() && steps.shaders.outcome == 'failure' }}
        uses: actions/upload-artifact@v5
        with:
          name: shaders-${{ matrix.runner }}
          path: build/shaders/**/*.metal
