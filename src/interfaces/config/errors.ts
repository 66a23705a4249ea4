/** A config that cannot be used. The message names the key, the cause and the fix. */
export class ConfigError extends Error {
  override readonly name = "ConfigError";
}
