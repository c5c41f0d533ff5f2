// The review page in Chromium. `cargo test` runs this, and sets CARVE.

import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { after, test } from "node:test";
import { Stage, openBrowser, selected } from "./stage.mts";

const CART = "def total(items):\n    return sum(items)\n\n\ndef tax(amount):\n    return amount * 0.2\n";
const TOTAL = { node_id: "cart.py::total", old_text: "sum(items)", snippet: "round(sum(items), 2)" };
const TAX = { node_id: "cart.py::tax", old_text: "0.2", snippet: "0.25" };

const browser = await openBrowser();
after(() => browser.close());

test("follows an agent, and goes back and forth by keyboard", async () => {
  await using stage = new Stage({ "cart.py": CART });
  const [agent, { page }] = [await stage.agent(), await stage.review(browser)];
  await page.getByText("Nothing yet").waitFor();
  assert.doesNotMatch(page.url(), /token/);

  await agent("update", { ...TOTAL, model: "m-1", prompt: "Round the total", notes: "To cents" });
  await selected(page, "Round the total");
  await agent("update", TAX);
  await selected(page, "cart.py::tax");
  await page.locator(".added mark", { hasText: "25" }).waitFor();
  const edited = stage.read("cart.py");

  await page.keyboard.press("ArrowDown");
  await page.locator(".added", { hasText: "round(sum(items), 2)" }).waitFor();
  assert.deepEqual(await page.locator("dd").allTextContents(), ["Round the total", "To cents", "m-1"]);
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("dialog", { name: "Undo 2 changes?" }).waitFor();
  assert.equal(stage.read("cart.py"), edited);
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await selected(page, "Undone");
  assert.equal(stage.read("cart.py"), CART);

  await page.getByRole("option").first().click();
  await page.getByRole("button", { name: "Redo up to here" }).click();
  await page.getByRole("dialog", { name: "Redo 2 changes?" }).getByRole("button", { name: "Redo" }).click();
  await page.getByRole("button", { name: "Undo from here on" }).waitFor();
  assert.equal(stage.read("cart.py"), edited);
  // What the person redid is still the agent's to undo.
  assert.match((await agent("undo")).description, /tax/);
});

test("undoes nothing that the person was not asked about, or has changed since", async () => {
  await using stage = new Stage({ "cart.py": CART });
  const [agent, { page }] = [await stage.agent(), await stage.review(browser)];
  await agent("update", TOTAL);
  await page.getByRole("button", { name: "Undo from here on" }).click();
  const dialog = page.getByRole("dialog", { name: "Undo 1 change?" });
  await dialog.waitFor();
  await agent("update", TAX);
  await dialog.getByRole("button", { name: "Undo" }).click();
  await dialog.getByText("More has changed").waitFor();
  await page.keyboard.press("Escape");

  await selected(page, "cart.py::tax");
  const mine = stage.read("cart.py").replace("0.25", "0.3");
  stage.write("cart.py", mine);
  await page.getByRole("button", { name: "Undo from here on" }).click();
  await page.getByRole("alert").getByText("cart.py").waitFor();
  assert.equal(stage.read("cart.py"), mine);
});

test("shows hostile text as text", async () => {
  const attack = `<img src=x onerror="document.title='owned'"></td></dd><script>document.title='owned'</script>`;
  const file = "<b onclick=x>&amp;.txt";
  await using stage = new Stage({ [file]: "first\n-- a/other.txt\nlast" });
  const [agent, { page }] = [await stage.agent(), await stage.review(browser, "dark")];
  await agent("checkpoint", { name: attack });
  const snippet = `${attack}\n++ b/other.txt\n\u202eevil`;
  await agent("update", { node_id: file, old_text: "-- a/other.txt", snippet, model: attack, prompt: attack, notes: attack });
  await page.locator(".added").first().waitFor();

  assert.deepEqual(await page.locator("dd").allTextContents(), [attack, attack, attack]);
  assert.deepEqual(await page.locator(".file h3 span").allTextContents(), [file]);
  const code = (kind: string) => page.locator(`.${kind} td:last-child`).allTextContents();
  assert.deepEqual(await code("removed"), ["-- a/other.txt"]);
  assert.deepEqual(await code("added"), [attack, "++ b/other.txt", "‹U+202E›evil"]);
  await page.keyboard.press("End");
  await page.getByRole("heading", { name: attack }).waitFor();
  assert.equal(await page.locator("main :is(img, script, b)").count(), 0);
  assert.equal(await page.title(), "shop · Carve");
  const [red] = await page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)!);
  assert.ok(Number(red) < 64, "the page is dark");
});

test("draws little of 10,000 entries, and keeps its place as more come", async () => {
  await using stage = new Stage({ "cart.py": CART });
  const agent = await stage.agent();
  await agent("update", { ...TOTAL, prompt: "The first" });
  {
    using journal = new DatabaseSync(stage.journal);
    journal.exec(`WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
      INSERT INTO entry (state, process, time, size, summary)
      SELECT state, process, time + i, size, json_set(summary, '$.prompt', 'Step ' || i || '.') FROM entry, n`);
  }
  const { page } = await stage.review(browser);
  await page.getByText("10,000 entries").waitFor();
  await page.keyboard.press("End");
  await selected(page, "The first");
  await page.locator(".added").waitFor();
  assert.ok((await page.getByRole("option").count()) < 200);

  await page.getByRole("listbox").evaluate((list) => (list.scrollTop = list.scrollHeight / 2));
  await page.getByText("Step 4995.").click();
  const place = () => page.getByRole("option", { selected: true }).evaluate((it) => it.getBoundingClientRect().top);
  const before = await place();
  {
    using journal = new DatabaseSync(stage.journal, { timeout: 60_000 });
    journal.exec("INSERT INTO entry (state, process, time, size, summary) SELECT state, process, time, size, summary FROM entry WHERE id > 9997");
  }
  await page.getByText("10,003 entries").waitFor();
  await selected(page, "Step 4995.");
  assert.equal(await place(), before);
});

test("marks input on its picture, shows the desktop live, and works the kill switch", async () => {
  await using stage = new Stage({ "cart.py": CART });
  const agent = await stage.agent("--desktop", "private");
  const { environment } = await agent("desktop_list_windows");
  const variables = Object.fromEntries([...environment.matchAll(/(\w+)='([^']*)'/g)].map((it) => it.slice(1)));
  const title = "<i>Probe</i>";
  stage.start("/usr/bin/python3", [join(import.meta.dirname, "../apps/gtk3.py"), title], { ...variables, GDK_BACKEND: "x11" });
  const [{ window }] = (await agent("desktop_wait", { query: title, timeout_ms: 60_000 })).windows;
  const find = async (query: string) => (await agent("desktop_wait", { window, query, timeout_ms: 60_000 })).elements.at(-1);
  const [save, remove] = [await find("Save"), await find("Delete")];
  const { page, url, secret } = await stage.review(browser);

  const assertMarked = async ({ bounds }: typeof save) => {
    const mark = await page.getByRole("img", { name: "The target" }).boundingBox();
    const image = (await page.getByRole("img", { name: title }).boundingBox())!;
    assert.deepEqual([mark!.x - image.x, mark!.y - image.y, mark!.width].map(Math.round), [bounds.x, bounds.y, bounds.width]);
  };
  await agent("desktop_click", { window, element: save.element });
  await page.getByRole("heading", { name: 'Click button "Save"' }).waitFor();
  await assertMarked(save);
  await agent("desktop_click", { window, element: remove.element });
  await page.getByRole("heading", { name: 'Click button "Delete"' }).waitFor();
  await page.getByText("destructive_action_gated").waitFor();
  await assertMarked(remove);
  await page.getByRole("radio", { name: "Refusals" }).check();
  await page.getByText("1 entry").waitFor();

  await page.getByRole("button", { name: "Watch the desktop" }).click();
  const screen = page.getByRole("img", { name: "The private desktop, live" });
  assert.equal(await screen.evaluate((it: HTMLImageElement) => it.naturalWidth), 1600);
  const escape = { tool: "desktop_keypress", kwargs: { window, key: "Escape" } };
  assert.equal((await agent("desktop_batch", { steps: [escape, escape, escape] })).code, undefined);

  const click = async () => (await agent("desktop_click", { window, element: save.element })).code;
  await page.getByRole("button", { name: "Stop desktop input" }).click();
  await page.getByRole("button", { name: "Resume desktop input" }).click();
  assert.equal(await click(), "kill_switch_activated");
  const answer = async (text: string) => {
    await page.getByLabel("The secret").fill(text);
    await page.keyboard.press("Enter");
  };
  await answer(url.split("=")[1]);
  await page.getByText("That is not the secret").waitFor();
  assert.equal(await click(), "kill_switch_activated");
  await answer(secret);
  await page.getByRole("button", { name: "Stop desktop input" }).waitFor();
  assert.equal(await click(), undefined);
});

test("tells a crash, a failure and a refusal apart", async () => {
  const app = join(import.meta.dirname, "../apps/fragile.py");
  await using stage = new Stage({ "carvesettings.toml": `[apps]\ngood = "/usr/bin/python3 '${app}'"\nbad = "exit 3"\n` });
  const [agent, { page }] = [await stage.agent("--desktop", "private", "--allow-custom-tools"), await stage.review(browser)];
  await agent("desktop_launch", { app: "bad" });
  await selected(page, "Failed");
  const { window } = await agent("desktop_launch", { app: "good" });
  const { elements } = await agent("desktop_observe", { window, query: "Divide" });
  await agent("desktop_click", { window, element: elements.at(-1).element });
  await selected(page, "App crashed");
  await agent("desktop_click", { window, x: 5000, y: 5000 });
  await selected(page, "Refused");
});

test("asks for the token when its address has none", async () => {
  await using stage = new Stage({ "cart.py": CART });
  const { page, url } = await stage.review(browser);
  await page.getByText("Nothing yet").waitFor();
  await page.evaluate(() => sessionStorage.clear());
  await page.reload();
  await page.getByLabel("The token that it printed").fill("€");
  await page.keyboard.press("Enter");
  await page.getByText("That is not this server's token.").waitFor();
  await page.getByLabel("The token that it printed").fill(url.split("=")[1]);
  await page.keyboard.press("Enter");
  await page.getByText("Nothing yet").waitFor();

  // As after a restart of the server, whose new address is then pasted.
  await page.evaluate(() => sessionStorage.clear());
  await page.getByRole("dialog").waitFor();
  await page.evaluate((it) => void (location.href = it), url);
  await page.getByText("Live").waitFor();
});
