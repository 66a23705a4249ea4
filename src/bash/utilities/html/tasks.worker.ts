import { serveParsing } from "../shared/parsing.js";
import { prepare } from "./tasks.js";

serveParsing(prepare);
