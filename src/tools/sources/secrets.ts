import { existsSync } from "node:fs";
import { unescape as decode } from "node:querystring";
import type { ServerConfig } from "./server-config.js";

const secretName = /key|token|secret|passw|pwd|auth(?!or\b)|credential|cookie|signature|dsn/i;
const tokenLike = /^(?=.*\d)(?=.*[a-z])[\w+=~.-]{16,}$/i;
const minLength = 4;

function hide(text: string, values: ReadonlySet<string>): string {
  // The longest first, so that no part of one is left showing around another.
  const present = [...values].filter((value) => text.includes(value)).sort((a, b) => b.length - a.length);
  return present.reduce((rest, value) => rest.replaceAll(value, "[hidden]"), text);
}

/** The values in one source's config that must not be shown. */
export class Secrets {
  /** Values whose name or look marks them as credentials. */
  private readonly credentials = new Set<string>();
  /** Every value, credentials included, since a secret can have any name. */
  private readonly values = new Set<string>();

  add(name: string, value: string): void {
    if (value.length < minLength || /^(true|false)$/i.test(value)) return;
    // "Bearer X", "--key=X" and "Name: X" are echoed without their first part too.
    const [, label = "", rest] = /^([\w-]+)(?:=|:? +|:(?!\/\/))(.+)$/s.exec(value) ?? [];
    if (rest) this.add(`${name} ${label}`, rest);
    if (value.includes("://") && URL.canParse(value)) this.addUrl(new URL(value));
    if (value.startsWith("-") && !secretName.test(name)) return;
    if (/[/\\]/.test(value) && existsSync(value)) return;
    for (const spelling of [value, encodeURIComponent(value.toWellFormed()), JSON.stringify(value).slice(1, -1)]) {
      this.values.add(spelling);
      if ((secretName.test(name) && value.length >= 8) || tokenLike.test(value)) this.credentials.add(spelling);
    }
  }

  addServer(server: ServerConfig): void {
    if ("command" in server) {
      const { args = [], env = {} } = server;
      for (const [name, value] of Object.entries(env)) this.add(name, value);
      for (const [index, arg] of args.entries()) this.add(/^-[\w-]+$/.exec(args[index - 1] ?? "")?.[0] ?? "", arg);
    } else if ("url" in server) {
      const { url, headers = {}, oauth } = server;
      if (URL.canParse(url)) this.addUrl(new URL(url));
      for (const [name, value] of Object.entries(headers)) this.add(name, value);
      if (oauth) this.add("secret", oauth.clientSecret ?? oauth.privateKey ?? "");
    }
  }

  /** For a server's own words to the model, where hiding ordinary values would spoil the sense. */
  hideCredentials(text: string): string {
    return hide(text, this.credentials);
  }

  /** For failures and logs. */
  hideAll(text: string): string {
    return hide(text, this.values);
  }

  private addUrl(url: URL): void {
    this.add("password", decode(url.password || url.username));
    for (const [name, value] of url.searchParams) this.add(name, value);
    for (const segment of url.pathname.split("/")) if (segment.length >= 8) this.add("", decode(segment));
  }
}
