import { serveTasks } from "../../runtime/workers.js";
import { align } from "./align.js";

serveTasks(align);
