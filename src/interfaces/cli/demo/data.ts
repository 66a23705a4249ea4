export const statuses = ["open", "pending", "closed"] as const;
export const priorities = ["low", "normal", "high", "urgent"] as const;

export interface Contact {
  id: string;
  name: string;
  email: string;
  company: string;
}

export interface Ticket {
  id: string;
  subject: string;
  status: (typeof statuses)[number];
  priority: (typeof priorities)[number];
  contactId: string;
  tags: string[];
  created: string;
}

export interface TicketNote {
  id: string;
  ticketId: string;
  text: string;
}

export interface Records {
  contacts: Contact[];
  tickets: Ticket[];
  notes: TicketNote[];
}

const givenNames = ["Ana", "Bruno", "Chen", "Dara", "Emil", "Farah", "Gus", "Hana"];
const familyNames = ["Silva", "Okafor", "Novak"];
const companies = ["Acme", "Borealis", "Cobalt", "Dunlin", "Everline"];
const problems = [
  ["Invoice shows the wrong amount", "billing"],
  ["Refund has not arrived", "billing"],
  ["Cannot sign in", "login"],
  ["Reset link has expired", "login"],
  ["Export stops halfway", "export"],
  ["Dashboard loads slowly", "speed"],
  ["Webhook fires twice", "api"],
] as const;
const remarks = ["Asked for a screenshot.", "Reproduced on our side.", "Passed to engineering."];
const ticketCount = 120;

/** The same made-up records every time. */
export function seedRecords(): Records {
  let seed = 7;
  const pick = <T>(items: readonly T[]): T => {
    seed = (seed * 48271) % 2147483647;
    return items[seed % items.length] as T;
  };
  const names = familyNames.flatMap((family) => givenNames.map((given) => `${given} ${family}`));
  const contacts = names.map((name, index): Contact => {
    const company = pick(companies);
    return { id: `C-${index + 1}`, name, email: `${name.replace(" ", ".")}@${company}.example`.toLowerCase(), company };
  });
  const tickets = Array.from({ length: ticketCount }, (_, index): Ticket => {
    const [subject, tag] = pick(problems);
    return {
      id: `T-${index + 1}`,
      subject,
      status: pick(statuses),
      priority: pick(priorities),
      contactId: pick(contacts).id,
      tags: [tag],
      created: new Date(Date.UTC(2026, 0, 1 + index)).toISOString().slice(0, 10),
    };
  });
  const notes = tickets
    .filter((_, index) => index % 3 === 0)
    .map(({ id }, index): TicketNote => ({ id: `N-${index + 1}`, ticketId: id, text: pick(remarks) }));
  return { contacts, tickets, notes };
}
