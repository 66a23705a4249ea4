import { isDeepStrictEqual } from "node:util";
import { quantile } from "../bench/shared-catalogs.ts";
import { definitionText, sum, tokensIn } from "../bench/token-count.ts";

/** Whether the reply has the value as a whole word. A number may be written 1,234 or 1234.00. */
function mentions(reply, value) {
  const plain = reply.replace(/(?<=\d),(?=\d{3}\b)|(?<=\d)\.00?\b/g, "");
  return new RegExp(`(?<![\\w.])${String(value).replace(/\W/g, "\\$&")}(?!\\w|\\.\\d)`, "i").test(plain);
}

/** A task has the values that its reply must `say` (and `omit`), or a `read` of the servers' state that must equal `end`. */
export async function isFinished({ reply, say = [], omit = [], read, end }) {
  if (reply === undefined) return false;
  if (!say.every((value) => mentions(reply, value)) || omit.some((value) => mentions(reply, value))) return false;
  try {
    return !read || isDeepStrictEqual(await read(), end);
  } catch {
    return false;
  }
}

/** The exit code alone misses a mistake in the middle of a script, so the shell's own complaints count too. */
const complaint = /command not found|was not called|^(jq|yq|awk|sed|bash|sqlite3): |^(Parse|Runtime) error/im;

/** The flaky tool's failures are no mistake of the player's. */
function isRight({ script, output, exitCode, outcomes }) {
  if (complaint.test(output)) return false;
  return /track_parcel/.test(script) || (exitCode === 0 && outcomes.every((outcome) => outcome === "ok"));
}

export async function report(tasks) {
  const finished = await Promise.all(tasks.map(isFinished));
  const transcripts = tasks.map(({ number, ask, calls, reply, say }, at) =>
    [
      `## ${number}. ${ask}`,
      ...calls.map(
        (call) =>
          `--- call${isRight(call) ? "" : " (wrong)"}\n${call.script.trim()}\n--- result\n${call.output.trimEnd()}`,
      ),
      `--- reply (${finished[at] ? "finished" : `NOT FINISHED; wanted ${say?.join(", ") ?? "another end state"}`})\n${reply ?? ""}\n`,
    ].join("\n"),
  );
  const calls = tasks.flatMap((task) => task.calls);
  const counts = tasks.map((task) => task.calls.length);
  const median =
    (quantile(counts, 0.5) -
      quantile(
        counts.map((count) => -count),
        0.5,
      )) /
    2;
  const tokens = (key) => sum(calls.map((call) => tokensIn(call[key])));
  return `${transcripts.join("\n")}
Tasks finished: ${finished.filter(Boolean).length} of ${tasks.length}
Calls right the first time: ${calls.filter(isRight).length} of ${calls.length}
Calls a task: median ${median} (${counts.join(" ")})
Calls that reached no tool, as to help and search: ${calls.filter(({ outcomes }) => outcomes.length === 0).length}
Tokens: ${tokens("script")} in scripts, ${tokens("output")} in results`;
}

export async function pageCosts(shell) {
  const lines = [];
  for (const glob of ["mcp_postgres_*", "mcp_excel_*", "mcp_git_*", "mcp_browser_*", "mcp_files_*", "mcp_*"]) {
    const names = (await shell.run(`help '${glob}' | cat`)).stdout.match(/^\S+/gm);
    const { content } = await shell.call("find_tools", { names }, { toolMode: "search" });
    const json = sum(JSON.parse(content[0].text).tools.map(definitionText).map(tokensIn));
    let help = 0;
    for (const name of names) help += tokensIn((await shell.run(`help ${name}`)).text);
    lines.push(
      `${glob}: ${names.length} tools, ${help} tokens of help, ${json} of JSON, ratio ${(help / json).toFixed(2)}`,
    );
  }
  return lines.join("\n");
}
