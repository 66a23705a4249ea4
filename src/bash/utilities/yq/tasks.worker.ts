import { serveParsing } from "../shared/parsing.js";
import { formats } from "./formats/format.js";
import { prepare } from "./tasks.js";

// A thread must not be ended while it loads a module, and it is not ended before it serves.
void Promise.all(Object.values(formats).map((format) => format.load())).then(() => serveParsing(prepare));
