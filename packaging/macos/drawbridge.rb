cask "drawbridge" do
  arch arm: "aarch64", intel: "x64"

  version "${VERSION}"
  sha256 arm:   "${SHA256_MACOS_ARM}",
         intel: "${SHA256_MACOS_INTEL}"

  url "${REPOSITORY}/releases/download/v#{version}/Drawbridge_#{version}_#{arch}.dmg"
  name "Drawbridge"
  desc "MCP server that lets AI agents use Proton Mail on your terms"
  homepage "${REPOSITORY}"

  depends_on macos: ">= :ventura"

  app "Drawbridge.app"
  binary "#{appdir}/Drawbridge.app/Contents/MacOS/drawbridge"

  uninstall quit: "app.drawbridge.desktop"

  zap trash: [
    "~/Library/Application Support/Drawbridge",
    "~/Library/Caches/app.drawbridge.desktop",
    "~/Library/LaunchAgents/Drawbridge.plist",
    "~/Library/Saved Application State/app.drawbridge.desktop.savedState",
    "~/Library/WebKit/app.drawbridge.desktop",
  ]
end
