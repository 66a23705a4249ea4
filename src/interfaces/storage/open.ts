import { join } from "node:path";
import { userPaths } from "../../tools/sources/paths.js";
import type { Store } from "./store.js";

/** Nothing is read, made or connected until the store is first used. */
export async function openStore(location: string | undefined, warn: (message: string) => void): Promise<Store> {
  if (location?.includes("://")) return (await import("./postgres/store.js")).PostgresStore.open(location, warn);
  const { FolderStore } = await import("./folder/store.js");
  return new FolderStore(location ?? join(userPaths().data, "store"));
}
