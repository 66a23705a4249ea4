import type { ArrayValue, Assignment, Word } from "unbash";
import { mapPieces } from "../../io/pieces.js";
import { ShellError } from "../../runtime/errors.js";
import { enforce } from "../../runtime/limits.js";
import { after, afterIn, each, type Maybe } from "../../runtime/maybe.js";
import { joinRawBytes } from "../../text/text.js";
import { ExpansionError } from "../errors.js";
import { isBareText, splitPieces, withTildes, wordPieces } from "../expansion/pieces.js";
import { compileField, compileFields, compileText, type Expander, type FieldEmitter } from "../expansion/word.js";
import type { ScriptText } from "../parse.js";
import type { ShellProcess } from "../shell.js";
import { type ArrayItem, assign, assignArray, getScalar, isAssociative, setScalar } from "../variables/access.js";
import { trace } from "./trace.js";

export type Assigner = (sh: ShellProcess) => Maybe<void>;

function compileValue(word: Word, source: ScriptText): Expander<string> {
  return compileText(withTildes(wordPieces(word, source), true));
}

export function compileArrayValue({ elements }: ArrayValue, source: ScriptText): Expander<ArrayItem[]> {
  const expanders = elements.map((word) => compileArrayElement(word, source));
  return (sh) => {
    const items: ArrayItem[] = [];
    const keep = (group: ArrayItem[]): Maybe<void> => {
      enforce(sh.budget.limits, "words", items.length + group.length);
      for (const item of group) items.push(item);
      return sh.budget.spend(group.length);
    };
    return after(
      each(expanders, (expand) => after(expand(sh), keep)),
      () => items,
    );
  };
}

function compileArrayElement(word: Word, source: ScriptText): Expander<ArrayItem[]> {
  const pieces = wordPieces(word, source);
  const [first] = pieces;
  const keyed = isBareText(first) && first.text.startsWith("[") && splitPieces(pieces, /\]\+?=/);
  if (!keyed) return compileFields([word], source);
  const expandKey = compileText(keyed[0]);
  const expandValue = compileText(withTildes(keyed[2], true));
  const append = keyed[1].includes("+");
  return (sh) =>
    after(expandKey(sh), (key) => {
      const subscript = key.slice(1);
      sh.tracker?.endWord([subscript], 0);
      return after(expandValue(sh), (value) => {
        sh.tracker?.endWord([value], 0);
        return [{ subscript, value, append }];
      });
    });
}

/** `name=value` standing alone. */
export function compileAssignment({ name, value, index, append }: Assignment, source: ScriptText): Assigner {
  if (value.type === "ArrayValue") {
    const expandItems = compileArrayValue(value, source);
    return (sh) => {
      if (index) throw new ExpansionError(`${name}[${index.text}]: cannot assign a list to an array element`);
      return after(expandItems(sh), (items) => assignArray(sh, name, items, append));
    };
  }
  const expandValue = compileValue(value, source);
  const expandIndex = index && compileText(wordPieces(index, source));
  const store = (sh: ShellProcess, text: string, subscript?: string): Maybe<void> => {
    if (append || subscript !== undefined) assign(sh, { name, subscript }, text, append);
    else setScalar(sh, name, text);
    if (sh.options.xtrace) return trace(sh, `${name}${index ? `[${subscript}]` : ""}${append ? "+" : ""}=`, [text]);
  };
  if (!expandIndex) return (sh) => afterIn(sh, expandValue(sh), store);
  return (sh) =>
    after(expandValue(sh), (text) => {
      // A failure in the value must not taint the key.
      sh.tracker?.endWord([text], 0);
      return after(expandIndex(sh), (subscript) => store(sh, text, subscript));
    });
}

/** `name=value command`: exported, and gone when the command ends. */
export function compileTemporaryAssignment(
  { name, value, index, append, text }: Assignment,
  source: ScriptText,
): Assigner {
  const expand = value.type === "Word" ? compileValue(value, source) : () => text.slice(text.indexOf("=") + 1);
  return (sh) =>
    after(expand(sh), (expanded) => {
      const fault = index
        ? "an array element cannot be exported"
        : sh.variables.get(name)?.has("r") && "readonly variable";
      if (fault) return sh.report(new ShellError(`${name}: ${fault}`));
      const whole = append ? (getScalar(sh, name) ?? "") + expanded : expanded;
      sh.variables.declareTemporary(name);
      const variable = sh.variables.own(name);
      variable.attributes = "x";
      sh.variables.setValue(variable, whole);
      variable.taints = sh.tracker?.takePending();
    });
}

/** An argument of `declare`, `local` or `export`. It becomes one field, and a `(...)` value goes in `arrayArguments`. */
export function compileDeclarationArgument(
  { name, value, index, append }: Assignment,
  source: ScriptText,
): FieldEmitter {
  const expandIndex = index && compileText(wordPieces(index, source));
  const expandTarget: Expander<string> = (sh) =>
    after(expandIndex?.(sh), (subscript) => `${name}${index ? `[${subscript}]` : ""}${append ? "+" : ""}=`);
  if (value.type === "Word") {
    const expandValue = compileValue(value, source);
    return (sh, sink) =>
      after(expandTarget(sh), (target) => after(expandValue(sh), (text) => sink.push(joinRawBytes(target + text))));
  }
  const expandItems = compileArrayValue(value, source);
  const written = source.text.slice(value.pos, value.end);
  return (sh, sink) =>
    after(expandTarget(sh), (target) =>
      after(expandItems(sh), (items) => {
        sh.arrayArguments ??= new Map();
        sh.arrayArguments.set(target + written, items);
        sink.push(target + written);
      }),
    );
}

/**
 * An argument of `unset`. The builtin expands subscripts, which `unset 'map[$key]'` needs. In `unset map["$key"]`
 * the key is expanded already and bash 5.2 takes it as it is, so it is escaped here.
 */
export function compileUnsetArgument(word: Word, source: ScriptText): FieldEmitter {
  const emit = compileField(word, source);
  const name = /^([A-Za-z_]\w*)\[.*\]$/s.exec(word.text)?.[1];
  if (!name) return emit;
  return (sh, sink) => {
    const at = sink.fields.length;
    return after(emit(sh, sink), () => {
      const field = sink.fields[at];
      if (field === undefined || !isAssociative(sh, name)) return;
      const escaped = mapPieces(field, sh.budget, (piece) => piece.replace(/[$'"\\]/g, "\\$&"));
      return after(escaped, (text) => {
        sink.fields[at] = text;
      });
    });
  };
}
