import type { DataValue } from "./value.js";

/** The flags that change how text is read or written. */
export interface CodecSettings {
  indent: number;
  /** Sequences stand at the margin of their key. */
  compactSequences: boolean;
  csvSeparator: string | undefined;
  /** Cells that look like numbers or booleans become those. */
  parsesCells: boolean;
  /** The row of a table that names its columns, from 1. With 0, rows are arrays. */
  headerRow: number;
  attributePrefix: string;
  contentName: string;
  skipsInstructions: boolean;
  skipsDirectives: boolean;
  propertySeparator: string;
  propertyBrackets: boolean;
}

/** Says on stderr what was left out, or may not be read as it was meant. */
export type Note = (message: string) => void;

/** Gives each document as JSON text. */
export type Reader = (text: string, settings: CodecSettings, note: Note) => string[];

/** Gives whole lines. */
export type Writer = (value: DataValue, settings: CodecSettings) => string;

export interface Codec {
  read?: Reader;
  write?: Writer;
  /** The text of a document with another value, and all else as it was. The caller must check the outcome. */
  edit?(text: string, old: DataValue, fresh: DataValue, settings: CodecSettings): string;
  /** Why the format cannot hold this collection, if it cannot. */
  objection?(value: DataValue, settings: CodecSettings): string | undefined;
}
