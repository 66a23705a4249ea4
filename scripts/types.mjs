// Writes dist/types, with only the declarations that the package's exports lead to.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";

export function writeTypes() {
  const all = mkdtempSync(join(tmpdir(), "mcpsh-types-"));
  const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
  try {
    execFileSync(process.execPath, [tsc, "--declaration", "--emitDeclarationOnly", "--outDir", all], {
      stdio: "inherit",
    });
    const exported = Object.values(JSON.parse(readFileSync("package.json", "utf8")).exports);
    const needed = new Set(exported.flatMap(({ types }) => (types ? relative("dist/types", types) : [])));
    for (const file of needed) {
      cpSync(join(all, file), join("dist/types", file));
      for (const [, path] of readFileSync(join(all, file), "utf8").matchAll(/(?:from |import\()"(\..+?)\.js"/g)) {
        needed.add(join(dirname(file), `${path}.d.ts`));
      }
    }
  } finally {
    rmSync(all, { recursive: true });
  }
}
