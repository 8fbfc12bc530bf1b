<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.drawbridge.desktop</id>
  <name>Drawbridge</name>
  <summary>Let AI agents use Proton Mail on your terms</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>Apache-2.0</project_license>
  <description>
    <p>
      Drawbridge is an MCP server for Proton Mail, through Proton Mail Bridge. Each action of an agent is allowed,
      refused, or shown to you first. It makes no AI calls and has no telemetry.
    </p>
    <p>It is not affiliated with Proton AG.</p>
  </description>
  <launchable type="desktop-id">Drawbridge.desktop</launchable>
  <provides>
    <binary>drawbridge</binary>
    <binary>drawbridge-app</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
