import type { Budget } from "../../runtime/budget.js";
import type { Task } from "../../runtime/task.js";
import { atBlanks, checkFieldCount, FieldSpans, type Splitter } from "./splitters.js";
import { type AwkValue, fatal, fromInput, parseNumber, sizeOf, toNumber } from "./values.js";

/** A longer record is split in steps when it is read, since a field's use cannot wait. */
const longestLazyRecord = 256 * 1024;

/** What a record needs of the runtime. */
interface RecordRuntime {
  readonly budget: Budget;
  readonly splitter: Splitter;
  readonly fieldSeparator: string;
  valuesOf(fields: readonly string[]): Task<AwkValue[]>;
  join(values: readonly AwkValue[], separator: string): string;
  text(value: AwkValue): string;
  printed(value: AwkValue): string;
  noteSize(size: number): void;
}

/** `$0` and its fields. */
export class CurrentRecord {
  /** The characters in fields that were assigned. */
  assignedSize = 0;
  private source = "";
  private splitter = atBlanks;
  private readonly spans = new FieldSpans();
  /** All fields, once one is assigned or the splitter cannot scan. */
  private fields: AwkValue[] | undefined;
  /** Whether `source` must be rebuilt from the fields. */
  private changed = false;
  private readonly runtime: RecordRuntime;
  private readonly usesFields: boolean;

  constructor(runtime: RecordRuntime, usesFields: boolean) {
    this.runtime = runtime;
    this.usesFields = usesFields;
    this.spans.restart("");
  }

  /** Sets `$0`. If the result is false, `split` must run before a field is used. */
  load(text: string): boolean {
    this.source = text;
    this.splitter = this.runtime.splitter;
    this.fields = undefined;
    this.changed = false;
    this.assignedSize = 0;
    this.spans.restart(text);
    return (this.splitter.scan !== undefined && text.length <= longestLazyRecord) || text === "" || !this.usesFields;
  }

  *split(): Task {
    this.fields = yield* this.runtime.valuesOf(yield* this.splitter.split(this.source, this.runtime.budget));
  }

  *setWhole(text: string): Task {
    if (!this.load(text)) yield* this.split();
  }

  whole(): string {
    if (this.changed) {
      const { runtime } = this;
      this.source = runtime.join(this.fields as AwkValue[], runtime.fieldSeparator);
      this.changed = false;
    }
    return this.source;
  }

  count(): number {
    if (this.fields) return this.fields.length;
    this.scanTo(longestLazyRecord + 1);
    return this.spans.count;
  }

  text(number: number): string {
    if (number < 1) return this.wholeAt(number);
    if (this.fields) return this.runtime.text(this.fields[number - 1]);
    this.scanTo(number);
    return number <= this.spans.count ? this.spans.slice(this.source, number - 1) : "";
  }

  printed(number: number): string {
    return this.fields && number >= 1 ? this.runtime.printed(this.fields[number - 1]) : this.text(number);
  }

  number(number: number): number {
    return this.fields && number >= 1 ? toNumber(this.fields[number - 1]) : parseNumber(this.text(number));
  }

  value(number: number): AwkValue {
    return this.fields && number >= 1 ? (this.fields[number - 1] ?? "") : fromInput(this.text(number));
  }

  /** Gives a task only for `$0`, which has to be split anew. */
  set(number: number, value: AwkValue): Task | undefined {
    if (number < 1) {
      this.wholeAt(number);
      return this.setWhole(this.runtime.text(value));
    }
    const fields = this.setCount(Math.max(number, this.count()));
    this.assignedSize = Math.max(0, this.assignedSize + sizeOf(value) - sizeOf(fields[number - 1]));
    fields[number - 1] = value;
    return undefined;
  }

  setCount(count: number): AwkValue[] {
    if (!(count >= 0)) throw fatal("NF set to a negative value");
    const fields = this.fields ?? this.scannedFields();
    if (count > fields.length) checkFieldCount(count, this.runtime.budget);
    while (fields.length < count) fields.push("");
    if (fields.length > count) fields.length = Math.trunc(count);
    this.fields = fields;
    this.changed = true;
    this.runtime.noteSize(count * 16);
    return fields;
  }

  private scannedFields(): AwkValue[] {
    const fields: AwkValue[] = [];
    for (let number = 1, count = this.count(); number <= count; number++) fields.push(this.value(number));
    return fields;
  }

  private scanTo(number: number): void {
    const { spans } = this;
    if (spans.count < number && spans.position >= 0) this.splitter.scan?.(this.source, spans, number);
  }

  private wholeAt(number: number): string {
    if (number < 0) throw fatal(`attempt to access field ${number}`);
    return this.whole();
  }
}
