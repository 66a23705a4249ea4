import { compiledCache } from "../../runtime/cache.js";
import { builtins } from "./builtins.js";
import { BodyCompiler } from "./compile-statement.js";
import { parseProgram } from "./parse.js";
import type { CompiledProgram } from "./runtime.js";
import { loopKeys } from "./sorting.js";
import { sprintf } from "./sprintf.js";
import { Symbols } from "./symbols.js";
import { type AwkProgram, phases } from "./syntax.js";
import { programError } from "./tokens.js";
import { asArray, discard, divisor, fatal, fromInput, isTrue, scalar, store, toKey, toNumber } from "./values.js";
import { builtinArrayNames } from "./variables.js";

/** Thrown by the statements that leave every function at once. */
export const jumps = { exit: Symbol("exit"), next: Symbol("next") };

/** Compiling cannot pause, and this much takes about a tenth of a second. */
const longestProgram = 50_000;
const cached = compiledCache<CompiledProgram>();

export function compileProgram(source: string): CompiledProgram {
  if (source.length > longestProgram) {
    throw programError(`the program is longer than ${longestProgram} characters; read its data from a file`);
  }
  try {
    return cached(source, () => compile(parseProgram(source)));
  } catch (error) {
    throw error instanceof RangeError ? programError("the program is nested too deeply") : error;
  }
}

function compile(program: AwkProgram): CompiledProgram {
  const symbols = new Symbols(program);
  const body = instanceSource(program, symbols);
  const scope = {
    ...{
      asArray,
      discard,
      divisor,
      fatal,
      fromInput,
      isTrue,
      jumps,
      loopKeys,
      scalar,
      sprintf,
      store,
      toKey,
      toNumber,
    },
    ...Object.fromEntries(Object.entries(builtins).map(([name, { run }]) => [`builtin_${name}`, run])),
    constants: symbols.constants,
  };
  const source = `"use strict"; const { ${Object.keys(scope).join(", ")} } = scope; return (runtime) => { ${body} };`;
  return {
    readsInput: [program.rules, program.END, program.BEGINFILE, program.ENDFILE].some((list) => list.length > 0),
    usesFields: symbols.usesFields,
    instantiate: new Function("scope", source)(scope),
  };
}

function instanceSource(program: AwkProgram, symbols: Symbols): string {
  const functions = [...program.functions].map(([name, definition]) => ({
    name: symbols.constant(name),
    id: symbols.functionId(name),
    js: new BodyCompiler(symbols, definition).userFunction(definition),
  }));
  const bodies = phases.map((phase) => `${phase}: ${new BodyCompiler(symbols, phase).phase(program[phase])}`);
  const rules = new BodyCompiler(symbols, "rules").rules(program.rules);
  const globals = [...symbols.globals].map(([name, id]) => ({ name, id, isArray: symbols.globalArrays.has(name) }));
  const scalars = globals.filter(({ isArray }) => !isArray);
  const assignments = globals.map(({ name, id, isArray }) => {
    const action = isArray ? 'throw fatal(name + " is an array and cannot be assigned")' : `${id} = value; return`;
    return `case ${symbols.constant(name)}: ${action};`;
  });
  return `const { budget, variables, record, input, streams } = runtime, inRange = [];
    ${globals.map(({ name, id, isArray }) => (isArray ? `const ${id} = ${newArray(name)};` : `var ${id};`)).join("\n")}
    ${functions.map(({ id, js }) => `const ${id} = ${js};`).join("\n")}
    return {
      ${bodies.join(",\n")},
      rules: ${rules},
      functions: [${functions.map(({ name, id }) => `[${name}, ${id}]`).join(", ")}],
      scalars: () => [${scalars.map(({ id }) => id).join(", ")}],
      assign(name, value) { switch (name) { ${assignments.join("\n")} } },
    };`;
}

function newArray(name: string): string {
  const builtin = builtinArrayNames.find((other) => other === name);
  return builtin ? `runtime.builtinArray("${builtin}")` : "asArray(undefined, runtime)";
}
