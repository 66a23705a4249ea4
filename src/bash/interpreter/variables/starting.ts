import { home } from "../../fs/paths.js";
import { defaultIfs } from "../expansion/ifs.js";
import { Variable } from "./variables.js";

/** Nothing here comes from the host. */
export const startingEnvironment: ReadonlyMap<string, string> = new Map([
  ["HOME", home],
  ["PATH", "/usr/bin:/bin"],
  ["LANG", "C.UTF-8"],
  ["TZ", "UTC"],
  ["PWD", home],
]);

/** The variables of a new shell process. */
export function startingVariables(environment: ReadonlyMap<string, string>, cwd: string): [string, Variable][] {
  return [
    ["PWD", new Variable(cwd)],
    ...Array.from(environment, ([name, value]): [string, Variable] => [
      name,
      new Variable(name === "PWD" ? cwd : value, "x"),
    ]),
    ["IFS", new Variable(defaultIfs)],
    ["OPTIND", new Variable("1")],
  ];
}
