import assert from "node:assert/strict";
import { test } from "node:test";
import { closestNames } from "../../src/bash/text/suggest.js";

const names = ["grep", "ls", "dryRun", "repo", "mcp_crm_get_ticket", "mcp_crm_list_tickets"];

for (const [typed, expected] of [
  ["gerp", ["grep"]],
  ["dry_rn", ["dryRun"]],
  ["repository", ["repo"]],
  ["get_tickt", ["mcp_crm_get_ticket"]],
  ["mcp_crm_list_ticket", ["mcp_crm_list_tickets"]],
  ["cd", []],
  ["python", []],
]) {
  test(`${typed} suggests ${expected.join() || "nothing"}`, () =>
    assert.deepEqual(closestNames(typed, names), expected));
}
