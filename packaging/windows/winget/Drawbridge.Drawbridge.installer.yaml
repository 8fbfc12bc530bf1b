PackageIdentifier: Drawbridge.Drawbridge
PackageVersion: "${VERSION}"
InstallerType: nullsoft
Scope: machine
UpgradeBehavior: install
ProductCode: Drawbridge
Installers:
  - Architecture: x64
    InstallerUrl: ${REPOSITORY}/releases/download/v${VERSION}/Drawbridge_${VERSION}_x64-setup.exe
    InstallerSha256: "${SHA256_WINDOWS}"
ManifestType: installer
ManifestVersion: 1.10.0
