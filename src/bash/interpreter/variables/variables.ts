import type { Taints } from "../../io/taint.js";
import type { Budget } from "../../runtime/budget.js";
import { entryOverhead } from "../../runtime/limits.js";
import type { ArrayKey, ShellArray } from "./shell-array.js";

export type VariableValue = string | ShellArray | undefined;

export class Variable {
  value: VariableValue;
  /** The letters of `declare`: i, l, n, r, u, x. */
  attributes: string;
  /** How many other processes see this object. While any does, a change goes to a copy. */
  sharers = 0;
  taints: Taints | undefined;

  constructor(value?: VariableValue, attributes = "") {
    this.value = value;
    this.attributes = attributes;
  }

  get exportedValue(): string | undefined {
    return typeof this.value === "string" && this.attributes.includes("x") ? this.value : undefined;
  }

  has(attribute: string): boolean {
    return this.attributes.includes(attribute);
  }

  copy(): Variable {
    const copy = new Variable(typeof this.value === "object" ? this.value.clone() : this.value, this.attributes);
    copy.taints = this.taints;
    return copy;
  }
}

/** What the locals of a function, or the assignments before a command, hide. */
interface Scope {
  readonly isFunction: boolean;
  readonly hidden: Map<string, Variable | undefined>;
}

function sizeOf(value: VariableValue): number {
  return typeof value === "string" ? value.length : (value?.size ?? 0);
}

/**
 * Stores variables and counts their memory; `access.ts` has the rules of assignment.
 * All visible variables are in one map, so a lookup costs the same at any call depth.
 */
export class Variables {
  private readonly visible: Map<string, Variable>;
  private scopes: Scope[] = [];
  private budget: Budget | undefined;
  private held = 0;

  constructor(variables: Iterable<[string, Variable]> = []) {
    this.visible = new Map(variables);
  }

  get size(): number {
    let total = 0;
    for (const { value } of this.visible.values()) total += sizeOf(value) + entryOverhead;
    return total;
  }

  /** Counts all variables against a new run's budget. */
  attach(budget: Budget): void {
    this.budget = budget;
    // Never past the limit at the start, or `unset` could not run.
    budget.count(Math.min(this.size, budget.limits.memorySize * 0.99));
  }

  fork(): Variables {
    const child = new Variables(this.visible);
    child.budget = this.budget;
    child.scopes = this.scopes.map(({ isFunction, hidden }) => ({ isFunction, hidden: new Map(hidden) }));
    child.share(1);
    return child;
  }

  /** Ends a fork. */
  release(): void {
    this.share(-1);
    this.charge(-this.held);
  }

  /** Turns a fork into a new process, with these variables and no others. */
  replaceAll(variables: Iterable<[string, Variable]>): void {
    this.share(-1);
    this.scopes = [];
    this.visible.clear();
    for (const [name, variable] of variables) this.visible.set(name, variable);
  }

  get(name: string): Variable | undefined {
    return this.visible.get(name);
  }

  entries(): IterableIterator<[string, Variable]> {
    return this.visible.entries();
  }

  /** What would be left if every function returned now. */
  globals(): [string, Variable][] {
    const globals = new Map<string, Variable | undefined>(this.visible);
    for (const { hidden } of this.scopes.toReversed()) for (const [name, outer] of hidden) globals.set(name, outer);
    return [...globals].filter((entry): entry is [string, Variable] => entry[1] !== undefined);
  }

  /** Replaces a variable whole, whatever its attributes. */
  put(name: string, variable: Variable | undefined): void {
    this.replace(name, variable);
    if (variable) this.charge(sizeOf(variable.value) + entryOverhead);
  }

  /** The variable, created if need be, in a form that this process may change. */
  own(name: string): Variable {
    const current = this.visible.get(name);
    if (current?.sharers === 0) return current;
    this.charge(entryOverhead + (typeof current?.value === "object" ? current.value.length * entryOverhead : 0));
    const variable = current?.copy() ?? new Variable();
    if (current) current.sharers--;
    this.visible.set(name, variable);
    return variable;
  }

  setValue(variable: Variable, value: VariableValue): void {
    if (typeof value === "string") this.budget?.checkSize(value.length);
    this.charge(sizeOf(value) - sizeOf(variable.value));
    variable.value = value;
  }

  setElement(array: ShellArray, key: ArrayKey, value: string): void {
    this.budget?.checkSize(value.length);
    array.set(key, value, this);
  }

  deleteElement(array: ShellArray, key: ArrayKey): void {
    const before = array.size;
    array.delete(key);
    this.charge(array.size - before);
  }

  /**
   * Unsetting the function's own local leaves it local. Unsetting a caller's local reveals the variable that it
   * hid.
   */
  unset(name: string): void {
    const scope = this.scopes.findLast(({ hidden }) => hidden.has(name));
    const revealed = scope === this.functionScope ? undefined : scope?.hidden.get(name);
    if (scope !== this.functionScope) scope?.hidden.delete(name);
    this.replace(name, revealed);
  }

  pushScope(isFunction: boolean): void {
    this.scopes.push({ isFunction, hidden: new Map() });
  }

  popScope(): void {
    for (const [name, variable] of this.scopes.pop()?.hidden ?? []) this.replace(name, variable);
  }

  get inFunction(): boolean {
    return this.functionScope !== undefined;
  }

  isLocal(name: string): boolean {
    return this.functionScope?.hidden.has(name) ?? false;
  }

  declareLocal(name: string): void {
    if (this.functionScope) this.shadow(this.functionScope, name);
  }

  declareTemporary(name: string): void {
    this.shadow(this.scopes.at(-1) as Scope, name);
  }

  /** Runs `work` with the global of that name visible, for `declare -g`. */
  withGlobal(name: string, work: () => void): void {
    const outermost = this.scopes.find(({ hidden }) => hidden.has(name));
    const swap = (): void => {
      if (!outermost) return;
      const hidden = outermost.hidden.get(name);
      outermost.hidden.set(name, this.visible.get(name));
      this.show(name, hidden);
    };
    swap();
    try {
      work();
    } finally {
      swap();
    }
  }

  private get functionScope(): Scope | undefined {
    return this.scopes.findLast(({ isFunction }) => isFunction);
  }

  private shadow({ hidden }: Scope, name: string): void {
    if (hidden.has(name)) return;
    this.charge(entryOverhead);
    const outer = this.visible.get(name);
    hidden.set(name, outer);
    this.visible.set(name, new Variable(undefined, outer?.has("x") ? "x" : ""));
  }

  private replace(name: string, variable: Variable | undefined): void {
    const old = this.visible.get(name);
    if (old?.sharers) old.sharers--;
    else if (old) this.charge(-sizeOf(old.value) - entryOverhead);
    this.show(name, variable);
  }

  private show(name: string, variable: Variable | undefined): void {
    if (variable) this.visible.set(name, variable);
    else this.visible.delete(name);
  }

  private share(change: number): void {
    const count = (variable: Variable | undefined): void => {
      if (variable) variable.sharers = Math.max(0, variable.sharers + change);
    };
    this.visible.forEach(count);
    for (const { hidden } of this.scopes) hidden.forEach(count);
  }

  /** Counts memory against the run until this process ends. */
  charge(size: number): void {
    this.budget?.hold(size);
    this.held += size;
  }
}
