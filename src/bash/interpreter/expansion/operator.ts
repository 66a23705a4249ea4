import { after, type Maybe, mapEach } from "../../runtime/maybe.js";
import type { ShellProcess } from "../shell.js";
import type { Reference } from "../variables/reference.js";
import type { List } from "./sinks.js";

/** What follows the name in `${name...}`, applied to the value. */
export type Operator = (sh: ShellProcess, value: string | List, reference: Reference) => Maybe<string | List>;

export function mapValue(
  sh: ShellProcess,
  value: string | List,
  change: (text: string) => Maybe<string>,
): Maybe<string | List> {
  if (typeof value === "string") return change(value);
  let size = 0;
  const changeItem = (item: string): Maybe<string> =>
    after(change(item), (changed) => {
      size += changed.length;
      sh.budget.checkSize(size);
      return after(sh.budget.spend(changed.length + 16), () => changed);
    });
  return after(mapEach(value.items, changeItem), (items) => ({ items, star: value.star }));
}
