//! Serves the engine: MCP for agents, and the owner API.
