// Holds one round: its servers, and a session for each task. `trial.sh` starts it and talks to it.
import { appendFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { isFinished, pageCosts, report } from "./score.ts";
import { startServers } from "./servers.ts";

const [round, folder] = process.argv.slice(2);
const { tasksOf } = await import(`./rounds/${round}.ts`);
const { shell, data, places, state, close } = await startServers(folder, Number(round));
const tasks = tasksOf(data, places, state).map((task, at) => ({
  ...task,
  number: at + 1,
  calls: [],
  // Each task has a caller of its own, so that it gains nothing from what the shell learnt in another.
  session: shell.session({ caller: { subject: `task-${at + 1}` } }),
}));
const [{ name, description, inputSchema }] = await shell.definitions();
const play = join(folder, "play");

const instructions = await shell.instructions();

/** For one task, or for all of them, which a model then does in one conversation. */
function brief(...[task]) {
  const number = task?.number ?? "N";
  const asks = task ? task.ask : tasks.map(({ number, ask }) => `${number}. ${ask}`).join("\n");
  return `You are an assistant with one function:

${JSON.stringify({ name, inputSchema })}
${description}
${instructions}
To call it${task ? "" : " for task N"}, give the command on stdin. What is printed is the function's result.

${play} call ${number} <<'END'
COMMAND
END

End ${task ? "" : "each task "}with your short reply to the user:

${play} answer ${number} <<'END'
REPLY
END

Use no other way to the data. ${task ? "The user says" : "Do the user's tasks one at a time. Each has a fresh shell"}:

${asks}
`;
}

async function call(task, script) {
  const { text: output, exitCode, calls } = await task.session.run(script);
  const entry = { task: task.number, script, output, exitCode, outcomes: calls.map(({ outcome }) => outcome) };
  task.calls.push(entry);
  appendFileSync(join(folder, "calls.jsonl"), `${JSON.stringify(entry)}\n`);
  return output;
}

const actions = {
  brief,
  call,
  answer(task, reply) {
    task.reply = reply.trim();
    return "Recorded.";
  },
  score: () => report(tasks),
  /** Plays each task with its own solution, and makes sure that doing nothing would not have passed. */
  async solve() {
    const faults = [];
    for (const task of tasks) {
      if (await isFinished({ ...task, reply: "" })) faults.push(`Task ${task.number} passes with nothing done.`);
      const { stdout, text: output } = await task.session.run(task.solution);
      task.reply = stdout;
      if (!(await isFinished(task))) faults.push(`Task ${task.number} is not solved:\n${output}`);
    }
    if (faults.length > 0) throw new Error(faults.join("\n"));
    return `All ${tasks.length} tasks can be solved.`;
  },
  pages: () => pageCosts(shell),
  async stop() {
    await close();
    server.close();
    return "Stopped.";
  },
};

const server = createServer(async (request, response) => {
  const [, action, number] = request.url.split("/");
  try {
    const task = tasks[Number(number) - 1];
    if (!Object.hasOwn(actions, action))
      throw new Error("Usage: play call N, or play answer N, with the text on stdin");
    if (!task && actions[action].length > 0) throw new Error(`Give a task's number, from 1 to ${tasks.length}.`);
    response.end((await actions[action](task, await text(request))).replace(/\n?$/, "\n"));
  } catch (error) {
    response.writeHead(400).end(`${error.message}\n`);
  }
});
server.listen(join(folder, "socket"), () => {
  const script = `#!/bin/sh
case $1 in call | answer) ;; *) exec </dev/null ;; esac
exec curl --silent --show-error --fail-with-body --unix-socket '${folder}/socket' --data-binary @- "http://localhost/$1/$2"
`;
  writeFileSync(play, script, { mode: 0o755 });
});
