name: Prepare
description: Installs what `cargo xtask` cannot install by itself.
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
        echo RUSTUP_TOOLCHAIN=1.95.0 >>"$GITHUB_ENV"
    - uses: actions/setup-node@v6
      with:
        node-version: 22
    - if: runner.os != 'Linux'
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
    # SQLCipher needs OpenSSL. With it and the C runtime linked in, the programs need no DLL beside them.
    - if: runner.os == 'Windows'
      shell: bash
      run: |
        vcpkg install openssl:x64-windows-static
        {
          echo "OPENSSL_DIR=$VCPKG_INSTALLATION_ROOT/installed/x64-windows-static"
          echo "RUSTFLAGS=-C target-feature=+crt-static -l advapi32 -l crypt32 -l user32 -l ws2_32"
        } >>"$GITHUB_ENV"
