import type { Config } from "../config/schema.js";
import { ConfigWatch } from "../config/watch.js";
import type { Engine } from "../library/engine.js";
import { configFileOf, configFor, type SourceChoice } from "./open.js";

interface FollowOptions {
  reconfigure?(config: Config): Promise<string[]>;
  /** By default the operator is warned, and so is the reader of the next answer. */
  tell?(message: string): void;
}

/** Keeps an engine that lives long in step with its config file. */
export function followConfig(engine: Engine, choice: SourceChoice, following: FollowOptions = {}): void {
  const file = choice.demo ? undefined : configFileOf(choice);
  if (file === undefined) return;
  const tellBoth = (message: string): void => {
    engine.gate.warn(message);
    engine.notices.add(`mcpsh: ${message}`);
  };
  const { reconfigure = (config) => engine.reconfigure(config), tell = tellBoth } = following;
  const watch: ConfigWatch = new ConfigWatch(file, engine.config, {
    load: () => configFor(choice, () => {}),
    async apply(config) {
      if (engine.closed) return watch.close();
      for (const message of await reconfigure(config)) tell(message);
    },
    warn: tell,
  });
  engine.catchUp = watch.check;
}
