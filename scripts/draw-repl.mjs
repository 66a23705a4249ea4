// Redraws docs/repl.svg from a real run in tmux: `npm run build && node --import tsx scripts/draw-repl.mjs`.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Pane } from "../test/support/tmux.ts";

const pathOf = (relative) => fileURLToPath(new URL(`../${relative}`, import.meta.url));
const columns = 104;
const [cellWidth, cellHeight, margin] = [8.4, 19, 18];
const colours = { 31: "#ff7b72", 32: "#7ee787", 33: "#e3b341", 34: "#79c0ff", 35: "#d2a8ff", 36: "#56d4dd" };

const entries = [
  "search note",
  "mcp_crm_list_tickets --status opened",
  "mcp_crm_list_tickets | wc -c",
  "mcp_crm_list_tickets --status open | jq -c 'group_by(.priority)[] | {(.[0].priority): length}'",
  "mcp_crm_get_ticket T-1 | jq -c '{subject, status}'",
];

async function capture() {
  const pane = new Pane();
  pane.start(`'${process.execPath}' '${pathOf("dist/cli/main.js")}' --demo`, columns, 60);
  try {
    await pane.waitFor(/mcpsh\$$/);
    // A first pass loads the server and jq, so that the times shown are those of a session under way.
    for (const _pass of ["warm-up", "shown"]) {
      pane.press("C-l");
      await pane.waitFor(/^mcpsh\$$/);
      pane.type(`${entries.join("\r")}\r`);
      await pane.waitFor(new RegExp(`( tokens?\n[^]*){${entries.length}}mcpsh\\$$`));
    }
    pane.type("mcp_crm_update_ticket --id T-1 --priority \t");
    await pane.waitFor(/urgent\n.*--priority$/);
    return pane.screen("-e").split("\n");
  } finally {
    pane.close();
  }
}

/** tmux carries a style over from one line to the next. */
let style = {};

function restyle(code) {
  if (code === 0) style = {};
  else if (code === 1) style["font-weight"] = "bold";
  else if (code === 2) style["fill-opacity"] = 0.55;
  else if (code === 39) delete style.fill;
  else if (code in colours) style.fill = colours[code];
}

/** Each word is placed on the grid, so that the picture holds in any monospace font. */
function drawRow(line, row) {
  let column = 0;
  let spans = "";
  for (const [piece, codes] of line.matchAll(/\x1b\[([\d;]*)m| +|[^\x1b ]+/g)) {
    if (codes !== undefined) {
      codes.split(";").map(Number).forEach(restyle);
      continue;
    }
    const attributes = Object.entries({ x: (margin + column * cellWidth).toFixed(1), ...style });
    const text = piece.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    spans += piece[0] === " " ? " " : `<tspan ${attributes.map(([k, v]) => `${k}="${v}"`).join(" ")}>${text}</tspan>`;
    column += [...piece].length;
  }
  return `<text y="${margin + (row + 0.75) * cellHeight}">${spans}</text>`;
}

const lines = await capture();
const width = Math.round(columns * cellWidth + 2 * margin);
const height = lines.length * cellHeight + 2 * margin;
writeFileSync(
  pathOf("docs/repl.svg"),
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">
<title>The mcpsh REPL on the demo server</title>
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
<g font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14" fill="#e6edf3">
${lines.map(drawRow).join("\n")}
</g>
</svg>
`,
);
