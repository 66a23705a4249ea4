import { dayNames, monthNames } from "./calendar.js";

export type RelativeField = "months" | "days" | "seconds";

type DateWord =
  | { kind: "month" | "weekday" | "ordinal" | "shift" | "direction" | "meridian" | "zone" | "dst"; value: number }
  | { kind: "unit"; value: number; field: RelativeField };

const units: Record<string, [field: RelativeField, size: number]> = {
  year: ["months", 12],
  month: ["months", 1],
  fortnight: ["days", 14],
  week: ["days", 7],
  day: ["days", 1],
  hour: ["seconds", 3600],
  minute: ["seconds", 60],
  min: ["seconds", 60],
  second: ["seconds", 1],
  sec: ["seconds", 1],
};

/** The zone names that GNU reads, by hours east of UTC. */
const zoneNames: [hours: number, names: string][] = [
  [-12, "y sst"],
  [-11, "x"],
  [-10, "w hst hast"],
  [-9, "v akst hadt"],
  [-8, "u pst akdt"],
  [-7, "t mst pdt"],
  [-6, "s cst mdt"],
  [-5, "r est cdt"],
  [-4, "q ast clt edt"],
  [-3.5, "nst"],
  [-3, "p art brt adt clst"],
  [-2.5, "ndt"],
  [-2, "o brst"],
  [-1, "n"],
  [0, "z ut utc gmt wet"],
  [1, "a bst west wat cet met mez"],
  [2, "b cest mest mesz eet cat sast"],
  [3, "c eest eat msk"],
  [4, "d msd"],
  [5, "e"],
  [5.5, "ist"],
  [6, "f"],
  [7, "g"],
  [8, "h sgt"],
  [9, "i kst jst"],
  [10, "k gst"],
  [11, "l"],
  [12, "m nzst"],
  [13, "nzdt"],
];

const words = new Map<string, DateWord>();

function define(kind: Exclude<DateWord["kind"], "unit">, values: Record<string, number>): void {
  for (const [name, value] of Object.entries(values)) words.set(name, { kind, value });
}

const spellings = (name: string, value: number): Record<string, number> => ({
  [name.toLowerCase()]: value,
  [name.toLowerCase().slice(0, 3)]: value,
});

for (const [index, name] of monthNames.entries()) define("month", spellings(name, index + 1));
for (const [index, name] of dayNames.entries()) define("weekday", spellings(name, index));
for (const [hours, names] of zoneNames) for (const name of names.split(" ")) define("zone", { [name]: hours * 3600 });
for (const [name, [field, value]] of Object.entries(units)) {
  for (const spelling of [name, `${name}s`]) words.set(spelling, { kind: "unit", value, field });
}
define("month", { sept: 9 });
define("weekday", { tues: 2, wednes: 3, thur: 4, thurs: 4 });
define("ordinal", { last: -1, this: 0, next: 1, first: 1, third: 3, fourth: 4, fifth: 5, sixth: 6, seventh: 7 });
define("ordinal", { eighth: 8, ninth: 9, tenth: 10, eleventh: 11, twelfth: 12 });
define("shift", { yesterday: -1, today: 0, now: 0, tomorrow: 1 });
define("direction", { ago: -1, hence: 1 });
define("meridian", { am: 0, pm: 12 });
define("dst", { dst: 3600 });

/** What a lower-case word means in a date. */
export function lookUpWord(name: string): DateWord | undefined {
  return words.get(name);
}
