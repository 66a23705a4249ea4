import { layout, pauseImport } from "./binary.js";
import { bytesOf, type ModuleEditor, op, readUnsigned } from "./wasm.js";

/** The turns of loops between two pauses, which is some tens of microseconds. */
export const fuelPerPause = 20_000;
/** Copying or filling memory is one instruction however large the block, so it counts as many turns. */
const blockCost = 400;

/** A number of variable length. */
const number = String.raw`(?:[\x80-\xff]*[\0-\x7f])`;
/** Instructions that cost nothing, by what follows the opcode: one number, two, a float, a double, or nothing. */
const free = String.raw`[\x02\x04\x0c\x0d\x10\x20-\x24\x3f-\x42]${number}|[\x11\x28-\x3e]${number}{2}|\x43.{4}|\x44.{8}|[\0\x01\x05\x0b\x0f\x1a\x1b\x45-\xc4]|\xfc[\0-\x07]`;
/** Reads on through the next `loop`, `memory.copy` or `memory.fill`, or to a `br_table`. */
const stretch = new RegExp(String.raw`(?:${free})*(?:(\x03.)|(\xfc\x0a..|\xfc\x0b.)|(\x0e)|$)`, "sy");

/**
 * Makes every loop use up fuel, and call the host when it runs out. The host can then end a run
 * that is taking long, without the watchdog thread of `runBriefly`, which costs more than most runs.
 */
export function addMeter(module: ModuleEditor): void {
  const fuel = [op.const(0), op.load(layout.fuel)];
  const spend = (cost: number): string =>
    bytesOf([
      [op.const(0), fuel, op.const(-cost), op.add, op.store(layout.fuel)],
      [op.const(0), fuel, op.atLeast, op.if(op.call(pauseImport))],
    ]).toString("latin1");
  const [turn, block] = [spend(1), spend(blockCost)];
  module.changeBodies((body) => metered(body, turn, block));
}

function metered(body: Buffer, turn: string, block: string): Buffer {
  const code = body.toString("latin1");
  let at = afterList(body, 0, (groups) => 2 * groups);
  let result = code.slice(0, at);
  while (at < code.length) {
    stretch.lastIndex = at;
    const [, loop, copy, table] = stretch.exec(code) as RegExpExecArray;
    const end = table ? afterList(body, stretch.lastIndex, (labels) => labels + 1) : stretch.lastIndex;
    result += code.slice(at, end) + (loop ? turn : copy ? block : "");
    at = end;
  }
  return Buffer.from(result, "latin1");
}

/** Passes a count and the numbers that it announces: the locals of a function, or the labels of a `br_table`. */
function afterList(body: Buffer, start: number, lengthOf: (count: number) => number): number {
  let [count, at] = readUnsigned(body, start);
  for (let left = lengthOf(count); left > 0; left--) at = readUnsigned(body, at)[1];
  return at;
}
