/** Variables that say where things are and how the machine is set up, as patterns. */
const safeNames = {
  user: "HOME LOGNAME PATH SHELL TERM USER LANG LANGUAGE LC_\\w+ TZ TMPDIR",
  network: "(HTTPS?|ALL|NO)_PROXY NODE_EXTRA_CA_CERTS SSL_CERT_(FILE|DIR) (REQUESTS|CURL)_CA_BUNDLE NODE_USE_SYSTEM_CA",
  desktop: "DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_\\w+ DBUS_SESSION_BUS_ADDRESS BROWSER WSL_(DISTRO_NAME|INTEROP)",
  runtimes:
    "(JAVA|JDK|MAVEN|GRADLE_USER|ANDROID|CARGO|RUSTUP|PNPM|VOLTA|GEM)_HOME GO(ROOT|PATH|BIN) " +
    "(DOTNET|PYENV|RBENV|ANDROID_SDK)_ROOT (NVM|DENO|ASDF_DATA|MISE_DATA)_DIR BUN_INSTALL UV_\\w+_DIR " +
    "(PLAYWRIGHT_BROWSERS|PUPPETEER_EXECUTABLE|CHROME)_PATH DOCKER_(HOST|CONTEXT)",
  windows:
    "(LOCAL)?APPDATA COMSPEC HOME(DRIVE|PATH) PATHEXT PROGRAM(FILES(\\(X86\\))?|DATA|W6432) " +
    "PROCESSOR_ARCHITECTURE SYSTEM(DRIVE|ROOT) WINDIR TE?MP USER(NAME|PROFILE)",
};
const names = new RegExp(`^(${Object.values(safeNames).join(" ").replaceAll(" ", "|")})$`, "i");
/** People pass secrets over SSH under such names, because sshd accepts `LC_*`. */
const secretLike = /KEY|TOKEN|SECRET|PASS/i;

/** A server gets only the harmless ones of our variables, so that it sees no other server's credentials, or all with `*`. */
export function hostVariables(inheritEnv: readonly string[] = []): NodeJS.ProcessEnv {
  const passes = (name: string): boolean =>
    inheritEnv.includes("*") ? !name.startsWith("MCPSH_") : names.test(name) && !secretLike.test(name);
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => passes(name)));
}

/** Those of `hostVariables` that no message may show. */
export function hostSecrets(inheritEnv?: readonly string[]): [name: string, value: string | undefined][] {
  if (!inheritEnv?.includes("*")) return [];
  return Object.entries(hostVariables(inheritEnv)).filter(([name]) => secretLike.test(name));
}
