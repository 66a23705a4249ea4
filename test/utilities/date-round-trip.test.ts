import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { parseDate } from "../../src/bash/utilities/date/parse.js";
import { formatInstant, strftime } from "../../src/bash/utilities/date/strftime.js";
import { findZone, utc } from "../../src/bash/utilities/date/zone.js";

const settings = { seed: 1, numRuns: 300 };
const seconds = fc.integer({ min: 1e8, max: 4e9 });

test("what date prints with an offset, it reads back as the same moment", () => {
  const zones = fc.constantFrom("UTC", "America/St_Johns", "Australia/Lord_Howe", "Pacific/Kiritimati", "UTC+11:30");
  const formats = fc.constantFrom("%FT%T%:z", "%a, %d %b %Y %T %z", "%m/%d/%Y %T %z", "%B %-d, %Y %r UTC%:z", "@%s");
  fc.assert(
    fc.property(seconds, zones, formats, (seconds, zone, format) => {
      const text = strftime(format, seconds * 1000, zone);
      assert.equal(parseDate(text, { seconds: 0, nanoseconds: 0 }, utc).seconds, seconds, text);
    }),
    settings,
  );
});

test("a POSIX rule agrees with the named zone that follows it", () => {
  const show = (seconds: number, zone: string) =>
    formatInstant("%c %z %Z", { seconds, nanoseconds: 0 }, findZone(zone));
  fc.assert(
    fc.property(fc.integer({ min: 1.21e9, max: 1.75e9 }), (seconds) => {
      assert.equal(show(seconds, "CET-1CEST,M3.5.0,M10.5.0/3"), show(seconds, "Europe/Paris"));
      assert.equal(show(seconds, "AEST-10AEDT,M10.1.0,M4.1.0/3"), show(seconds, "Australia/Sydney"));
    }),
    settings,
  );
});
