import type { ParameterDefaultOperation, ParameterExpansionPart, SimpleExpansionPart } from "unbash";
import { sumPieces } from "../../io/pieces.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { byteLength, charLength } from "../../text/text.js";
import { ExpansionError, FatalError } from "../errors.js";
import type { ScriptText } from "../parse.js";
import type { ShellProcess } from "../shell.js";
import { assign, getElement, getScalar } from "../variables/access.js";
import { isName, isWholeArray, type Reference } from "../variables/reference.js";
import {
  arrayKeys,
  arrayLength,
  countsBytes,
  type Found,
  indirectTarget,
  namesStartingWith,
  parameterReader,
  readReference,
} from "./lookup.js";
import { compileOperator } from "./operators.js";
import { withTildes, wordPieces } from "./pieces.js";
import { joinList, type List } from "./sinks.js";
import { compilePieces, compileText, type Emitter, type Expander, emitValue } from "./word.js";

export type ParameterPart = ParameterExpansionPart | SimpleExpansionPart;

/** `$name`, if it is a variable's name. */
export function compileVariable(name: string): Expander<string> | undefined {
  return isName(name) ? (sh) => getScalar(sh, name) ?? unbound(sh, { name }) : undefined;
}

export function compileParameter(part: ParameterPart, source: ScriptText, quoted: boolean): Emitter {
  const name = part.type === "SimpleExpansion" ? part.text.slice(1) : part.parameter;
  const read = parameterReader(name);
  if (!read) return badSubstitution(part.text);
  if (part.type === "SimpleExpansion" || !(part.prefix || part.index || part.operation)) {
    return (sh, sink) => emitValue(sink, read(sh) ?? unbound(sh, { name }), quoted);
  }
  const { operation, prefix, index } = part;
  if ((index && (!isName(name) || index.text === "")) || (prefix === "#" && operation))
    return badSubstitution(part.text);
  const listing = compileListing(part);
  if (listing) return (sh, sink) => emitValue(sink, listing(sh), quoted);
  const locate = compileLocation(part, source);
  if (operation?.type === "Default") return compileDefault(operation, locate, source, quoted);
  const operate = prefix === "#" ? lengthOf : operation && compileOperator(operation, source);
  if (operation && !operate) return badSubstitution(part.text);
  const worksWhenUnset = prefix === "#" || /@[aA]\}$/.test(part.text);
  return (sh, sink) => {
    const nameref = prefix === "!" && !operation ? sh.variables.get(name) : undefined;
    if (nameref?.has("n")) return emitValue(sink, String(nameref.value ?? ""), quoted);
    return after(locate(sh), (reference) => {
      const found = readReference(sh, reference);
      const value = found ?? unbound(sh, reference);
      const result = operate && (found !== undefined || worksWhenUnset) ? operate(sh, value, reference) : value;
      return after(result, (expanded) => emitValue(sink, expanded, quoted));
    });
  };
}

function badSubstitution(text: string): Emitter {
  return () => {
    throw new ExpansionError(`${text}: bad substitution`, { hint: "To keep it as text, put it in single quotes." });
  };
}

function unbound(sh: ShellProcess, reference: Reference): string {
  if (sh.options.nounset) throw new FatalError(`${shown(reference)}: unbound variable`);
  return "";
}

function shown({ name, subscript }: Reference): string {
  return subscript === undefined ? name : `${name}[${subscript}]`;
}

function lengthOf(sh: ShellProcess, value: string | List): Maybe<string> {
  if (typeof value !== "string") return String(value.items.length);
  return after(sumPieces(value, sh.budget, countsBytes(sh) ? byteLength : charLength), String);
}

/** The forms that tell of variables rather than read one: `${!p@}`, `${!a[@]}` and `${#a[@]}`. */
function compileListing(part: ParameterExpansionPart): ((sh: ShellProcess) => string | List) | undefined {
  const { parameter, prefix, index, operation } = part;
  if (operation?.type === "Names") {
    return (sh) => ({ items: namesStartingWith(sh, parameter), star: operation.operator === "*" });
  }
  if (!prefix || operation || !isWholeArray(index?.text)) return undefined;
  if (prefix === "#")
    return (sh) => arrayLength(sh, parameter)?.toString() ?? (unbound(sh, { name: parameter }) || "0");
  return (sh) => ({ items: arrayKeys(sh, parameter), star: index?.text === "*" });
}

function compileLocation(
  { parameter: name, index, prefix }: ParameterExpansionPart,
  source: ScriptText,
): Expander<Reference> {
  const expandSubscript = index && compileText(wordPieces(index, source));
  const isComputed = !isWholeArray(index?.text);
  const plain = { name };
  const direct: Expander<Reference> = (sh) =>
    expandSubscript ? after(expandSubscript(sh), (subscript) => ({ name, subscript, isComputed })) : plain;
  if (prefix !== "!") return direct;
  return (sh) => after(direct(sh), (pointer) => indirectTarget(sh, name, readReference(sh, pointer)));
}

function compileDefault(
  { operator, operand }: ParameterDefaultOperation,
  locate: Expander<Reference>,
  source: ScriptText,
  quoted: boolean,
): Emitter {
  const pieces = withTildes(wordPieces(operand, source, quoted));
  const kind = operator.at(-1);
  const isMissing = (sh: ShellProcess, found: Found): boolean => {
    if (typeof found !== "object") return found === undefined || (found === "" && operator.startsWith(":"));
    const { items, star } = found;
    if (!operator.startsWith(":")) return items.length === 0;
    return star && quoted ? joinList(sh, found) === "" : items.length <= 1 && !items[0];
  };
  if (kind === "-" || kind === "+") {
    const emitOperand = compilePieces(pieces, true);
    return (sh, sink) =>
      after(locate(sh), (reference) => {
        const found = readReference(sh, reference);
        if (isMissing(sh, found) !== (kind === "-")) return emitValue(sink, found ?? "", quoted);
        if (quoted && operand.text === "") sink.quoted("");
        return emitOperand(sh, sink);
      });
  }
  const expandOperand = compileText(pieces);
  const supply = (sh: ShellProcess, reference: Reference, text: string): string => {
    if (kind === "?") throw new FatalError(`${shown(reference)}: ${text || "parameter null or not set"}`);
    if (!isName(reference.name)) throw new ExpansionError(`$${reference.name}: cannot assign in this way`);
    assign(sh, reference, text);
    return getElement(sh, reference) ?? "";
  };
  return (sh, sink) =>
    after(locate(sh), (reference) => {
      const found = readReference(sh, reference);
      if (found !== undefined && !isMissing(sh, found)) return emitValue(sink, found, quoted);
      return after(expandOperand(sh), (text) => emitValue(sink, supply(sh, reference, text), quoted));
    });
}
