// Puts the records where the servers find them.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const lines = (list) => `${list.join("\n")}\n`;

export async function fillDatabase(db, data) {
  await db.query(`
    create table members (id int primary key, name text, email text, city text, status text);
    create table books (id int primary key, title text, genre text, price int);
    create table loans (id int primary key, member_id int references members, book_id int references books, lent_on date, returned_on date);
    create table wishlist (isbn text primary key, title text, price int);
    create table gifts (email text primary key, total int);
    create table shipments (code text primary key, supplier text, insured_value int, state text)`);
  const shipments = data.parcels.map(({ code }, at) => ({ code, ...data.shipments[at] }));
  const { members, books, loans } = data;
  for (const [table, rows] of Object.entries({ members, books, loans, shipments })) {
    await db.query(`insert into ${table} select * from json_populate_recordset(null::${table}, $1)`, [
      JSON.stringify(rows),
    ]);
  }
}

export async function fillWorkbook(workbook, path, { budgets, stock, shifts, visits }) {
  // Excel saves a view with every sheet, and the server crashes when it copies a sheet that has none.
  const addSheet = (name) => workbook.addWorksheet(name, { views: [{}] });
  addSheet("Budgets").addRows([["Branch", "Budget", "Spent"], ...budgets.map(Object.values)]);
  addSheet("Stock").addRows([["Book id", "Copies", "Shelf"], ...stock.map(Object.values)]);
  addSheet("Rota").addRows([["Date", "Volunteer", "Branch", "Hours"], ...shifts.map(Object.values)]);
  addSheet("Visits").addRows([
    ["Branch", "Q1", "Q2", "Q3", "Q4", "Total"],
    ...visits.map(({ city, quarters, totalIsTyped }, at) => {
      const result = quarters.reduce((sum, count) => sum + count);
      return [city, ...quarters, totalIsTyped ? result : { formula: `SUM(B${at + 2}:E${at + 2})`, result }];
    }),
  ]);
  await workbook.xlsx.writeFile(path);
}

function handbook({ rules }) {
  const facts = {
    23: `A member who mislays their card pays ${rules.lostCard} euros for another.`,
    71: `The reading room must be booked at least ${rules.roomHours} hours ahead.`,
    104: `Borrowing records are erased ${rules.keptMonths} months after the book comes back.`,
  };
  const filler =
    "Staff check each card at the desk, keep the room tidy and note anything unusual in the day's records. ";
  return lines(
    Array.from({ length: 120 }, (_, at) => `## Section ${at + 1}\n\n${filler.repeat(4)}\n\n${facts[at] ?? filler}\n`),
  );
}

/** As a spreadsheet saves it: CRLF, and quotes only where a field needs them. */
function ordersCsv({ orders }) {
  const field = (value) => (/[",]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
  const rows = [["order", "supplier", "title", "note", "copies", "unit price"], ...orders.map(Object.values)];
  return rows.map((row) => `${row.map(field).join(",")}\r\n`).join("");
}

const interlibraryXml = ({ borrowings }) =>
  lines([
    '<?xml version="1.0" encoding="UTF-8"?>\n<requests>',
    ...borrowings.flatMap(({ id, status, member, lender, fees }) => [
      `  <request id="${id}" status="${status}">`,
      `    <member id="${member}"/>`,
      `    <lender>${lender.replace("&", "&amp;")}</lender>`,
      ...fees.map((fee, at) => `    <fee for="${["postage", "handling", "insurance"][at]}">${fee}</fee>`),
      "  </request>",
    ]),
    "</requests>",
  ]);

const clubsYaml = ({ clubs }) =>
  lines([
    "# Members are listed by their id in the database\nclubs:",
    ...clubs.flatMap(({ name, city, day, members }) => [
      `  - name: ${name}\n    city: ${city}\n    day: ${day}\n    members:`,
      ...members.map((id) => `      - ${id}`),
    ]),
  ]);

const minutes = ({ date, boilerQuote, actions }) =>
  lines([
    `# Staff meeting, ${date}\n`,
    "The last minutes were agreed, and each branch gave its report.",
    ...(boilerQuote ? [`The plumber came about the boiler.\nA new one would cost ${boilerQuote} euros.`] : []),
    "\n## Actions\n",
    ...actions.map(({ owner, task, done }) => `- [${done ? "x" : " "}] ${owner}: ${task}`),
  ]);

export function fillFolder(folder, data) {
  const files = {
    "donations.csv": lines([
      "donor,email,amount,date",
      ...data.donations.map(({ donor, email, amount, date }) => `"${donor}",${email},${amount},${date}`),
    ]),
    "releases.xml": lines([
      '<?xml version="1.0"?>\n<releases>',
      ...data.releases.map(
        ({ isbn, title, genre, price }) =>
          `  <book isbn="${isbn}" genre="${genre}"><title>${title.replace("&", "&amp;")}</title><price>${price}</price></book>`,
      ),
      "</releases>",
    ]),
    "branches.yaml": lines([
      "# Read by the booking system\nbranches:",
      ...data.branches.map(
        ({ city, manager, seats, phone }) =>
          `  - city: ${city}\n    manager: ${manager}\n    seats: ${seats}\n    phone: ${phone}`,
      ),
    ]),
    "handbook.md": handbook(data),
    "parcels.txt": lines(data.parcels.map(({ code }) => code)),
    "logs/web.log": lines(data.requests.map(({ time, path, status }) => `${time} GET ${path} ${status}`)),
    ...Object.fromEntries(data.invoices.map((each) => [`invoices/${each.number}.json`, JSON.stringify(each, null, 2)])),
    "orders.csv": ordersCsv(data),
    "interlibrary.xml": interlibraryXml(data),
    "clubs.yaml": clubsYaml(data),
    ...Object.fromEntries(data.meetings.map((each) => [`minutes/${each.date}.md`, minutes(each)])),
    ...Object.fromEntries(data.notices.map(({ path, text }) => [`notices/${path}`, text])),
    ...Object.fromEntries(data.scans.map(({ path, bytes }) => [`scans/${path}`, ".".repeat(bytes)])),
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A side branch whose first commit adds prices.csv, and whose second changes some of the prices. */
function addPriceList(folder, git, { books, priceChanges }, date) {
  const commit = (subject, priceOf) => {
    const rows = books.map((book) => `${book.id},${book.title},${priceOf(book)}`);
    writeFileSync(join(folder, "prices.csv"), lines(["id,title,price", ...rows]));
    git("add", "prices.csv");
    git("commit", "--quiet", "--message", subject, "--date", date);
  };
  git("switch", "--quiet", "--create", "price-list");
  commit("Add the price list", ({ price }) => price);
  commit("Revise the prices", ({ id, price }) => price + priceChanges[id - 1]);
  git("switch", "--quiet", "main");
}

/** The 25th commit is tagged v1.0. It ends on main with a clean working tree. */
export function fillRepository(folder, data) {
  const { commits, releaseNotes, stashes } = data;
  mkdirSync(folder);
  const git = (...args) => execFileSync("git", args, { cwd: folder, encoding: "utf8" }).trim();
  git("init", "--quiet", "--initial-branch=main");
  git("config", "user.name", "Front Desk");
  git("config", "user.email", "desk@example.org");
  for (const [at, { author, file, subject, date }] of commits.entries()) {
    appendFileSync(join(folder, file), `// ${subject}\n`);
    git("add", file);
    git("commit", "--quiet", "--message", subject, "--author", `${author} <dev@example.org>`, "--date", date);
    const note = releaseNotes.find(({ commit }) => commit === at);
    if (note) git("tag", note.tag, "--message", `Approved for the desks by ${note.approver}`);
    if (at === 24) {
      git("tag", "v1.0");
      addPriceList(folder, git, data, date);
    }
  }
  for (const { message, file, line } of stashes) {
    appendFileSync(join(folder, file), `${line}\n`);
    git("stash", "push", "--message", message);
  }
  return git;
}
