// npx tsx main.ts EXAMPLE MODEL "What do the paid orders add up to?"
import { createShell } from "mcpsh";

const [example, model, prompt] = process.argv.slice(2);
const { ask } = await import(`./${example}.ts`);

await using shell = await createShell({
  tools: [
    {
      name: "list_orders",
      description: "List all orders",
      inputSchema: { type: "object", properties: {} },
      annotations: { readOnlyHint: true },
      execute: () => [
        { id: "A-1", status: "paid", total: 30 },
        { id: "A-2", status: "open", total: 99 },
        { id: "A-3", status: "paid", total: 12 },
      ],
    },
  ],
});
console.log(await ask(shell, model, prompt));
