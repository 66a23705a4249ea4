import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { Pane, tmuxIsMissing } from "../support/tmux.js";
import { place, probe } from "./place.js";
import { needDebian } from "./programs.js";

function terminal(t, { env, folder }, command) {
  const pane = new Pane();
  const variables = Object.entries(env).map(([name, value]) => `${name}='${value}'`);
  pane.start(`trap : INT; cd '${folder}'; export ${variables.join(" ")}; ${command}`);
  t.after(() => pane.close());
  const enter = (line, pattern) => {
    pane.type(line);
    pane.press("Enter");
    return pane.waitFor(pattern);
  };
  return { pane, enter };
}

const asking = { mcpServers: { probe: probe() }, policy: { ask: ["*echo", "*bump"] } };

describe("in a terminal", { skip: tmuxIsMissing, concurrency: 2 }, () => {
  for (const MCPSH_SESSION of ["", "s"]) {
    test(`a run asks there, whatever its streams are${MCPSH_SESSION && ", in a session"}`, async (t) => {
      const script = `read -r; echo piped | mcpsh -c 'mcp_probe_echo --text-file -; bump' >out 2>err; echo $?; cat out; mcpsh call bump`;
      const { pane, enter } = terminal(
        t,
        place(t, asking, { MCPSH_SESSION }),
        `bash -c "${script.replace("$?", "\\$?")}"`,
      );
      // Typed ahead, so it answers nothing.
      pane.type("\ny\ny");
      await pane.waitFor(/"text": "piped.*\n\}\nCall mcp_probe_echo\? .*\]$/);
      await enter("y", /Call mcp_probe_bump\? .*\]$/);
      await enter("", /\n126\n\{"text":"piped[\s\S]*Call mcp_probe_bump\? .*\]$/);
      pane.press("C-c");
      await pane.waitFor(/\^C[\s\S]*ended with 130/);
    });
  }

  test("the REPL joins a session, with completion, approvals and Ctrl-R", async (t) => {
    const home = place(t, asking);
    await home.out("mcpsh --session s --allow bump -c 'bump; colour=red; mkdir d; cd d'");
    const { pane, enter } = terminal(t, home, "mcpsh --session s");
    await pane.waitFor(/mcpsh:~\/d\$$/);
    pane.type("echo $col\t; bum\t");
    await enter("", /echo \$colour; mcp_probe_bump\n[\s\S]*Call mcp_probe_bump/);
    await enter("y", /\nred\n2\n.*tokens\n.*\$$/);
    await enter("echo one; shade=dark", /\none\n.*\n.*\$$/);
    await enter("echo two", /\ntwo\n.*\n.*\$$/);
    pane.press("C-r");
    pane.type("echo");
    await pane.waitFor(/\(reverse-i-search\)`echo': echo two$/);
    pane.press("C-r");
    await pane.waitFor(/`echo': echo one; shade=dark$/);
    pane.type("x");
    await pane.waitFor(/\(failed reverse-i-search\)`echox'/);
    pane.press("C-e");
    await enter("er; echo again", /\$ echo one; shade=darker; echo again\none\nagain\n.*\n.*\$$/);
    await enter("exit", /ended with 0/);
    assert.equal(await home.out("mcpsh --session s -c 'echo $shade'"), "darker\n");
  });

  const shells = {
    bash: ["PS1='ready ' bash --norc", "source <(mcpsh completion bash)"],
    zsh: ["PS1='ready ' zsh -f", "autoload compinit; compinit -D -u; source <(mcpsh completion zsh)"],
    fish: [
      "fish --no-config -C 'function fish_prompt; echo -n \"ready \"; end; set fish_autosuggestion_enabled 0'",
      "mcpsh completion fish | source",
    ],
  };
  /** What is typed, and what Tab makes of its last word. */
  const cases = [
    ["mcpsh sess", "sessions"],
    ["mcpsh --dem", "--demo"],
    ["mcpsh --config config.j", "config.json"],
    ["true | mcpsh call mcp_probe_ec", "mcp_probe_echo"],
    ["mcpsh --demo call get_tic", "get_ticket"],
    ["mcpsh call echo --sta", "--state"],
    ["mcpsh call echo --state on", "on\\ hold"],
    ["mcpsh call echo --state 'on h", "'on hold'"],
    ["mcpsh call echo --state=a:", "--state=a:b"],
    ["mcpsh call echo --text-file config.j", "config.json"],
    ["mcpsh remove pr", "probe"],
  ];
  for (const [shell, [command, setup]] of Object.entries(shells)) {
    test(`${shell} completes tools, flags and values from the cache`, { skip: needDebian(shell) }, async (t) => {
      const home = place(t, { mcpServers: { probe: probe({ env: { STARTS: "starts" } }) } });
      await home.out("mcpsh help");
      const { pane, enter } = terminal(t, home, command);
      await pane.waitFor(/ready$/);
      await enter(`${setup}; echo set up`, /\nset up\nready$/);
      for (const [typed, completed] of cases) {
        pane.type(`${typed}\t`);
        const line = typed.replace(/('.*|\S+)$/, () => completed);
        await pane.waitFor(new RegExp(`ready ${line.replace(/[|\\]/g, "\\$&")}$`));
        pane.press("C-u");
      }
      assert.equal(readFileSync(join(home.folder, "starts"), "utf8"), "start\n");
    });
  }
});
