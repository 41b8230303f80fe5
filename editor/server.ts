// The server as the VS Code extension starts it.
import { createConnection } from "vscode-languageserver/node";
import { startServer } from "../pkg/src/language-server/server.js";

startServer(createConnection());
