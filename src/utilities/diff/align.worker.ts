import { serveTasks } from "../../io/workers.js";
import { align } from "./align.js";

serveTasks(align);
