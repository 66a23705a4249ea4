import { type CallToolResult, McpServer, type ToolAnnotations } from "@modelcontextprotocol/server";
import * as z from "zod";
import { priorities, type Records, statuses, type Ticket, type TicketNote } from "./data.js";

const reads = { readOnlyHint: true };
const adds = { destructiveHint: false };
const overwrites = { destructiveHint: true };

const ticketId = z.string().describe("Such as T-1");
const contactId = z.string().describe("Such as C-1");
const status = z.enum(statuses).optional();
const priority = z.enum(priorities).optional();
const tags = z.array(z.string()).optional();

type AddTool = <Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  annotations: ToolAnnotations,
  shape: Shape,
  act: (args: z.output<z.ZodObject<Shape>>) => unknown,
) => void;

export function crmServer(records: Records): McpServer {
  const instructions =
    "Results are JSON. A ticket belongs to a contact, and a note to a ticket. Changes last until exit.";
  const server = new McpServer({ name: "crm", version: "1.0.0" }, { instructions });
  const add: AddTool = (name, description, annotations, shape, act) => {
    const inputSchema: z.ZodObject = z.object(shape);
    const answer = (args: unknown): CallToolResult => ({
      content: [{ type: "text", text: JSON.stringify(act(args as Parameters<typeof act>[0])) }],
    });
    server.registerTool(name, { description, annotations, inputSchema }, answer);
  };
  addContactTools(add, records);
  addTicketTools(add, records);
  addNoteTools(add, records);
  return server;
}

function addContactTools(add: AddTool, { contacts }: Records): void {
  const query = z.string().describe("Part of a name, email or company").optional();
  add("list_contacts", "List contacts, or search them.", reads, { query }, ({ query = "" }) =>
    contacts.filter(({ name, email, company }) =>
      `${name} ${email} ${company}`.toLowerCase().includes(query.toLowerCase()),
    ),
  );
  add("get_contact", "Get one contact.", reads, { id: contactId }, ({ id }) => byId(contacts, id));
}

function addTicketTools(add: AddTool, { contacts, tickets }: Records): void {
  const filters = { status, priority, contactId: contactId.optional() };
  add("list_tickets", "List support tickets, oldest first.", reads, filters, (wanted) =>
    tickets.filter((ticket) => Object.entries(wanted).every(([key, value]) => ticket[key as keyof Ticket] === value)),
  );
  add("get_ticket", "Get one ticket.", reads, { id: ticketId }, ({ id }) => byId(tickets, id));
  add(
    "create_ticket",
    "Open a ticket for a contact.",
    adds,
    { subject: z.string(), contactId, priority, tags },
    (given) => {
      byId(contacts, given.contactId);
      const created = new Date().toISOString().slice(0, 10);
      return append<Ticket>(tickets, "T", { status: "open", priority: "normal", tags: [], created, ...given });
    },
  );
  const changes = { id: ticketId, status, priority, tags };
  add("update_ticket", "Change a ticket's status, priority or tags.", overwrites, changes, (given) =>
    Object.assign(byId(tickets, given.id), given),
  );
}

function addNoteTools(add: AddTool, { tickets, notes }: Records): void {
  add("list_notes", "List the notes on a ticket.", reads, { ticketId }, (given) => {
    const { id } = byId(tickets, given.ticketId);
    return notes.filter((note) => note.ticketId === id);
  });
  add("add_note", "Add a note to a ticket.", adds, { ticketId, text: z.string() }, (given) => {
    byId(tickets, given.ticketId);
    return append<TicketNote>(notes, "N", given);
  });
  add("delete_note", "Delete a note for good.", overwrites, { id: z.string().describe("Such as N-1") }, ({ id }) => {
    notes.splice(notes.indexOf(byId(notes, id)), 1);
    return { deleted: id };
  });
}

function byId<Item extends { id: string }>(items: Item[], id: string): Item {
  const item = items.find((candidate) => candidate.id === id);
  if (!item) throw new Error(`nothing has the id ${id}`);
  return item;
}

function append<Item extends { id: string }>(items: Item[], letter: string, fields: Omit<Item, "id">): Item {
  const item = { id: `${letter}-${Number(items.at(-1)?.id.slice(2) ?? 0) + 1}`, ...fields } as Item;
  items.push(item);
  return item;
}
