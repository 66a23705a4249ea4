// The records of a small lending library. The same seed gives the same records.

const firstNames = "Ana Bruno Chloé Dmitri Elif Farid Greta Hugo Inês Jonas Keiko Liam Mara Noor Otto".split(" ");
const lastNames = "Almeida Berg Costa Dubois Eriksen Fischer Grant Haddad Ito Jansen Kovač O'Neil".split(" ");
const adjectives = "Silent Red Last Hidden Winter Broken Golden Distant Paper Hollow Narrow Salt".split(" ");
const nouns = "River Garden Letter Harbour Mirror Orchard Signal Bridge Atlas Lantern".split(" ");
const cities = "Porto Ghent Lyon Turin Graz Leeds".split(" ");
const suppliers = ["Berg, Ito & Sons", "Berg Books", "Paper, Ink, Thread", "O'Neil Wholesale", "Northern Press, Ltd"];
const lenders = ["City Archive", "Music College", "Arts & Crafts Museum", "University Library"];
const weekdays = "Monday Tuesday Wednesday Thursday Saturday".split(" ");
const genres = "crime history poetry science travel".split(" ");

const day = (offset) => new Date(Date.UTC(2025, 0, 1 + offset)).toISOString().slice(0, 10);

export function makeData(seed) {
  let state = seed * 7919 + 1;
  const between = (low, high) => {
    state = (state * 48271) % 2147483647;
    return low + (state % (high - low + 1));
  };
  const pick = (list) => list[between(0, list.length - 1)];
  const many = (length, make) => Array.from({ length }, (_, at) => make(at));
  const pair = (left, right, at) => `${left[(at + seed) % left.length]} ${right[Math.floor(at / left.length)]}`;

  const members = many(180, (at) => ({
    id: at + 1,
    name: pair(firstNames, lastNames, at),
    email: `m${between(100, 999)}.${at + 1}@example.org`,
    city: pick(cities),
    status: "active",
  }));
  const books = many(120, (at) => ({
    id: at + 1,
    title: `The ${pair(adjectives, nouns, at)}`,
    genre: pick(genres),
    price: between(8, 60),
  }));
  const loans = many(900, (at) => {
    const lent = between(0, 300);
    const returned = between(0, 9) === 0 ? null : day(lent + between(1, 40));
    return {
      id: at + 1,
      member_id: pick(members).id,
      book_id: pick(books).id,
      lent_on: day(lent),
      returned_on: returned,
    };
  });
  const authors = many(4, (at) => members[at * 17].name);
  // Each draw moves all the later ones, so new records go at the end.
  return {
    members,
    books,
    loans,
    budgets: cities.map((city, at) => {
      const budget = between(200, 900) * 100;
      return { city, budget, spent: budget + between(200, 900) * ((at + seed) % 3 === 0 ? 1 : -1) };
    }),
    stock: books.map(({ id }) => ({
      book: id,
      copies: between(0, 9),
      shelf: `${pick([..."ABCDEF"])}${between(10, 99)}`,
    })),
    donations: many(400, () => {
      const { name, email } = pick(members);
      return {
        donor: name.split(" ").reverse().join(", "),
        email,
        amount: between(5, 250),
        date: day(between(0, 360)),
      };
    }),
    releases: many(70, (at) => ({
      isbn: `978${between(100000, 999999)}${1000 + at}`,
      title: `${pick(nouns)} & ${pick(nouns)}, volume ${at + 1}`,
      genre: pick(genres),
      price: between(8, 60),
    })),
    branches: cities.map((city) => ({
      city,
      manager: pick(members).name,
      seats: between(20, 200),
      phone: `555-${between(1000, 9999)}`,
      closes: `${between(16, 21)}:${pick(["15", "30", "45"])}`,
    })),
    invoices: many(30, (at) => ({
      number: `INV-${2000 + at}`,
      paid: between(0, 2) > 0,
      lines: many(between(1, 4), () => ({ book: pick(books).id, quantity: between(1, 9), unitPrice: between(8, 60) })),
    })),
    requests: many(3000, (at) => ({
      time: `${day(Math.floor(at / 1000))}T${String(Math.floor((at % 1000) / 42)).padStart(2, "0")}:00:00Z`,
      path: `/${pick(["search", "login", "renew", "reserve", "profile"])}`,
      status: between(0, 19) === 0 ? 500 : 200,
    })),
    rules: { lostCard: between(11, 49), roomHours: between(51, 95), keptMonths: between(13, 47) },
    commits: many(36, (at) => ({
      author: authors[Math.min(between(0, 4), 3)],
      file: pick(["fines.js", "search.js", "renew.js", "README.md"]),
      subject: `${pick(["Fix", "Tidy", "Extend"])} ${pick(nouns).toLowerCase()} handling (LIB-${100 + at})`,
      date: `${day(at * 5)}T12:00:00Z`,
    })),
    events: many(60, (at) => ({
      name: `${pick(nouns)} evening ${at + 1}`,
      city: pick(cities),
      date: day(at * 6),
      free: between(0, 30),
    })),
    parcels: many(24, (at) => ({
      code: `PX${between(100, 999)}${10 + at}`,
      state: pick(["delivered", "delivered", "in_transit", "lost"]),
      grams: between(200, 9000),
      failures: at % 4 === 1 ? between(1, 2) : 0,
    })),
    // One for each parcel, in the same order.
    shipments: many(24, () => ({ supplier: pick(suppliers), insured_value: between(40, 900) })),
    shifts: many(1100, (at) => ({
      date: day(Math.floor(at / 4)),
      volunteer: members[between(0, 11) * 14].name,
      city: pick(cities),
      hours: between(2, 8),
    })),
    visits: cities.map((city, at) => ({
      city,
      quarters: many(4, () => between(1000, 9000)),
      totalIsTyped: at === (seed + 4) % cities.length,
    })),
    orders: many(320, (at) => ({
      number: `PO-${5000 + at}`,
      supplier: pick(suppliers),
      title: `${pick(nouns.slice(0, 5))}, ${pick(nouns.slice(5))} and Stone`,
      note: pick(["", "", "gift wrap", 'marked "urgent", ring first', "hardback, large print, 2 volumes"]),
      copies: between(1, 12),
      unitPrice: between(8, 60),
    })),
    borrowings: many(150, (at) => ({
      id: `ILL-${300 + at}`,
      status: pick(["returned", "returned", "open", "overdue"]),
      member: pick(members).id,
      lender: pick(lenders),
      fees: many(between(1, 3), () => between(2, 19)),
    })),
    clubs: many(40, (at) => ({
      name: `${pair(adjectives, nouns, at)} Club`,
      city: pick(cities),
      day: pick(weekdays),
      members: [...new Set(many(between(6, 14), () => pick(members).id))],
    })),
    meetings: many(26, (at) => ({
      date: day(6 + at * 14),
      boilerQuote: at === 15 ? between(3000, 9000) : undefined,
      actions: many(between(4, 9), () => ({
        owner: pick(authors),
        task: `${pick(["Order", "Move", "Price"])} the ${pick(nouns).toLowerCase()} display`,
        done: between(0, 2) === 0,
      })),
    })),
    notices: many(18, (at) => {
      const address = pick(["help@riverside.example", "help@riverside.example", "events@riverside.example"]);
      const reminder = at % 4 === 0 ? `Lost something? Write to ${address}, or ask at the desk (${address}).\n` : "";
      return {
        path: `${cities[at % 6].toLowerCase()}/${["quiet hours", "printing", "lockers"][Math.floor(at / 6)]}.txt`,
        text: `Notice ${at + 1}\n\nPrinting costs $1 for ${between(5, 20)} pages.\nQuestions go to ${address}.\n${reminder}`,
      };
    }),
    scans: many(170, (at) => ({
      path: `${pick(["maps", "letters/1920s", "letters/1930s", "posters"])}/scan-${1000 + at}.${pick(["tif", "jpg", "pdf"])}`,
      bytes: between(1, 40) * 170 + at,
    })),
    rooms: many(10, (at) => ({
      name: `${nouns[at]} Room`,
      city: pick(cities),
      seats: between(21, 140),
      equipment: ["projector", "hearing loop", "piano", "kitchen"].filter(() => between(0, 1) === 0),
    })),
    priceChanges: books.map(() => pick([0, 0, 0, 1, 2, 5, -1, -3])),
    releaseNotes: many(3, (at) => ({ tag: `v0.${7 + at}`, commit: 5 + at * 6, approver: members[100 + at * 9].name })),
    stashes: [
      { message: "holiday grace days", file: "fines.js", line: `const graceDays = ${between(11, 29)};` },
      { message: "large print results", file: "search.js", line: `const fontSize = ${between(31, 48)};` },
      { message: "renewal cap", file: "renew.js", line: `const mostRenewals = ${between(3, 9)};` },
    ],
  };
}
