import { createShell } from "../../src/index.js";

export const object = (properties, required = [], more = {}) => ({ type: "object", properties, required, ...more });
export const string = { type: "string" };
export const integer = { type: "integer" };
export const boolean = { type: "boolean" };
export const array = (items) => ({ type: "array", items });

/** A shell whose tools record their arguments. `run` also gives the calls that the script made. */
export async function recordingShell(definitions, options = {}) {
  let calls = [];
  const execute = (args) => {
    calls.push(args);
    return "ok";
  };
  const shell = await createShell({ ...options, tools: definitions.map((tool) => ({ execute, ...tool })) });
  return {
    close: () => shell.close(),
    async run(script) {
      calls = [];
      return { ...(await shell.run(script)), calls };
    },
  };
}

export async function runWith(inputSchema, script, definition = {}) {
  const shell = await recordingShell([{ name: "t", inputSchema, ...definition }]);
  const result = await shell.run(script);
  await shell.close();
  return result;
}
