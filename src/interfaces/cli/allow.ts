import { compileGlobs, compileOwnNames, isClass, matchesAny } from "../../tools/catalog/globs.js";
import type { Callbacks } from "../../tools/policy/control.js";
import type { ShellSession } from "../library/session.js";

type Approver = NonNullable<Callbacks["onApproval"]>;

/**
 * Says yes for the tools that `--allow` names, by their full or short names, and asks about the rest.
 * A denied tool never gets as far as a question.
 */
export async function approving(patterns: readonly string[], session: ShellSession, ask?: Approver): Promise<Approver> {
  const globs = await compileGlobs(patterns);
  const isNamed = await compileOwnNames(patterns.filter((pattern) => !isClass(pattern)));
  return (call, context) => {
    const tool = session.scope({}).view().named(call.tool);
    const isAllowed = tool ? matchesAny(globs, tool) || isNamed(tool.definition.name) : isNamed(call.tool);
    // Without `offersSession`, the server wants a person to see each call.
    if (isAllowed && context.offersSession) return true;
    if (ask) return ask(call, context);
    const advice = context.offersSession ? `. If the user agrees, add --allow ${call.tool}` : "";
    throw new Error(`it needs a person's approval, and no one can be asked here${advice}`);
  };
}
