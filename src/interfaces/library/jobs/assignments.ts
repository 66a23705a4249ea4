// The variables and functions that a job sets are copied back to its session, unless a later call has set them too.
import type { StateValue } from "../../../bash/interpreter/changes.js";
import { idOf } from "../../../bash/text/ids.js";

export interface JobAssignment {
  to: StateValue;
  /** The digest of what it was when the script became a job. */
  from: string;
}

export function digestOf({ kind, name, value }: StateValue): string {
  return idOf(kind, name, value ?? null);
}

export function assignmentsBetween(before: Map<string, StateValue>, after: Map<string, StateValue>): JobAssignment[] {
  return [...new Map([...before, ...after])].flatMap(([key, known]) => {
    const unset = { kind: known.kind, name: known.name } as StateValue;
    const [from, to] = [digestOf(before.get(key) ?? unset), after.get(key) ?? unset];
    return from === digestOf(to) ? [] : { to, from };
  });
}
