import { SaxesParser } from "saxes";
import { ShellError } from "../../../runtime/errors.js";
import { preview } from "../../../text/text.js";
import type { Codec, CodecSettings } from "./codec.js";
import { checkDepth, type DataValue, type Mapping } from "./value.js";
import { editXml } from "./xml-edit.js";
import { directiveName, elementXml, instructionPrefix, isName } from "./xml-write.js";

/** An element that is being read. What has closed inside it is already JSON, so no tree builds up. */
class OpenElement {
  private fields: Map<string, string[]> | undefined;
  private readonly texts: string[] = [];
  text = "";

  add(name: string, json: string): void {
    this.fields ??= new Map();
    const known = this.fields.get(name);
    if (known) known.push(json);
    else this.fields.set(name, [json]);
  }

  endText(): void {
    const text = this.text.trim();
    if (text !== "") this.texts.push(JSON.stringify(text));
    this.text = "";
  }

  toJson(contentName: string): string {
    const oneOrMany = (items: string[]): string => (items.length > 1 ? `[${items.join(",")}]` : (items[0] ?? "null"));
    if (!this.fields) return oneOrMany(this.texts);
    const entries = this.texts.length > 0 ? [`${JSON.stringify(contentName)}:${oneOrMany(this.texts)}`] : [];
    for (const [name, items] of this.fields) entries.push(`${JSON.stringify(name)}:${oneOrMany(items)}`);
    return `{${entries.join(",")}}`;
  }
}

function read(source: string, settings: CodecSettings): string[] {
  const text = source.trimStart();
  if (text === "") return [];
  const parents: OpenElement[] = [];
  let element = new OpenElement();
  const [prolog = "", declaration] = /^<\?xml\s([^>]*)\?>/.exec(text) ?? [];
  const addInstruction = (target: string, body: string): void => {
    if (!settings.skipsInstructions) element.add(instructionPrefix + target, JSON.stringify(body.trim()));
  };
  if (declaration) addInstruction("xml", declaration);
  // As a fragment, the text may have several roots, but no DOCTYPE.
  const parser = new SaxesParser({ fragment: !/<!DOCTYPE/.test(text.slice(0, 4096)) });
  parser.ENTITIES.nbsp = "\u00a0";
  parser.on("error", ({ message }) => {
    const [, line, reason = message] = /^(\d+):\d+: (.*?)\.?$/.exec(message) ?? [];
    const hint = reason.includes("entity")
      ? "Entities of a DOCTYPE are never expanded, and a plain & is written &amp;."
      : "For HTML, use htmlq or -p html.";
    throw new ShellError(`line ${line}: ${reason}`, { hint });
  });
  parser.on("processinginstruction", ({ target, body }) => addInstruction(target, body));
  parser.on("doctype", (body) => {
    if (!settings.skipsDirectives) element.add(directiveName, JSON.stringify(`DOCTYPE${body}`));
  });
  const addText = (piece: string): void => {
    element.text += piece;
  };
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("opentag", ({ attributes }) => {
    element.endText();
    checkDepth(parents.push(element));
    element = new OpenElement();
    for (const name in attributes) element.add(settings.attributePrefix + name, JSON.stringify(attributes[name]));
  });
  parser.on("closetag", ({ name }) => {
    element.endText();
    const json = element.toJson(settings.contentName);
    element = parents.pop() as OpenElement;
    element.add(name, json);
  });
  parser.write(text.slice(prolog.length)).close();
  element.endText();
  const json = element.toJson(settings.contentName);
  if (!json.startsWith("{")) throw new ShellError(`found no element in ${preview(text)}`);
  return [json];
}

function write(root: DataValue, settings: CodecSettings): string {
  const step = " ".repeat(settings.indent);
  const elements = Array.from(root as Mapping, ([name, value]) =>
    elementXml(name, value, step && "\n", step, settings),
  );
  return `${elements.join("").trimStart()}\n`;
}

function objection(value: DataValue, { attributePrefix, contentName }: CodecSettings): string | undefined {
  const isPart = (key: string): boolean => key === contentName || (!isName(key) && key.startsWith(attributePrefix));
  if (value instanceof Map && ![...value.keys()].some(isPart)) return undefined;
  return 'XML needs an element around this result, as in {"item": .}';
}

export const xml: Codec = { read, write, objection, edit: editXml };
