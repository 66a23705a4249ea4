import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createShell } from "../../src/index.js";
import { runInBash } from "./bash.js";

export interface ShellCase {
  script: string;
  /** For a script too long to be its own name. */
  name?: string;
  stdout?: string;
  status?: number;
  /** Checked against this shell only, since the wording of errors is its own. */
  stderr?: RegExp;
  /** Why real bash gives another answer. */
  differs?: string;
}

/** Runs a table through this shell, or with MCPSH_TEST_BASH=1 through real bash, to confirm the table itself. */
export function testCases(title: string, cases: ShellCase[]) {
  describe(title, () => {
    for (const { script, name = script, stdout = "", status = 0, stderr, differs } of cases) {
      if (process.env.MCPSH_TEST_BASH) {
        test(name, { skip: differs }, () => assert.deepEqual(runInBash(script), { stdout, status }));
        continue;
      }
      test(name, async () => {
        const shell = await createShell({ timeoutMs: 20_000 });
        const result = await shell.run(script);
        await shell.close();
        assert.deepEqual(
          { stdout: result.stdout, status: result.exitCode },
          { stdout, status },
          result.stderr || undefined,
        );
        if (stderr) assert.match(result.stderr, stderr);
      });
    }
  });
}
