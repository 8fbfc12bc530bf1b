PackageIdentifier: Drawbridge.Drawbridge
PackageVersion: "${VERSION}"
PackageLocale: en-US
Publisher: The Drawbridge authors
PackageName: Drawbridge
PackageUrl: ${REPOSITORY}
License: Apache-2.0
ShortDescription: Let AI agents use Proton Mail on your terms
Tags:
  - email
  - mcp
ManifestType: defaultLocale
ManifestVersion: 1.10.0
