import { codes, type Pointer, types } from "./api.js";
import type { Database } from "./database.js";

interface Cursor {
  value: bigint;
  /** Start, stop and step. */
  limits: [bigint, bigint, bigint];
}

const defaultLimits: Cursor["limits"] = [0n, 0xffffffffn, 1n];
const equals = 2;
/** Offsets in `sqlite3_index_info`, and the sizes of its two kinds of entry. */
const plan = { count: 0, constraints: 4, usage: 16, number: 20, cost: 40, constraintSize: 12, usageSize: 8 };

/** `generate_series(START, STOP, STEP)`, a table that the sqlite3 program adds to the library. */
export function defineSeries({ engine, pointer }: Database): void {
  const { api } = engine;
  const cursors = new Map<Pointer, Cursor>();
  const cursorAt = (address: Pointer): Cursor => cursors.get(address) as Cursor;

  const connect = (database: Pointer, _data: Pointer, _count: number, _args: Pointer, result: Pointer): number => {
    engine.setInt(result, engine.struct([0, 0, 0]));
    return api.declare_vtab(database, engine.borrow("CREATE TABLE x(value,start hidden,stop hidden,step hidden)"));
  };
  /** The plan's number has a bit for each argument that is given. */
  const bestIndex = (table: Pointer, info: Pointer): number => {
    const usable = new Map<number, number>();
    const given = new Set<number>();
    for (let index = 0; index < engine.int(info + plan.count); index++) {
      const constraint = engine.int(info + plan.constraints) + index * plan.constraintSize;
      const argument = engine.int(constraint) - 1;
      if (argument < 0 || engine.bytes[constraint + 4] !== equals) continue;
      given.add(argument);
      if (engine.bytes[constraint + 5]) usable.set(argument, index);
    }
    if (!given.has(0)) {
      engine.setInt(table + 8, engine.string('first argument to "generate_series()" missing or unusable'));
      return codes.error;
    }
    if (usable.size < given.size) return codes.constraint;
    const inOrder = [...usable].sort(([left], [right]) => left - right);
    for (const [position, [, index]] of inOrder.entries()) {
      engine.setInts(engine.int(info + plan.usage) + index * plan.usageSize, [position + 1, 1]);
    }
    engine.setInt(
      info + plan.number,
      inOrder.reduce((bits, [argument]) => bits | (1 << argument), 0),
    );
    engine.view.setFloat64(info + plan.cost, 2, true);
    return codes.ok;
  };
  const filter = (cursor: Pointer, bits: number, _name: Pointer, count: number, list: Pointer): void => {
    const args = Array.from({ length: count }, (_, index) => engine.int(list + 4 * index));
    const hasNull = args.some((value) => api.value_type(value) === types.null);
    const [start, stop, step] = defaultLimits.map((usual, index) =>
      bits & (1 << index) ? api.value_int64(args.shift() as Pointer) : usual,
    ) as Cursor["limits"];
    cursors.set(
      cursor,
      hasNull ? { value: 1n, limits: [1n, 0n, 1n] } : { value: start, limits: [start, stop, step || 1n] },
    );
  };
  const close = (cursor: Pointer): void => {
    cursors.delete(cursor);
    api.free(cursor);
  };
  const next = (address: Pointer): void => {
    const cursor = cursorAt(address);
    cursor.value += cursor.limits[2];
  };
  const isAtEnd = (cursor: Pointer): boolean => {
    const { value, limits } = cursorAt(cursor);
    return limits[2] > 0n ? value > limits[1] : value < limits[1];
  };
  const column = (cursor: Pointer, context: Pointer, index: number): void => {
    const { value, limits } = cursorAt(cursor);
    api.result_int64(context, index === 0 ? value : (limits[index - 1] as bigint));
  };
  const rowid = (cursor: Pointer, result: Pointer): void =>
    engine.view.setBigInt64(result, cursorAt(cursor).value, true);

  // The members of `sqlite3_module`, in order. A callback that gives nothing gives 0, which is success.
  const module = engine.struct([
    ...[0, 0],
    engine.callback("iiiiiii", connect),
    engine.callback("iii", bestIndex),
    engine.callback("ii", (table: Pointer) => api.free(table)),
    0,
    engine.callback("iii", (_table: Pointer, result: Pointer) => engine.setInt(result, engine.struct([0]))),
    engine.callback("ii", close),
    engine.callback("iiiiii", filter),
    engine.callback("ii", next),
    engine.callback("ii", isAtEnd),
    engine.callback("iiii", column),
    engine.callback("iii", rowid),
    ...new Array<number>(12).fill(0),
  ]);
  api.create_module(pointer, engine.borrow("generate_series"), module, 0);
}
