/** `Intl` knows few abbreviations, but its long names tell them apart: standard time, then summer time. */
const abbreviations = new Map(
  Object.entries({
    Alaska: "AKST AKDT",
    "American Samoa": "SST",
    Atlantic: "AST ADT",
    "Australian Central": "ACST ACDT",
    "Australian Eastern": "AEST AEDT",
    "Australian Western": "AWST AWDT",
    British: "GMT BST",
    Central: "CST CDT",
    "Central Africa": "CAT",
    "Central European": "CET CEST",
    "Central Indonesia": "WITA",
    Chamorro: "ChST",
    China: "CST CDT",
    "Coordinated Universal": "UTC",
    Cuba: "CST CDT",
    "East Africa": "EAT",
    Eastern: "EST EDT",
    "Eastern European": "EET EEST",
    "Eastern Indonesia": "WIT",
    "Greenwich Mean": "GMT",
    "Hawaii-Aleutian": "HST HDT",
    "Hong Kong": "HKT HKST",
    India: "IST",
    Irish: "IST",
    Israel: "IST IDT",
    Japan: "JST JDT",
    Korean: "KST KDT",
    "Mexican Pacific": "MST MDT",
    Moscow: "MSK MSD",
    Mountain: "MST MDT",
    "New Zealand": "NZST NZDT",
    Newfoundland: "NST NDT",
    Pacific: "PST PDT",
    Pakistan: "PKT PKST",
    Philippine: "PST PDT",
    "South Africa": "SAST",
    Taipei: "CST CDT",
    Taiwan: "CST CDT",
    "West Africa": "WAT",
    "Western European": "WET WEST",
    "Western Indonesia": "WIB",
    Yukon: "MST",
  }),
);

/** The tz database's abbreviation for a name such as "Central European Summer Time", if it has one. */
export function abbreviate(longName: string): string | undefined {
  const [, region = "", season = "Standard"] = /^(.*?)(?: (Standard|Summer|Daylight))? Time$/.exec(longName) ?? [];
  return abbreviations.get(region)?.split(" ")[season === "Standard" ? 0 : 1];
}
