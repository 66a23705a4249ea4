import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { countTokens } from "../../src/interfaces/cost/tokens.js";
import { cli, project } from "../e2e/harness.js";
import { Pane, tmuxIsMissing } from "../support/tmux.js";

const mcpsh = `'${process.execPath}' '${cli}'`;
const unruly = fileURLToPath(new URL("fixtures/unruly-server.mjs", import.meta.url));
const { config } = project(() => ({
  mcpServers: { odd: { command: process.execPath, args: [unruly] } },
  policy: { ask: ["mcp_crm_add_note"] },
}));
const withServers = `${mcpsh} --demo --config '${config}'`;
const idle = /mcpsh\S*\$$/;
const costLine = /\n[\d.]+ m?s · \d+ tokens?.*\nmcpsh\S*\$$/;

async function open(t, command = mcpsh) {
  const pane = new Pane();
  pane.start(command);
  t.after(() => pane.close());
  await pane.waitFor(idle);
  const enter = (line, pattern = costLine) => {
    pane.type(line);
    pane.press("Enter");
    return pane.waitFor(pattern);
  };
  /** Runs one entry on a cleared screen, and gives what it showed. */
  const run = async (line) => {
    pane.press("C-l");
    await pane.waitFor(/^mcpsh\S*\$$/);
    return (await enter(line)).replace(/^.*/, "").replace(costLine, "").slice(1);
  };
  return { pane, enter, run };
}

describe("the REPL in a terminal", { skip: tmuxIsMissing, concurrency: 2 }, () => {
  test("shows a model's text and its cost, until the cap is switched off", async (t) => {
    const { pane, enter, run } = await open(t);
    assert.equal(await run("echo one two; ls /nowhere 2>/dev/null"), "one two\n[exit 2]");
    assert.match(pane.screen(), new RegExp(` · ${countTokens("one two\n[exit 2]")} tokens\n`));
    assert.match(pane.screen("-e"), /\x1b\[2m(\x1b\[\d+m)*[\d.]+ m?s · /);
    assert.match(await run("seq -s ' ' 1100"), /\[Output cut.*\.out\/1\]/);
    await enter(":cap off", /Cap off.*\nmcpsh\$$/);
    assert.match(await run("seq -s ' ' 1100"), / 1099 1100$/);
    await enter("exit 7", /ended with 7/);
  });

  test("completes with Tab, and colours JSON and help", async (t) => {
    const { pane, enter, run } = await open(t, `${mcpsh} --demo`);
    await run("get_ticket --help");
    assert.match(pane.screen("-e"), /\x1b\[36m--id/);
    pane.press("list_t", "Tab", "--st", "Tab", "Tab");
    await pane.waitFor(/closed +open +pending\nmcpsh\$ mcp_crm_list_tickets --status$/);
    pane.press("o", "Tab");
    await enter("| jq -c '.[0] | {status}'", /\{"status":"open"\}\n.*tokens/);
    assert.match(pane.screen("-e"), /\x1b\[34m"status".*\x1b\[32m"open"/);
  });

  test("honours NO_COLOR", async (t) => {
    const { pane, run } = await open(t, `NO_COLOR=1 ${mcpsh}`);
    await run(`echo '{"a":1}'; head --help; false`);
    assert.doesNotMatch(pane.screen("-e"), /\x1b/);
  });

  test("works on a dumb terminal", async (t) => {
    const { pane } = await open(t, `TERM=dumb ${mcpsh}`);
    pane.press("ech", "Tab", "ab", "BSpace", "c", "Enter");
    await pane.waitFor(/\nac\n/);
  });

  test("sends plain results alone into a pipe, and restores the terminal", async (t) => {
    const { pane, enter } = await open(t, `stty -g; ${mcpsh} | cat > "$MCPSH_HOME/log"; stty -g`);
    await enter(`echo '{"a":1}'`);
    pane.press("C-d");
    await pane.waitFor(/^(\S+)\n.*\n\1\nended with 0/s);
    assert.equal(readFileSync(join(pane.home, "log"), "utf8"), '{"a":1}\n');
  });

  test("takes several lines, typed or pasted", async (t) => {
    const { pane, enter } = await open(t);
    await enter("for i in 1 2; do", /\n>$/);
    await enter("echo n$i; done", /n1\nn2\n.*\nmcpsh\$$/);
    pane.paste("cat <<END | tr '\\t' _\n\ta\tb\nEND\necho 日本$((1 + 1))");
    assert.doesNotMatch(await pane.waitFor(/\)\)$/), /_a_b/);
    await enter("", /_a_b\n日本2\n.*\nmcpsh\$$/);
    pane.paste("cat <<END | tr '\\t' _\n\tc\td\nEND\necho $((1 + 2))\n", false);
    await pane.waitFor(/_c_d\n.*\n3\n/s);
  });

  test("keeps a private history, with an entry of several lines as one", async (t) => {
    const { pane, enter, run } = await open(t, `${mcpsh}; echo again; ${mcpsh}`);
    await enter("if true; then", /\n>$/);
    await enter("echo a$((1 + 1)); fi");
    await run("echo other");
    await run(" echo secret");
    await enter("exit", /again\n.*\nmcpsh\$$/);
    pane.press("i", "Up", "Enter");
    await pane.waitFor(/again.*if true; then\necho.*\na2\n/s);
    const file = join(pane.home, "history");
    assert.equal(statSync(file).mode & 0o777, 0o600);
    assert.doesNotMatch(readFileSync(file, "utf8"), /secret/);
  });

  test("Ctrl-C stops the command or drops the entry, and the session goes on", async (t) => {
    const { pane, enter, run } = await open(t);
    await enter("kept=yes; while :; do :; done", /Ctrl-C stops it$/);
    pane.press("kept=no", "Enter", "C-c");
    assert.doesNotMatch(await pane.waitFor(/\[exit 130\]\n.*\nmcpsh\$$/), /stops it/);
    await enter("kept='", /\n>$/);
    pane.press("C-c");
    await pane.waitFor(/> \^C\nmcpsh\$$/);
    assert.equal(await run("echo $kept"), "yes");
  });

  test("shows progress, cancels the call alone, and lets no escape through", async (t) => {
    const { pane, enter, run } = await open(t, withServers);
    const title = pane.tmux("display", "-p", "#{pane_title}");
    await enter("slow", /\$ slow\n. [\d.]+ s {2}█{5}░{15} 25% mcp_odd_slow copying.*界$/);
    pane.press("C-c");
    await pane.waitFor(/\$ slow\nmcpsh: cancelled.*\nmcpsh\$$/s);
    assert.equal(await run("cancelled"), "1 cancelled");
    const spelt = String.raw`\u001b]2;retitled\u0007\u001b[2J\u009b2J\u009d2;retitled\u009c\u000d\u0008\u202e\u061c`;
    assert.equal(await run("noisy"), `before${spelt}after`);
    assert.match(await run("help odd; noisy --help"), /^[\n -~]*Unruly[\n -~]*$/);
    assert.equal(pane.tmux("display", "-p", "#{pane_title}"), title);
  });

  test("asks for approval, which nothing typed earlier can give", async (t) => {
    const { pane, enter, run } = await open(t, withServers);
    const asking = /Call mcp_crm_add_note\? \[y\/N.*\]$/;
    pane.type('add_note --ticketId T-2 --text "$(noisy)" >/dev/null\ry\r');
    assert.match(await pane.waitFor(asking), /"text": "before\\u001b\]2;.*\\u009c\\r\\b\\u202e\\u061cafter"/);
    await enter("", /declined.*\[exit 126\].*y: command not found.*\nmcpsh\$$/s);
    await enter("add_note --ticketId T-2 --text dropped", asking);
    pane.press("y", "C-c");
    await pane.waitFor(/\[exit 130\]\n.*\nmcpsh\$$/);
    await enter("add_note --ticketId T-2 --text allowed", asking);
    await enter("y");
    assert.equal(await run("list_notes T-2 | grep -oE 'before|dropped|allowed'"), "allowed");
  });

  test("puts a server's form to the person", async (t) => {
    const { enter } = await open(t, withServers);
    await enter("book | jq -cS .", /mcp_odd_book asks:\n│ Which seats\?[ -~]*\nAnswer\? \[y\/N.*\]$/);
    await enter("y", /Seats[ -~]* \(integer, 1\.\.9\):$/);
    await enter("", /is required.*\nSeats.*:$/);
    await enter("12", /Expected: integer, 1\.\.9\nSeats.*:$/);
    await enter("2", /side \(window\|aisle\) \[aisle\]:$/);
    await enter("", /meal \(y\/n, optional\):$/);
    await enter("n", /note .*:$/);
    assert.match(await enter(""), /"accept","content":\{"meal":false,"seats":2,"side":"aisle"\}/);
    await enter("book", /Answer\? \[y\/N.*\]$/);
    assert.match(await enter("n"), /"action":"decline"/);
  });
});
