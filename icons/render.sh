#!/bin/sh
# Remakes every picture here from the SVG files. Needs Node, rsvg-convert and the Inter font.
set -eu
cd "$(dirname "$0")"
all=$(mktemp -d)
trap 'rm -r "$all"' EXIT
npx --yes @tauri-apps/cli@2 icon --output "$all" icon.svg
for file in 32x32.png 128x128.png 128x128@2x.png icon.png icon.ico icon.icns; do
    cp "$all/$file" .
done
rsvg-convert tray.svg --output tray.png
rsvg-convert tray-template.svg --output tray-template.png
