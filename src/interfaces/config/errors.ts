/** A config that cannot be used. The message names the key, the cause and the fix. */
export class ConfigError extends Error {
  override readonly name = "ConfigError";
}

/** Puts the file's name before any `ConfigError` of the work. */
export async function inFile<T>(file: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof ConfigError ? new ConfigError(`${file}: ${error.message}`) : error;
  }
}
