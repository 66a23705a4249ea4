// The records of a small lending library. The same seed gives the same records.

const firstNames = "Ana Bruno Chloé Dmitri Elif Farid Greta Hugo Inês Jonas Keiko Liam Mara Noor Otto".split(" ");
const lastNames = "Almeida Berg Costa Dubois Eriksen Fischer Grant Haddad Ito Jansen Kovač O'Neil".split(" ");
const adjectives = "Silent Red Last Hidden Winter Broken Golden Distant Paper Hollow Narrow Salt".split(" ");
const nouns = "River Garden Letter Harbour Mirror Orchard Signal Bridge Atlas Lantern".split(" ");
const cities = "Porto Ghent Lyon Turin Graz Leeds".split(" ");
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
  };
}
