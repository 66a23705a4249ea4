import assert from "node:assert/strict";
import { test } from "node:test";
import { Budget } from "../../src/bash/runtime/budget.js";
import { searchTools } from "../../src/tools/discovery/search/index.js";
import { toolsOf } from "../bench/shared-catalogs.js";

const catalog = (name, descriptions) =>
  toolsOf({
    name,
    tools: Object.entries(descriptions).map(([name, description]) => ({ name, description, inputSchema: {} })),
  });

const tools = [
  ...catalog("shop", { listInvoices: "All invoices.", deleteInvoice: "Deletes one.", createInvoice: "Bills someone." }),
  ...catalog("bank", {
    list_invoices: "All invoices.",
    currencyconverter: "Money, in any currency.",
    get_timezone: "",
    天気: "東京の天気予報",
  }),
];
const first = async (query) => (await searchTools(tools, query, 1, new Budget())).map(({ name }) => name);

for (const [kind, query, expected] of [
  ["a split name and a stem", "creating invoices", "mcp_shop_createInvoice"],
  ["a synonym", "remove an invoice", "mcp_shop_deleteInvoice"],
  ["a broader word", "euros", "mcp_bank_currencyconverter"],
  ["an irregular form", "invoice I made", "mcp_shop_createInvoice"],
  ["a verb that asks for a change", "mark a shop invoice", "mcp_shop_createInvoice"],
  ["a phrase", "get rid of the invoice", "mcp_shop_deleteInvoice"],
  ["a phrase around its object", "throw the invoice away", "mcp_shop_deleteInvoice"],
  ["the source's name", "bank invoices", "mcp_bank_list_invoices"],
  ["a word inside a name", "converter", "mcp_bank_currencyconverter"],
  ["two words for one", "time zone", "mcp_bank_get_timezone"],
  ["a slip", "timezine", "mcp_bank_get_timezone"],
  ["an exact name", "list_invoices", "mcp_bank_list_invoices"],
  ["text without spaces", "予報を見る", "mcp_bank_天気"],
]) {
  test(`search finds by ${kind}`, async () => assert.deepEqual(await first(query), [expected]));
}

for (const [kind, query, right, wrong] of [
  ["a term of a trade", "chargebacks", "list_disputes", "list_orders"],
  ["a short form", "svc", "get_service", "get_server"],
  ["a synonym's synonym", "pub", "find_location", "find_file"],
  ["a compound", "address book", "list_contacts", "list_rooms"],
  ["a notation", "A1:C20", "read_range", "read_chart"],
  ["a way to ask for a message", "let the whole team know", "send_message", "delete_team"],
  ["a noun that has the stem of another word", "customers", "list_customers", "list_custom"],
]) {
  test(`search finds by ${kind}`, async () => {
    const pair = catalog("x", { [wrong]: "", [right]: "" });
    assert.deepEqual(await searchTools(pair, query, 1, new Budget()), [pair[1]]);
  });
}

test("search finds nothing for unrelated words", async () => {
  for (const query of ["zebra", "the", "", "__proto__ constructor"]) assert.deepEqual(await first(query), []);
});

test("search finds by the name of a nested field", async () => {
  const inputSchema = { properties: { body: { properties: { trackingNumber: {} } } } };
  const list = toolsOf({
    name: "x",
    tools: [
      { name: "a", inputSchema: {} },
      { name: "b", inputSchema },
    ],
  });
  assert.deepEqual(await searchTools(list, "tracking number", 5, new Budget()), [list[1]]);
});
