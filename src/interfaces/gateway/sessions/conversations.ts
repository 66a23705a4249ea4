import { randomBytes } from "node:crypto";
import { Budget } from "../../../bash/runtime/budget.js";
import { Stop } from "../../../bash/runtime/errors.js";
import { now } from "../../../bash/runtime/scheduler.js";
import { idOf } from "../../../bash/text/ids.js";
import type { JsonObject } from "../../../bash/text/json.js";
import { withLine } from "../../../tools/protocol/results.js";
import type { ToolResult } from "../../../tools/protocol/source.js";
import type { GatewaySettings } from "../../config/gateway-schema.js";
import type { Engine } from "../../library/engine.js";
import { type HostOptions, windDownMs } from "../../library/request.js";
import { ShellSession } from "../../library/session.js";
import { type Store, whyUnsaved, workspaceId } from "../../storage/store.js";
import type { Admission } from "../limits/admission.js";
import { HttpRefusal, tryLater } from "../limits/refusal.js";
import { type CallAnswer, ForwardedCalls, type SessionCall } from "./forwarded-calls.js";
import { handleLine, unsavedLine } from "./notices.js";
import type { ForwardedTurn, Registry, SessionTurn } from "./registry.js";
import type { Relay } from "./relay.js";
import { formerIdOf, type SessionName, sessionId } from "./session-name.js";

/** The relay's messages about one session. The topic is the session's id. */
export type SessionEvent = { ended: true } | { skillsChanged: true } | { callWaiting: true } | { fromClient: unknown };

interface Dependencies {
  engine: Engine;
  rememberKey: Store["rememberKey"];
  registry: Registry;
  relay: Relay;
  admission: Admission;
  settings: GatewaySettings;
}

/** A call that has waited this long for its turn announces that, so that an abandoned call ahead of it is cancelled. */
const noticeWaitMs = 50;

const expiredAdvice: Record<SessionName["kind"], string> = {
  id: "Connect again for a new one.",
  key: "Call again to go on in a new one.",
  handle: 'Call again without "session" for a new one.',
};

export function expired(kind: SessionName["kind"]): HttpRefusal {
  const news = "this session has expired or is unknown, so its variables and unsaved files are gone";
  return new HttpRefusal(404, `${news}. Nothing was run. ${expiredAdvice[kind]}`);
}

/** Finds or starts the session of each call, and runs the call there. */
export class Conversations {
  private readonly dependencies: Dependencies;
  /**
   * The keyed sessions being opened, by id. Parallel calls share the promise, so that all of them hear of an expiry.
   */
  private readonly openings = new Map<string, Promise<void>>();
  private readonly forwarded: ForwardedCalls;

  constructor(dependencies: Dependencies) {
    const { relay, registry } = dependencies;
    this.dependencies = dependencies;
    this.forwarded = new ForwardedCalls(
      relay,
      (turn) => registry.isHost?.(turn) === true,
      (turn, call) => this.performFor(turn, call),
    );
  }

  /** Starts a session under a random name. */
  async start(
    subject: string | undefined,
    kind: "id" | "handle",
    capabilities: object = {},
    endUser?: string,
  ): Promise<SessionName> {
    const name = { kind, text: randomBytes(12).toString("base64url"), endUser };
    await this.create(subject, name, capabilities);
    return name;
  }

  async end(id: string): Promise<void> {
    await this.dependencies.registry.end(id);
    this.dependencies.relay.publish<SessionEvent>(id, { ended: true });
  }

  async endIdle(): Promise<void> {
    const { registry, relay, settings } = this.dependencies;
    for (const id of await registry.endIdle(settings.sessionIdleMs)) relay.publish<SessionEvent>(id, { ended: true });
  }

  /** Without a name, the call starts a session, and its answer gives the handle. */
  async call(name: SessionName | undefined, tool: string, args: JsonObject, options: HostOptions): Promise<ToolResult> {
    const started = now();
    const { given, id, turn } = await this.enter(name, options);
    const line = name ? undefined : handleLine(given.text, this.dependencies.engine.config.maxOutputChars);
    const reservedChars = line ? line.length + 1 : 0;
    const call = { tool, args, options: { ...options, spentMs: now() - started, reservedChars } };
    let { result, unsaved } = await (turn.forwarded
      ? this.forwarded.forward(turn.forwarded, call).finally(() => void turn.leave())
      : this.perform(id, turn, call, started));
    if (!name) result = { ...withLine(result, line), _meta: { "mcpsh/session": given.text } };
    return unsaved === undefined ? result : { ...withLine(result, unsavedLine(unsaved)), isError: true };
  }

  /** For a direct tool outside any conversation, which leaves nothing to keep. */
  callOnce(tool: string, args: JsonObject, options: HostOptions): Promise<ToolResult> {
    return new ShellSession(this.dependencies.engine).call(tool, args, options);
  }

  /** Runs the call, then saves the session and ends the turn. */
  private async perform(
    id: string,
    turn: SessionTurn,
    { tool, args, options }: SessionCall,
    started: number,
  ): Promise<CallAnswer> {
    const { session, workspaceRevision } = turn;
    const active = session.workspace.grants.skills;
    let result: ToolResult;
    let unsaved: string | undefined;
    try {
      result = await session.call(tool, args, { ...options, spentMs: now() - started, workspaceRevision });
    } finally {
      unsaved = await this.leave(turn, started);
    }
    if (active !== session.workspace.grants.skills)
      this.dependencies.relay.publish<SessionEvent>(id, { skillsChanged: true });
    return { result, unsaved };
  }

  /** Runs a call that another replica has forwarded. It is admitted here too, so that a stop waits for it. */
  private performFor(forwarded: ForwardedTurn, call: SessionCall): Promise<CallAnswer> {
    const { admission, registry } = this.dependencies;
    const started = now() - (call.options.spentMs ?? 0);
    return admission.run(admission.calls, call.options.caller?.subject, async () =>
      this.perform(forwarded.id, (await registry.enterForwarded?.(forwarded)) as SessionTurn, call, started),
    );
  }

  private async enter(
    name: SessionName | undefined,
    { caller, endUser, signal }: HostOptions,
  ): Promise<{ given: SessionName; id: string; turn: SessionTurn }> {
    const { engine, registry, relay } = this.dependencies;
    const wait = new Budget(engine.config.timeoutMs - windDownMs(engine.config.timeoutMs));
    const cancel = (): void => wait.stop(new Stop("cancelled"));
    signal?.addEventListener("abort", cancel);
    try {
      const given = name ?? (await wait.race(this.start(caller?.subject, "handle", {}, endUser)));
      const id = sessionId(caller?.subject, given);
      if (given.kind === "key") await wait.race(this.opening(id, () => this.openKeyed(caller?.subject, given)));
      const notice = setTimeout(() => relay.publish<SessionEvent>(id, { callWaiting: true }), noticeWaitMs);
      const request = { id, isReturn: name !== undefined, workspace: workspaceId(caller?.subject, endUser) };
      let turn = await registry.enter(request, wait).finally(() => clearTimeout(notice));
      if (!turn && (await wait.race(this.renameFormer(caller?.subject, given))))
        turn = await registry.enter(request, wait);
      if (!turn) throw expired(given.kind);
      return { given, id, turn };
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      throw tryLater(503, "an earlier call of this session had not ended, or the store did not answer");
    } finally {
      signal?.removeEventListener("abort", cancel);
      wait.close();
    }
  }

  /** Gives the cause if the session is not saved. The answer is due by `timeoutMs`, whatever the store does. */
  private leave(turn: SessionTurn, started: number): Promise<string | undefined> {
    const { timeoutMs } = this.dependencies.engine.config;
    const marginMs = windDownMs(timeoutMs) / 8;
    const leftMs = timeoutMs - (now() - started);
    // A call may pass `timeoutMs` while it waits for the user, or for a source with a longer limit.
    const milliseconds = leftMs < 0 ? timeoutMs / 10 : Math.max(leftMs - 2 * marginMs, marginMs);
    return whyUnsaved(turn.leave(), milliseconds);
  }

  private opening(id: string, open: () => Promise<void>): Promise<void> {
    const opening = this.openings.get(id) ?? open().finally(() => this.openings.delete(id));
    this.openings.set(id, opening);
    return opening;
  }

  /** Starts a key's session if it has none. The store remembers keys, so a client whose session expired is told so. */
  private async openKeyed(subject: string | undefined, name: SessionName): Promise<void> {
    const { registry, rememberKey } = this.dependencies;
    const id = sessionId(subject, name);
    if (await registry.has(id)) return;
    if (await this.renameFormer(subject, name)) return void (await rememberKey(id));
    if (!(await this.create(subject, name, {}))) return;
    const formerId = formerIdOf(subject, name);
    const hasFormerEnded = formerId !== undefined && !(await registry.has(formerId));
    const isKnown = await rememberKey(id, hasFormerEnded ? formerId : undefined).catch(async (error: unknown) => {
      await registry.end(id);
      throw error;
    });
    if (isKnown) throw expired("key");
  }

  /** In release 0.1, end users shared a session. The first of them to come back keeps it. */
  private async renameFormer(subject: string | undefined, name: SessionName): Promise<boolean> {
    const formerId = formerIdOf(subject, name);
    if (!formerId) return false;
    return (await this.dependencies.registry.renameFormer?.(formerId, sessionId(subject, name))) ?? false;
  }

  /** Counts the sessions after adding this one, so that several which start together cannot pass a limit. */
  private async create(subject: string | undefined, name: SessionName, capabilities: object): Promise<boolean> {
    const { registry, admission, settings } = this.dependencies;
    admission.checkMemory();
    const [id, owner] = [sessionId(subject, name), idOf("caller", subject ?? null)];
    if (!(await registry.create({ id, owner, capabilities, provisional: name.kind === "handle" }))) return false;
    const { all, own } = await registry.count(owner);
    const limit =
      own > settings.maxSessionsPerCaller ? "maxSessionsPerCaller" : all > settings.maxSessions && "maxSessions";
    if (!limit || (await registry.endProvisional(owner))) return true;
    await registry.end(id);
    throw tryLater(
      limit === "maxSessions" ? 503 : 429,
      `too many sessions (gateway.${limit} is ${settings[limit]})`,
      60,
    );
  }
}
