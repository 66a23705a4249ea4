import { parentPort } from "node:worker_threads";
import { countTokens } from "../../cost/tokens.js";

parentPort?.on("message", (text: string) => parentPort?.postMessage(countTokens(text)));
