#!/usr/bin/env node
// The `mcpsh` program. From version 22, Node can keep compiled code between runs, for the modules that load after this.
import module from "node:module";

(module as { enableCompileCache?(): void }).enableCompileCache?.();
await import("./main.js");
