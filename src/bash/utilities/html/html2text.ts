import type { Command } from "../../command/command.js";
import { defineCommand } from "../../command/define.js";
import { orStdin } from "../shared/input-files.js";
import { checkedBase, printFromPage } from "./tasks.js";

export const html2text: Command = defineCommand({
  name: "html2text",
  summary: "Print an HTML page as readable Markdown, with its links",
  operands: "[FILE]...",
  options: {
    base: { value: "URL", help: "make links absolute" },
    ignoreLinks: { help: "leave out the addresses of links" },
    ignoreImages: { help: "leave out images" },
  },
  notes: "For a part of the page: htmlq main | html2text",
  async run({ options, operands, io }) {
    const readable = {
      base: checkedBase(options.base),
      hasLinks: !options.ignoreLinks,
      hasImages: !options.ignoreImages,
    };
    for (const path of orStdin(operands)) await printFromPage(path, { readable }, io);
    return 0;
  },
});
