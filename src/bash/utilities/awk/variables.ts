import type { AwkValue } from "./values.js";

const initialValues = {
  ARGC: 0,
  ARGIND: 0,
  CONVFMT: "%.6g",
  ERRNO: "",
  FIELDWIDTHS: "",
  FILENAME: "",
  FNR: 0,
  FPAT: "[^[:space:]]+",
  FS: " ",
  IGNORECASE: 0,
  NR: 0,
  OFMT: "%.6g",
  OFS: " ",
  ORS: "\n",
  RLENGTH: -1,
  RS: "\n",
  RSTART: 0,
  RT: "",
  SUBSEP: "\x1c",
};

/** A built-in scalar other than NF, which belongs to the record. */
export type SpecialName = keyof typeof initialValues;
export type SpecialVariables = Record<SpecialName, AwkValue>;

export const builtinArrayNames = ["ARGV", "ENVIRON", "PROCINFO"] as const;
export type BuiltinArrayName = (typeof builtinArrayNames)[number];

export const defaultTimeFormat = "%a %b %e %H:%M:%S %Z %Y";

export function isSpecial(name: string): name is SpecialName {
  return Object.hasOwn(initialValues, name);
}

export function newSpecialVariables(): SpecialVariables {
  return { ...initialValues };
}
