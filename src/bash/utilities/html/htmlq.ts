import type { Command } from "../../command/command.js";
import { defineCommand } from "../../command/define.js";
import { checkedBase, printFromPage } from "./tasks.js";

export const htmlq: Command = defineCommand({
  name: "htmlq",
  summary: "Print the parts of an HTML page that match a CSS selector",
  operands: "[SELECTOR] [FILE]",
  options: {
    text: { short: "t", help: "only the text inside each element" },
    attribute: { short: "a", value: "NAME", help: "only this attribute" },
    ignoreWhitespace: { short: "w", help: "with -t, each piece of text on a line, and none that is blank" },
    pretty: { short: "p", help: "indent the HTML" },
    removeNodes: { short: "r", value: "SELECTOR", repeat: true, help: "leave out these elements" },
    base: { short: "b", value: "URL", help: "make links absolute" },
    detectBase: { short: "B", help: "the same, by the page's <base>" },
    filename: { short: "f", value: "FILE", help: "read FILE, not stdin" },
    output: { short: "o", value: "FILE" },
  },
  notes: "For a whole page as text, use html2text. For tables as rows, use yq -p html.",
  async run({ options, operands, io }) {
    // The real htmlq would take a file's name as a selector, and wait for stdin.
    const last = operands.at(-1) ?? "";
    const isFile =
      options.filename === undefined &&
      operands.length > 1 &&
      (/\.x?html?$/i.test(last) || io.fs.find(last, io.cwd)?.type === "file");
    const selection = {
      selector: (isFile ? operands.slice(0, -1) : operands).join(" ") || "html",
      removals: options.removeNodes ?? [],
      attribute: options.attribute,
      isText: options.text === true,
      ignoresWhitespace: options.ignoreWhitespace === true,
      isPretty: options.pretty === true,
      base: checkedBase(options.base),
      detectsBase: options.detectBase === true,
    };
    await printFromPage(isFile ? last : (options.filename ?? "-"), { selection }, io, options.output);
    return 0;
  },
});
