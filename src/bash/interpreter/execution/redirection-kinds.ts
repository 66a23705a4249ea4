import type { HereDoc, Redirect, Redirection, Word } from "unbash";
import type { CloseFile, Descriptor } from "../../fs/descriptor.js";
import { FileError } from "../../fs/errors.js";
import { openForBoth, openForReading, openForWriting } from "../../fs/open.js";
import { textInput } from "../../io/streams.js";
import { ShellError } from "../../runtime/errors.js";
import { after, type Maybe } from "../../runtime/maybe.js";
import { expandablePieces } from "../expansion/pieces.js";
import { compileFields, compileText, compileWordText, type Expander } from "../expansion/word.js";
import type { ScriptText } from "../parse.js";
import type { ShellProcess } from "../shell.js";
import { getScalar, setScalar } from "../variables/access.js";

/** Changes the shell's descriptors. The host files that it opens for one command go in `opened`. */
export type Redirector = (sh: ShellProcess, opened?: CloseFile[]) => Maybe<void>;
export const firstNamedDescriptor = 10;
const maxDescriptor = 1023;
/** The descriptors that `{name}>` opened, with their numbers. */
export const named = new WeakMap<Descriptor, number>();
/** The host files that have been a stderr. */
const logs = new WeakSet<Descriptor>();

export function compileRedirection(node: Redirection, source: ScriptText): Redirector {
  if (node.type === "Redirect") return compileFileRedirection(node, source);
  if (node.type === "HereString" && !node.target) throw source.syntaxError("expected text after <<<", node.pos);
  const expand = node.type === "HereDoc" ? compileHereDocument(node) : compileWordText(node.target as Word, source);
  const ending = node.type === "HereString" ? "\n" : "";
  return (sh) => {
    const earlier = sh.tracker?.takePending() ?? [];
    return after(expand(sh), (text) => {
      const input = textInput(text + ending);
      input.taints = sh.tracker?.takePending();
      sh.tracker?.absorb(earlier);
      install(sh, node, 0, { input });
    });
  };
}

function compileHereDocument({ body, operator, delimiter }: HereDoc): Expander<string> {
  const written = body.text === "" || body.text.endsWith("\n") ? body.text : `${body.text}\n`;
  // Where a backslash joins a line to text before it, its tabs are no indent and stay.
  const indents = delimiter?.quoted ? /(?<=^|\n)\t+()/g : /(?<=^|\n)(?:\t+|\\\n)+|(\\\\|(?:\\\n\t*)+)/g;
  const text = operator === "<<-" ? written.replace(indents, "$1") : written;
  return delimiter?.quoted ? () => text : compileText(expandablePieces(text));
}

function compileFileRedirection(node: Redirect, source: ScriptText): Redirector {
  const { target, operator } = node;
  if (!target) throw source.syntaxError(`expected a file after ${operator}`, node.pos);
  const expand = compileFields([target], source);
  return (sh, opened) =>
    after(expand(sh), ([path, ...others]) => {
      if (path === undefined || others.length > 0) {
        throw new ShellError(`${target.text}: ambiguous redirect`, { hint: "Put it in double quotes." });
      }
      if (operator.endsWith("&") && /^(\d+-?|-)$/.test(path)) duplicate(sh, node, path);
      else openFile(sh, node, path, opened);
    });
}

function openFile(sh: ShellProcess, node: Redirect, path: string, opened: CloseFile[] | undefined): void {
  const { operator } = node;
  const isStdout = !node.descriptor || (node.descriptor.type === "FileDescriptor" && node.descriptor.value === 1);
  if (operator === "<&" || (operator === ">&" && !isStdout)) throw new ShellError(`${path}: ambiguous redirect`);
  if (operator === "<" || operator === "<>") {
    install(sh, node, 0, operator === "<" ? openForReading(sh, path) : openForBoth(sh, path));
    return;
  }
  const append = operator.endsWith(">>");
  if (sh.options.noclobber && !append && operator !== ">|" && sh.fs.find(path, sh.cwd)?.type === "file") {
    throw new ShellError(`${path}: cannot overwrite existing file`, { hint: "Use >| to replace it." });
  }
  const descriptor = openForWriting(sh, path, append);
  const { close } = descriptor;
  if (close && node.descriptor?.type !== "FileDescriptorVariable") {
    // A file that takes stderr is written even if the command fails, since that is when it is needed.
    opened?.push((ending) => close(ending === "failed" && logs.has(descriptor) ? "done" : ending));
  }
  install(sh, node, 1, descriptor);
  if (!operator.includes("&")) return;
  if (close) logs.add(descriptor);
  sh.setDescriptor(2, descriptor);
}

/** `2>&1`, `3<&-` and `4>&3-`. */
function duplicate(sh: ShellProcess, node: Redirect, target: string): void {
  const standard = node.operator === "<&" ? 0 : 1;
  if (target === "-") {
    install(sh, node, standard, undefined);
    return;
  }
  const from = Number.parseInt(target, 10);
  const descriptor = sh.descriptors[from];
  if (!descriptor) throw new FileError("EBADF", String(from));
  if (target.endsWith("-")) sh.setDescriptor(from, undefined);
  install(sh, node, standard, descriptor);
}

function install(
  sh: ShellProcess,
  { descriptor: place }: Redirection,
  standard: number,
  descriptor: Descriptor | undefined,
): void {
  let number = place?.type === "FileDescriptor" ? place.value : standard;
  let installed = descriptor;
  if (place?.type === "FileDescriptorVariable") {
    number = descriptor ? firstNamedDescriptor : Number(getScalar(sh, place.name));
    if (descriptor) {
      while (sh.descriptors[number]) number++;
      setScalar(sh, place.name, String(number));
      installed = { ...descriptor };
      named.set(installed, number);
    }
  }
  if (!(number >= 0 && number <= maxDescriptor)) throw new FileError("EBADF", String(number));
  if (number === 2 && descriptor?.close) logs.add(descriptor);
  sh.setDescriptor(number, installed);
}
