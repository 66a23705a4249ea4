import { serveParsing } from "../shared/parsing.js";
import { formats } from "./formats/format.js";
import { prepare } from "./tasks.js";

// Ending a thread while it loads a module leaks a descriptor, so every format is loaded before the first task.
void Promise.all(Object.values(formats).map((format) => format.load())).then(() => serveParsing(prepare));
