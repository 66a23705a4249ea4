import type { Budget } from "../../../bash/runtime/budget.js";
import type { CatalogTool } from "../../catalog/names.js";
import { type Intent, intentOf } from "./intent.js";
import { termsOf } from "./words.js";

const maxDescription = 4000;
const maxParameters = 60;
const saturation = 0.6;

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

const fields: Field[] = [
  { weight: 2.5, lengthBias: 0.5, textOf: ({ definition }) => text(definition.name, 200) },
  { weight: 3, lengthBias: 0, textOf: ({ source }) => (source.prefixTools ? source.name : "") },
  {
    weight: 1,
    lengthBias: 0.5,
    textOf: ({ definition }) => text(definition.title ?? definition.annotations?.title, 200),
  },
  { weight: 1, lengthBias: 0.5, textOf: opening },
  { weight: 1, lengthBias: 0.5, textOf: ({ definition }) => text(definition.description, maxDescription) },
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
    weight: 0.6,
    lengthBias: 0.7,
    textOf: (tool) =>
      parametersOf(tool)
        .map(([, schema]) => text(schema?.description, 120))
        .join(" "),
  },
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
  /** How many tools that source has. */
  siblings: number;
  intent: Intent | undefined;
}

export interface TermIndex {
  postings: Map<string, Postings>;
  /** By the tool's position. */
  labels: Label[];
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
  const labels = documents.map(([name = [], source = []], at) => ({
    name,
    source,
    intent: tools[at]?.definition.annotations?.readOnlyHint ? "read" : intentOf(name),
    siblings: sizes.get(tools[at]?.source) ?? 1,
  }));
  const compounds = [...new Set(labels.flatMap(({ name }) => name))].filter((term) => term.length > 5);
  return { postings, labels, compounds };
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
