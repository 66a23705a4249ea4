import { work } from "./work.js";

work().then((outputs) => console.log(JSON.stringify(outputs)));
