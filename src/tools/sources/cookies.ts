import { LRUCache } from "lru-cache";

type Jar = Map<string, { value: string; expiresAt: number }>;

const maxCookies = 50;

/** One connection's cookies. All of its requests go to one origin, so domains and paths decide nothing. */
export class Cookies {
  private readonly common: Jar = new Map();
  /** On a shared connection, a cookie that was set in answer to one caller is sent only for that caller. */
  private readonly byCaller = new LRUCache<string, Jar>({ max: 10_000 });

  /** Adds the stored cookies to the header. A cookie from the config wins over a stored one of the same name. */
  addTo(headers: Headers, caller: string | null): void {
    const own = (caller !== null && this.byCaller.get(caller)) || [];
    const configured = headers.get("cookie")?.split(/;\s*/) ?? [];
    const pairs = [...new Map([...this.common, ...own])]
      .filter(([name, { expiresAt }]) => expiresAt > Date.now() && !configured.some((c) => c.startsWith(`${name}=`)))
      .map(([name, { value }]) => `${name}=${value}`);
    if (pairs.length > 0) headers.set("cookie", [...configured, ...pairs].join("; "));
  }

  async keep(lines: string[], caller: string | null): Promise<void> {
    const { parseCookie } = await import("undici");
    const jar = caller === null ? this.common : (this.byCaller.get(caller) ?? new Map());
    if (caller !== null) this.byCaller.set(caller, jar);
    for (const { name, value, maxAge, expires } of lines.flatMap((line) => parseCookie(line) ?? [])) {
      const expiresAt = maxAge === undefined ? Number(expires) : Date.now() + maxAge * 1000;
      jar.delete(name);
      jar.set(name, { value, expiresAt: Number.isNaN(expiresAt) ? Number.POSITIVE_INFINITY : expiresAt });
      if (jar.size > maxCookies) jar.delete(jar.keys().next().value);
    }
  }
}
