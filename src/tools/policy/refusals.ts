import { messageOf, ShellError } from "../../bash/runtime/errors.js";
import type { NamedTool } from "../catalog/names.js";
import type { Refusal, Rules } from "../catalog/rules.js";
import { type Source, SourceError } from "../protocol/source.js";
import type { Decision } from "./control.js";

export class NotAllowed extends ShellError {
  readonly decision: Decision;

  constructor(decision: Decision, message: string, advice = "", exitCode = 126) {
    super(message, { exitCode, hint: `The tool was not called. ${advice}`.trim() });
    this.decision = decision;
  }
}

export function hidden(tool: NamedTool, refusal: Refusal, rules: Rules): NotAllowed {
  const [skill] = refusal === "skill" ? rules.skillsRevealing(tool) : [];
  if (skill) return new NotAllowed("denied", "needs a skill", `First: read_skill ${skill.slug}`);
  const reason = refusal === "readOnly" ? "only read-only tools are allowed" : "not allowed by the policy";
  return new NotAllowed("denied", reason, "No other spelling will work.");
}

export function taintedInput(failedCall: string): NotAllowed {
  const advice = "Fix that call, or test its status first, as in: x=$(COMMAND) || x=DEFAULT";
  return new NotAllowed("blocked", `its input comes from a call that failed: ${failedCall}`, advice, 2);
}

export function unavailable(source: Source, error: unknown): ShellError {
  const { sent = true, fix = "" } = error instanceof SourceError ? error : {};
  const outcome = sent ? "The call may have run, so check before repeating it." : "The tool was not called.";
  return new ShellError(`${source.name} ${sent ? "gave no result" : "is unavailable"}: ${messageOf(error)}`, {
    exitCode: 69,
    hint: `${outcome} ${fix}`.trim(),
  });
}
