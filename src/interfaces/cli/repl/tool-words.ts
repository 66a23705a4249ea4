import { readCommandLine } from "../../../tools/commands/arguments/command-line.js";
import { findTarget, flagFor } from "../../../tools/commands/arguments/names.js";
import { choicesOf, type Shape } from "../../../tools/commands/schema/shape.js";

/** The flags or values that may follow a tool's arguments so far. */
export function toolWords(shape: Shape, args: string[], word: string, paths: (start: string) => string[]): string[] {
  const valuesFor = (flag: string, start: string): string[] => {
    const target = findTarget(shape, flag.slice("--".length), false);
    return target ? valuesOf(target.shape) : flag.endsWith("-file") ? paths(start) : [];
  };
  const [, flag, start = ""] = /^(--[^=]+)=(.*)$/s.exec(word) ?? [];
  if (flag) return valuesFor(flag, start).map((value) => `${flag}=${value}`);
  const last = args.at(-1) ?? "";
  if (readCommandLine([last], shape).incomplete.length > 0) return valuesFor(last, word);
  if (word === "" || word.startsWith("-")) return flagsFor(shape, args, word);
  const [required = "", other] = shape.required;
  const operand = other === undefined ? shape.properties.get(required) : undefined;
  return last.startsWith("--") ? valuesFor(last, word) : operand ? valuesOf(operand) : [];
}

function valuesOf(shape: Shape): string[] {
  const { branches } = shape.is("array") ? shape.items : shape;
  const choices = shape.is("boolean") ? [true, false] : branches.flatMap((branch) => choicesOf(branch) ?? []);
  return choices.filter((choice) => typeof choice !== "object").map(String);
}

/** The tool's own flags that are still to be given. The rarer forms are offered only where none of those fits. */
function flagsFor(shape: Shape, args: string[], word: string): string[] {
  const given = new Set(readCommandLine(args, shape).flags.map(({ target }) => target.path.join(".")));
  const open = [...shape.properties].filter(([name, field]) => !given.has(name) || field.is("array"));
  const parent = word.slice(0, Math.max(0, word.lastIndexOf(".")));
  const fields = findTarget(shape, parent.slice("--".length), false)?.shape.properties.keys() ?? [];
  const plain = [...open.map(([name]) => flagFor(shape, name)), ...Array.from(fields, (name) => `${parent}.${name}`)];
  if (word === "" || plain.some((flag) => flag.startsWith(word))) return plain;
  const rare = open.map(([name, field]) => {
    const flag = flagFor(shape, name);
    return field.is("boolean") ? flag.replace("--", "--no-") : `${flag}-file`;
  });
  return [...rare, "--help", "--json", "--raw"];
}
