#!/bin/sh
# Adds the Homebrew cask, the winget manifests and the checksums to a folder of every system's packages.
set -eu
[ $# -eq 3 ] || {
    echo "Usage: $0 FOLDER VERSION REPOSITORY_URL" >&2
    exit 2
}
templates=$(cd "$(dirname "$0")" && pwd)
cd "$1"
VERSION=$2 REPOSITORY=$3

checksum() {
    line=$(sha256sum "Drawbridge_${VERSION}_$1") && echo "${line%% *}"
}
SHA256_MACOS_ARM=$(checksum aarch64.dmg)
SHA256_MACOS_INTEL=$(checksum x64.dmg)
SHA256_WINDOWS=$(checksum x64-setup.exe)
export VERSION REPOSITORY SHA256_MACOS_ARM SHA256_MACOS_INTEL SHA256_WINDOWS

for template in "$templates/macos/drawbridge.rb" "$templates"/windows/winget/*; do
    envsubst <"$template" >"${template##*/}"
done
rm -f SHA256SUMS
sums=$(sha256sum -- *)
echo "$sums" >SHA256SUMS
