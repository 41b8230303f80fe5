// A client of `fieldlens lsp --stdio`, with a temporary workspace.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { inspect, isDeepStrictEqual } from "node:util";
import { createMessageConnection } from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";

const CLI = fileURLToPath(new URL("../../pkg/dist/cli.js", import.meta.url));
const TIMEOUT_MS = 60_000;

export function writeFiles(directory, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
}

/** Starts a server on a new directory that contains `files`. The caller stops it. */
export async function startServer({ files = {}, settings = {}, args = [], env, initializationOptions } = {}) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "fieldlens-workspace-")));
  writeFiles(directory, files);
  const child = spawn(process.execPath, [CLI, "lsp", "--stdio", ...args], { env, stdio: ["pipe", "pipe", "inherit"] });
  const server = new TestServer(directory, child, settings);
  const { capabilities } = await server.connection.sendRequest("initialize", {
    processId: process.pid,
    rootUri: pathToFileURL(directory).href,
    initializationOptions,
    capabilities: {
      workspace: { configuration: true, codeLens: { refreshSupport: true } },
      window: { showDocument: { support: true }, workDoneProgress: true },
    },
  });
  server.capabilities = capabilities;
  await server.connection.sendNotification("initialized", {});
  return server;
}

class TestServer {
  /** The last `publishDiagnostics` parameters, by URI. */
  published = new Map();
  messages = [];
  shownFiles = [];
  progressTokens = [];
  /** The last `fieldlens/didChangeTargets` and `fieldlens/didChangeSelections`. */
  targets = [];
  selections;
  #loggedErrors = [];
  #events = new EventEmitter().setMaxListeners(0);
  #pickChoice;

  constructor(directory, child, settings) {
    Object.assign(this, { directory, child, settings });
    this.connection = createMessageConnection(child.stdout, child.stdin);
    const notifications = {
      "textDocument/publishDiagnostics": (params) => this.published.set(params.uri, params),
      "window/showMessage": ({ message }) => this.messages.push(message),
      "window/logMessage": ({ message }) => this.#loggedErrors.push(message),
      "fieldlens/didChangeTargets": ({ targets }) => Object.assign(this, { targets }),
      "fieldlens/didChangeSelections": (selections) => Object.assign(this, { selections }),
    };
    const requests = {
      "workspace/configuration": ({ items }) => items.map(() => ({ delay: 0, ...settings })),
      "workspace/codeLens/refresh": () => null,
      "window/showMessageRequest": ({ actions }) => ({ title: this.#pickChoice(actions.map(({ title }) => title)) }),
      "window/showDocument": ({ uri }) => ({ success: this.shownFiles.push(fileURLToPath(uri)) > 0 }),
      "window/workDoneProgress/create": ({ token }) => void this.progressTokens.push(token),
      "fieldlens/show": () => null,
      "fieldlens/pick": ({ choices }) => this.#pickChoice(choices),
    };
    const emitAfter = (handler) => (params) => {
      const result = handler(params);
      this.#events.emit("message");
      return result;
    };
    for (const [method, handler] of Object.entries(notifications))
      this.connection.onNotification(method, emitAfter(handler));
    for (const [method, handler] of Object.entries(requests)) this.connection.onRequest(method, emitAfter(handler));
    this.connection.listen();
  }

  /** Returns the first result of `probe` that `isExpected` accepts. `probe` runs again after each server message. */
  async waitUntil(probe, isExpected = Boolean) {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    for (;;) {
      const nextMessage = once(this.#events, "message", { signal }).catch(() => {});
      const result = await probe();
      if (this.#loggedErrors.length > 0) throw new Error(`the server logged: ${this.#loggedErrors.join("\n")}`);
      if (isExpected(result)) return result;
      if (signal.aborted) throw new Error(`timed out: ${probe} last returned ${inspect(result, { depth: 4 })}`);
      await nextMessage;
    }
  }

  /** Waits until the result of `probe` matches the RegExp `expected`, or else deeply equals it. */
  waitForValue(probe, expected) {
    return this.waitUntil(probe, (actual) =>
      expected instanceof RegExp ? expected.test(actual) : isDeepStrictEqual(actual, expected),
    );
  }

  getUri(name) {
    return pathToFileURL(join(this.directory, name)).href;
  }

  /** Opens a document, by default with the text of its file, and waits for its first diagnostics. */
  async openDocument(name, text = readFileSync(join(this.directory, name), "utf8")) {
    const [uri, languageId] = [this.getUri(name), name.endsWith(".json") ? "json" : "yaml"];
    const document = new TestDocument(this, TextDocument.create(uri, languageId, 1, text));
    await this.connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId, version: 1, text },
    });
    await document.waitForAnalysis();
    return document;
  }

  /** `pickChoice` answers a prompt of the command; by default with its last choice. */
  executeCommand({ command, arguments: args }, pickChoice = (choices) => choices.at(-1)) {
    this.#pickChoice = pickChoice;
    return this.connection.sendRequest("workspace/executeCommand", { command, arguments: args });
  }

  updateSettings(changes) {
    Object.assign(this.settings, changes);
    return this.connection.sendNotification("workspace/didChangeConfiguration", { settings: null });
  }

  /** Returns the server's exit code. */
  async stop() {
    const exited = once(this.child, "exit");
    await this.connection.sendRequest("shutdown");
    await this.connection.sendNotification("exit");
    const [code] = await exited;
    this.connection.dispose();
    rmSync(this.directory, { recursive: true, force: true });
    return code;
  }
}

/** An open document. A `needle` selects the first occurrence of that text. */
class TestDocument {
  #server;
  #document;

  constructor(server, document) {
    this.#server = server;
    this.#document = document;
    this.uri = document.uri;
  }

  getText() {
    return this.#document.getText();
  }

  findRange(needle) {
    const offset = this.getText().indexOf(needle);
    if (offset < 0) throw new Error(`${this.uri} does not contain ${needle}`);
    return { start: this.#document.positionAt(offset), end: this.#document.positionAt(offset + needle.length) };
  }

  getDiagnostics() {
    return this.#server.published.get(this.uri).diagnostics;
  }

  getCodes() {
    return this.getDiagnostics().map(({ code }) => code);
  }

  /** Returns the code of each diagnostic with the text that it underlines. */
  getUnderlines() {
    return this.getDiagnostics().map(({ code, range }) => [code, this.#document.getText(range).trimEnd()]);
  }

  waitForAnalysis() {
    return this.#server.waitForValue(() => this.#server.published.get(this.uri)?.version, this.#document.version);
  }

  waitForUnderlines(expected) {
    return this.#server.waitForValue(() => this.getUnderlines(), expected);
  }

  sendRequest(method, params) {
    return this.#server.connection.sendRequest(`textDocument/${method}`, {
      textDocument: { uri: this.uri },
      ...params,
    });
  }

  async applyChanges(contentChanges) {
    const textDocument = { uri: this.uri, version: this.#document.version + 1 };
    TextDocument.update(this.#document, contentChanges, textDocument.version);
    await this.#server.connection.sendNotification("textDocument/didChange", { textDocument, contentChanges });
    await this.waitForAnalysis();
  }

  replaceText(needle, text) {
    return this.applyChanges([{ range: this.findRange(needle), text }]);
  }

  applyFix({ edit }) {
    return this.applyChanges([{ text: TextDocument.applyEdits(this.#document, edit.changes[this.uri]) }]);
  }

  async getHover(needle) {
    return (await this.sendRequest("hover", { position: this.findRange(needle).start }))?.contents.value;
  }

  getActions(needle, only) {
    return this.sendRequest("codeAction", { range: this.findRange(needle), context: { diagnostics: [], only } });
  }

  async getLensTitles() {
    return (await this.sendRequest("codeLens")).map(({ command }) => command.title);
  }

  /** Returns the title of the first lens that is not one of the server's commands. */
  async getVerdict() {
    const { commands } = this.#server.capabilities.executeCommandProvider;
    return (await this.sendRequest("codeLens")).find(({ command }) => !commands.includes(command.command))?.command
      .title;
  }

  runCommand(name, argument, pickChoice) {
    const command = { command: `fieldlens.${name}`, arguments: [{ uri: this.uri, line: 0, ...argument }] };
    return this.#server.executeCommand(command, pickChoice);
  }

  save() {
    writeFileSync(new URL(this.uri), this.getText());
    return this.#server.connection.sendNotification("textDocument/didSave", { textDocument: { uri: this.uri } });
  }

  close() {
    return this.#server.connection.sendNotification("textDocument/didClose", { textDocument: { uri: this.uri } });
  }
}
