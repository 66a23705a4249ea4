import { count } from "../../bash/text/prose.js";
import type { Breach, Lowering } from "./budget.js";
import { type Finding, type HeavyTool, heavyBytes, maxDescriptionChars } from "./findings.js";
import { figure, page, shown, table } from "./layout.js";
import type { Cost } from "./measure.js";
import type { AuditReport, BudgetReport } from "./report.js";

const barWidth = 20;
const brief = { tools: 20, findings: 5, names: 6 };

const headings: Record<Finding["kind"], string> = {
  "long-description": `Descriptions past ${figure(maxDescriptionChars)} characters, where some clients cut them`,
  "look-alike": "Look-alike names",
  heavy: `Where the bytes go, in tools over ${figure(heavyBytes)} bytes`,
};

function bar(bytes: number, most: number): string {
  if (bytes === 0) return "";
  const eighths = Math.max(1, Math.round((bytes / most) * barWidth * 8));
  return "█".repeat(eighths >> 3) + " ▏▎▍▌▋▊▉".charAt(eighths % 8).trim();
}

function percent(part: number, whole: number): string {
  return `${Math.round((100 * part) / whole)}%`;
}

function ranking<Row extends Cost>(heading: string, rows: Row[], labelOf: (row: Row) => string): string[] {
  if (rows.length === 0) return [];
  const most = (rows[0] as Row).bytes;
  const cells = rows.map((row) => [figure(row.bytes), figure(row.tokens), bar(row.bytes, most), labelOf(row)]);
  return table("rrll", [["bytes", "tokens", "", heading], ...cells]);
}

function leftOut(total: number, limit: number): string[] {
  return total > limit ? [`  and ${figure(total - limit)} more (--all shows them)`] : [];
}

function heavyLines({ tool, bytes, parts, descriptionBytes, enumBytes }: HeavyTool): string[] {
  const enums = enumBytes >= bytes / 100 ? `, ${percent(enumBytes, bytes)} enums` : "";
  return [
    `  ${shown(tool)}: ${figure(bytes)} bytes, ${percent(descriptionBytes, bytes)} descriptions${enums}`,
    ...parts.map((part) => `  ${percent(part.bytes, bytes).padStart(6)}  ${shown(part.path, 110)}`),
  ];
}

function findingLines(finding: Finding, maxNames: number): string[] {
  if (finding.kind === "heavy") return heavyLines(finding);
  if (finding.kind === "long-description") return [`  ${shown(finding.tool)}: ${figure(finding.characters)}`];
  const names = finding.tools.slice(0, maxNames).map((name) => shown(name));
  const others = finding.tools.length - names.length;
  return [`  ${names.join(", ")}${others > 0 ? ` and ${figure(others)} more` : ""}`];
}

function findingBlocks(findings: Finding[], limits: typeof brief): string[][] {
  return Object.entries(headings).map(([kind, heading]) => {
    const found = findings.filter((finding) => finding.kind === kind);
    const lines = found.slice(0, limits.findings).flatMap((finding) => findingLines(finding, limits.names));
    return found.length === 0 ? [] : [`${heading}:`, ...lines, ...leftOut(found.length, limits.findings)];
  });
}

function comparison({ before, after, tokenizer }: AuditReport): string[] {
  if (before.tools === 0) return ["No tools were listed."];
  const cells = ({ bytes, tokens }: Cost): string[] => [`${figure(bytes)} bytes`, `${figure(tokens)} tokens`];
  // Rounded down, so that a cost that remains never reads as 100% saved.
  const change = Math.floor(Math.abs(1 - after.tokens / before.tokens) * 1000) / 10;
  const verdict = `${change}% ${after.tokens <= before.tokens ? "fewer" : "more"} tokens`;
  return [
    ...table("lrrl", [
      ["Before the shell:", ...cells(before), count(before.tools, "tool")],
      ["After the shell:", ...cells(after), `${count(after.tools, "function")}, ${verdict}`],
    ]),
    `Tokens are ${tokenizer} tokens of the definitions' JSON.`,
  ];
}

function breachLine({ rule, tool, bytes, limit }: Breach): string {
  const subject = tool === undefined ? "the total" : shown(tool);
  const ceiling = rule === "oversized" ? 'its "oversized" entry' : rule;
  return `  ${subject} is ${figure(bytes)} bytes, ${figure(bytes - limit)} over ${ceiling} (${figure(limit)})`;
}

function loweringLine({ path, from, to }: Lowering, isDone: boolean): string {
  const key = shown(path.join("."));
  if (to === undefined) return `  ${isDone ? "removed" : "remove"} ${key}: the tool is gone or within perToolBytes`;
  return `  ${isDone ? "lowered" : "lower"} ${key} from ${from} to ${to}`;
}

function budgetState({ ok, breaches, written }: BudgetReport): string {
  if (written === "created") return "written";
  if (breaches.length > 0) return "exceeded";
  return ok ? "met" : "failed, since a source was not fully listed. Nothing was written";
}

function budgetLines(budget: BudgetReport): string[] {
  const { file, breaches, lowerings, written } = budget;
  // Slack under `totalBytes` may be deliberate, so only slack in `oversized` entries is reported.
  const told = written ? lowerings : lowerings.filter(({ path }) => path[0] === "oversized");
  return [
    `Budget ${shown(file, 300)}: ${budgetState(budget)}.`,
    ...breaches.map(breachLine),
    ...told.map((lowering) => loweringLine(lowering, written !== undefined)),
    ...(breaches.length > 0 ? ["Trim the tools, or raise the number by hand: --update never raises one."] : []),
    ...(told.length > 0 && !written ? ["Run again with --update to lower the budget."] : []),
  ];
}

export function renderAudit(report: AuditReport, all: boolean): string {
  const limits = all ? { tools: Infinity, findings: Infinity, names: Infinity } : brief;
  const { tools, sources, findings, budget } = report;
  const listed = sources.filter((source) => source.tools > 0 || source.error === undefined);
  return page([
    [
      ...ranking("tool", tools.slice(0, limits.tools), ({ name }) => shown(name)),
      ...leftOut(tools.length, limits.tools),
    ],
    ranking("source", listed, (source) => `${shown(source.name)} (${count(source.tools, "tool")})`),
    ...findingBlocks(findings, limits),
    comparison(report),
    sources.flatMap(({ name, error }) => (error ? [`Source ${shown(name)} failed: ${shown(error, 500)}`] : [])),
    budget ? budgetLines(budget) : [],
  ]);
}
