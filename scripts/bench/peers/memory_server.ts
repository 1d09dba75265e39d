import "@modelcontextprotocol/server-memory/dist/index.js";
