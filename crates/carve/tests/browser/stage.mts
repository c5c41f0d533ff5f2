// A scratch project with an agent's server, `carve review` on a terminal, and a page open on that.

import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { globSync, mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { type Browser, type Page, chromium } from "playwright-core";

const CARVE = process.env.CARVE ?? assert.fail("CARVE must name the binary");

export function openBrowser() {
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

function lines(stream: Readable | null) {
  const all = createInterface(stream!)[Symbol.asyncIterator]();
  return async (): Promise<string> => (await all.next()).value ?? assert.fail("the process ended");
}

export class Stage {
  #cleanUp = new AsyncDisposableStack();
  #scratch = this.#cleanUp.use(mkdtempDisposableSync(join(tmpdir(), "carve-review-"))).path;
  #root = join(this.#scratch, "shop");
  #env = { ...process.env, CARVE, CARVE_TOKEN: "", CARVE_STATE_DIR: join(this.#scratch, "state") };
  /** Whatever went wrong in the page, such as a script that its policy had to stop. */
  #faults: string[] = [];

  constructor(files: Record<string, string>) {
    for (const [path, text] of Object.entries(files)) this.write(path, text);
  }

  async [Symbol.asyncDispose]() {
    await this.#cleanUp.disposeAsync();
    assert.deepEqual(this.#faults, []);
  }

  write(path: string, text: string) {
    mkdirSync(dirname(join(this.#root, path)), { recursive: true });
    writeFileSync(join(this.#root, path), text);
  }

  read(path: string) {
    return readFileSync(join(this.#root, path), "utf8");
  }

  get journal() {
    return globSync(join(this.#scratch, "state/workspaces/*/journal.sqlite"))[0];
  }

  start(program: string, args: string[], env = {}): ChildProcess {
    const child = spawn(program, args, { cwd: this.#root, env: { ...this.#env, ...env } });
    const ended = once(child, "exit");
    this.#cleanUp.defer(async () => void (child.kill(), await ended));
    return child;
  }

  /** A function that calls a tool over MCP, and gives its reply or failure. */
  async agent(...flags: string[]) {
    const server = this.start(CARVE, ["serve", "--mcp", "--json", ...flags]);
    const [next, send] = [lines(server.stdout), (it: object) => server.stdin!.write(`${JSON.stringify({ jsonrpc: "2.0", ...it })}\n`)];
    const clientInfo = { name: "test", version: "0" };
    send({ id: 0, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } });
    await next();
    send({ method: "notifications/initialized" });
    let id = 0;
    return async (name: string, args: object = {}) => {
      send({ id: ++id, method: "tools/call", params: { name, arguments: args } });
      return JSON.parse(JSON.parse(await next()).result.content[0].text);
    };
  }

  async review(browser: Browser, colorScheme: "light" | "dark" = "light") {
    const next = lines(this.start("script", ["--quiet", "--command", 'exec "$CARVE" review', "/dev/null"]).stdout);
    const lastWord = async () => (await next()).trim().split(" ").at(-1)!;
    const [url, secret] = [await lastWord(), await lastWord()];
    const page = await browser.newPage({ colorScheme, viewport: { width: 1280, height: 760 } });
    this.#cleanUp.defer(() => page.close());
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => this.#faults.push(error.message));
    page.on("console", (it) => /Content Security|Trusted/.test(it.text()) && this.#faults.push(it.text()));
    page.on("request", (it) => !it.url().includes(new URL(url).origin) && this.#faults.push(it.url()));
    await page.goto(url);
    return { page, url, secret };
  }
}

export const selected = (page: Page, text: string) => page.getByRole("option", { selected: true }).getByText(text).waitFor();
