import { statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../../bash/runtime/errors.js";
import type { Maybe } from "../../bash/runtime/maybe.js";
import { filesConsulted } from "./consulted.js";
import type { Config } from "./schema.js";

const pollMs = 500;

export interface ConfigFollower {
  load(): Promise<Config>;
  /** If it throws, the old config is still in force. */
  apply(config: Config): Promise<void>;
  warn(message: string): void;
}

/** Follows a config file, and the clients' settings that its rules come from. */
export class ConfigWatch {
  private readonly file: string;
  private readonly follower: ConfigFollower;
  private readonly timer: NodeJS.Timeout;
  private current: Config;
  private seen = stamps();
  private reloading: Promise<void> | undefined;
  private lastFault: string | undefined;

  constructor(file: string, current: Config, follower: ConfigFollower) {
    this.file = file;
    this.current = current;
    this.follower = follower;
    // Requests check for themselves. This is for running scripts, and for telling idle clients of new tools.
    this.timer = setInterval(this.check, pollMs).unref();
  }

  /** Settles once any change saved before this call is in force. It never rejects. */
  readonly check = (): Maybe<void> => {
    if (this.reloading) return this.reloading.then(this.check);
    const now = stamps();
    if (now === this.seen) return;
    this.seen = now;
    this.reloading = this.reload().finally(() => {
      this.reloading = undefined;
    });
    return this.reloading;
  };

  close(): void {
    clearInterval(this.timer);
  }

  private async reload(): Promise<void> {
    try {
      // An editor empties the file as it saves, and an empty config would lift every rule.
      if (statSync(this.file, { throwIfNoEntry: false })?.size === 0) return;
      const config = await this.follower.load();
      if (!isDeepStrictEqual(config, this.current)) await this.follower.apply(config);
      this.current = config;
      this.lastFault = undefined;
    } catch (error) {
      const fault = messageOf(error);
      if (fault !== this.lastFault)
        this.follower.warn(`the changed config was not taken, so the old one stays: ${fault}`);
      this.lastFault = fault;
    }
  }
}

function stamps(): string {
  let text = "";
  for (const path of filesConsulted) {
    try {
      const found = statSync(path, { throwIfNoEntry: false });
      text += `${found?.ino} ${found?.size} ${found?.ctimeMs}\n`;
    } catch {
      text += "unreadable\n";
    }
  }
  return text;
}
