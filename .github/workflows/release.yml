# Makes a draft release from a tag. Try it by docs/releasing.md before publishing it.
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
  package:
    strategy:
      matrix:
        include:
          # The programs run on no older glibc than they were built with.
          - { os: ubuntu-latest, image: "rust:1.95-bookworm", flags: --appimage }
          - { os: macos-latest, image: "" }
          - { os: macos-15-intel, image: "" }
          - { os: windows-latest, image: "" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.image }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: ./.github/actions/prepare

      - name: Import the Windows certificate
        if: runner.os == 'Windows'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          if (-not $env:CERTIFICATE) { exit 0 }
          $file = Join-Path $env:RUNNER_TEMP signing.pfx
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $imported = Import-PfxCertificate $file Cert:\CurrentUser\My -Password $password
          Remove-Item $file
          "WINDOWS_CERTIFICATE_THUMBPRINT=$(($imported | Where-Object HasPrivateKey).Thumbprint)" >> $env:GITHUB_ENV

      - name: Install what the AppImage tools need
        if: runner.os == 'Linux'
        run: apt-get update && apt-get install --yes file librsvg2-dev patchelf xdg-utils

      - run: cargo xtask package ${{ matrix.flags }}
        env:
          APPIMAGE_EXTRACT_AND_RUN: "1"
          APPLE_CERTIFICATE: ${{ runner.os == 'macOS' && secrets.APPLE_CERTIFICATE || '' }}
          APPLE_CERTIFICATE_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_CERTIFICATE_PASSWORD || '' }}
          APPLE_SIGNING_IDENTITY: ${{ runner.os == 'macOS' && secrets.APPLE_SIGNING_IDENTITY || '' }}
          APPLE_ID: ${{ runner.os == 'macOS' && secrets.APPLE_ID || '' }}
          APPLE_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ runner.os == 'macOS' && secrets.APPLE_TEAM_ID || '' }}

      - name: Gather the packages
        run: |
          shopt -s nullglob
          mkdir release
          cp target/release/bundle/*/Drawbridge*.{deb,rpm,AppImage,dmg,exe,mcpb} release
      - name: Pack the headless program
        if: runner.os == 'Linux'
        run: >-
          tar -czf "release/drawbridge_${GITHUB_REF_NAME#v}_linux_x86_64.tar.gz" LICENSE NOTICE
          -C target/package THIRD-PARTY.txt -C ../release drawbridge
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.os }}
          path: release
          if-no-files-found: error

  draft:
    needs: package
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      attestations: write
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v6
        with:
          path: release
          merge-multiple: true
      - run: packaging/finish-release.sh release "${GITHUB_REF_NAME#v}" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/attest-build-provenance@v3
        with:
          subject-checksums: release/SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes release/*
        env:
          GH_TOKEN: ${{ github.token }}
