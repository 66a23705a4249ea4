export { createShell } from "./shell/create-shell.js";
