import type { Budget } from "../../../bash/runtime/budget.js";
import { isObject, valueAt } from "../../../bash/text/json.js";
import type { CatalogTool } from "../../catalog/names.js";
import { type Intent, intentOf } from "./intent.js";
import { termsOf } from "./words.js";

const maxDescription = 4000;
const maxParameters = 60;
const maxNestedNames = 100;
const saturation = 0.8;

interface Field {
  weight: number;
  /** How far a long field is discounted, from 0 to 1. */
  lengthBias: number;
  textOf(tool: CatalogTool): string;
}

const text = (value: unknown, max: number): string => (typeof value === "string" ? value.slice(0, max) : "");

const opening = ({ definition }: CatalogTool): string =>
  /^.*?(?:[.!?]\s|\n|$)/s.exec(text(definition.description, 300).trimStart())?.[0] ?? "";

function parametersOf({ definition }: CatalogTool): [string, Record<string, unknown> | null][] {
  return Object.entries(definition.inputSchema.properties ?? {}).slice(0, maxParameters);
}

/** Generated tools often have one parameter, such as `body`, and all their meaning in its fields. */
function nestedNames(schema: unknown, depth = 0, names: string[] = []): string[] {
  const properties = valueAt(schema, ["properties"]) ?? valueAt(schema, ["items", "properties"]);
  for (const [name, field] of isObject(properties) ? Object.entries(properties).slice(0, maxParameters) : []) {
    if (names.length >= maxNestedNames) break;
    if (depth > 0) names.push(text(name, 60));
    if (depth < 3) nestedNames(field, depth + 1, names);
  }
  return names;
}

const fields: Field[] = [
  { weight: 2.5, lengthBias: 0.5, textOf: ({ definition }) => text(definition.name, 200) },
  { weight: 3, lengthBias: 0, textOf: ({ source }) => (source.prefixTools ? source.name : "") },
  {
    weight: 1,
    lengthBias: 0.5,
    textOf: ({ definition }) => text(definition.title ?? definition.annotations?.title, 200),
  },
  { weight: 1.5, lengthBias: 0.5, textOf: opening },
  { weight: 1, lengthBias: 0.7, textOf: ({ definition }) => text(definition.description, maxDescription) },
  {
    weight: 0.8,
    lengthBias: 0.5,
    textOf: (tool) =>
      parametersOf(tool)
        .flatMap(([name, schema]) => [name, ...(Array.isArray(schema?.enum) ? schema.enum.slice(0, 30) : [])])
        .map((word) => text(word, 60))
        .join(" "),
  },
  {
    weight: 0.4,
    lengthBias: 0.7,
    textOf: (tool) =>
      parametersOf(tool)
        .map(([, schema]) => text(schema?.description, 120))
        .join(" "),
  },
  { weight: 0.6, lengthBias: 0.5, textOf: ({ definition }) => nestedNames(definition.inputSchema).join(" ") },
];

/** The tools that hold a term, by their positions, each with its BM25F weight before rarity. */
export interface Postings {
  tools: number[];
  weights: number[];
}

/** The terms of a tool's own name and of its source's. */
export interface Label {
  name: string[];
  source: string[];
  /** That source's position in `sourceSizes`. */
  sourceAt: number;
  intent: Intent | undefined;
}

export interface TermIndex {
  postings: Map<string, Postings>;
  /** By the tool's position. */
  labels: Label[];
  /** How many tools each source has. */
  sourceSizes: number[];
  /** The longer terms of all names, which may be several words run together. */
  compounds: string[];
}

/** Our own index, because MiniSearch has no BM25F and took over 20 ms once synonyms were added to a query. */
export async function buildIndex(tools: readonly CatalogTool[], budget: Budget): Promise<TermIndex> {
  const known = new Map<string, string[]>();
  const documents: string[][][] = [];
  for (const tool of tools) {
    documents.push(fields.map((field) => termsOf(field.textOf(tool), known)));
    await budget.tick();
  }
  const averages = fields.map((_, at) => {
    const lengths = documents.map((document) => document[at]?.length ?? 0).filter(Boolean);
    return lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
  });

  const postings = new Map<string, Postings>();
  for (const [position, document] of documents.entries()) {
    for (const [term, frequency] of frequenciesIn(document, averages)) {
      const found = postings.get(term) ?? { tools: [], weights: [] };
      postings.set(term, found);
      found.tools.push(position);
      found.weights.push(frequency / (frequency + saturation));
    }
    await budget.tick();
  }
  const sizes = new Map<unknown, number>();
  for (const { source } of tools) sizes.set(source, (sizes.get(source) ?? 0) + 1);
  const positions = new Map([...sizes.keys()].map((source, at) => [source, at]));
  const labels = documents.map(([name = [], source = []], at) => ({
    name,
    source,
    intent: tools[at]?.definition.annotations?.readOnlyHint ? "read" : intentOf(name),
    sourceAt: positions.get(tools[at]?.source) ?? 0,
  }));
  const compounds = [...new Set(labels.flatMap(({ name }) => name))].filter((term) => term.length > 5);
  return { postings, labels, sourceSizes: [...sizes.values()], compounds };
}

function frequenciesIn(document: string[][], averages: number[]): Map<string, number> {
  const frequencies = new Map<string, number>();
  for (const [at, { weight, lengthBias }] of fields.entries()) {
    const terms = document[at] as string[];
    const share = weight / (1 - lengthBias + (lengthBias * terms.length) / (averages[at] as number));
    for (const term of terms) frequencies.set(term, (frequencies.get(term) ?? 0) + share);
  }
  return frequencies;
}
