import { styleText } from "node:util";

type Format = "bold" | "blue" | "cyan" | "green" | "magenta" | "red" | "yellow";
type Paint = (format: Format, text: string) => string;

const asksForHelp = /^\s*(help|search)\b|\s--help\b/;
const jsonStart = /^\s*(\{\s*["}]|\[\s*([[\]{"]|(-?[\d.]+|true|false|null)\s*[,\]]))/;
const jsonToken = /("(?:[^"\\]|\\.)*"?)(?=(\s*:)?)|-?\b\d[\d.eE+-]*|\b(?:true|false|null)\b/g;
const helpToken = /^(Usage:|\S+(?=: \d+ commands?))|^(mcp_\S+)|(?<![^\s[])--?[A-Za-z][\w.-]*(?<!\.)/g;

/** Adds colour to a script's output where stdout takes it. No character of the text changes. */
export function coloured(text: string, script: string, paint: Paint = styleText): string {
  const isHelp = asksForHelp.test(script);
  let inJson = false;
  const lines = text.split("\n").map((line, index, all) => {
    if (/^\[exit \d+\]$/.test(line)) return paint("red", line);
    // Indented JSON goes on for as long as its lines are indented, and ends with a bracket.
    inJson = (inJson && /^[\s\]}]/.test(line)) || jsonStart.test(`${line}\n${all[index + 1] ?? ""}`);
    if (inJson) return jsonLine(line, paint);
    if (/^\[(Output cut|stderr cut|cut)\b/.test(line)) return paint("yellow", line);
    return isHelp ? helpLine(line, paint) : line;
  });
  return lines.join("\n");
}

function jsonLine(line: string, paint: Paint): string {
  return line.replace(jsonToken, (token, string, colon) => paint(colon ? "blue" : string ? "green" : "magenta", token));
}

function helpLine(line: string, paint: Paint): string {
  return line.replace(helpToken, (token, heading, command) => paint(heading || command ? "bold" : "cyan", token));
}
