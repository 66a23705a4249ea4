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
    create table gifts (email text primary key, total int)`);
  for (const table of ["members", "books", "loans"]) {
    await db.query(`insert into ${table} select * from json_populate_recordset(null::${table}, $1)`, [
      JSON.stringify(data[table]),
    ]);
  }
}

export async function fillWorkbook(workbook, path, { budgets, stock }) {
  workbook.addWorksheet("Budgets").addRows([["Branch", "Budget", "Spent"], ...budgets.map(Object.values)]);
  workbook.addWorksheet("Stock").addRows([["Book id", "Copies", "Shelf"], ...stock.map(Object.values)]);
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
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** The 25th commit is tagged v1.0. */
export function fillRepository(folder, { commits }) {
  mkdirSync(folder);
  const git = (...args) => execFileSync("git", args, { cwd: folder, encoding: "utf8" }).trim();
  git("init", "--quiet", "--initial-branch=main");
  git("config", "user.name", "Front Desk");
  git("config", "user.email", "desk@example.org");
  for (const [at, { author, file, subject, date }] of commits.entries()) {
    appendFileSync(join(folder, file), `// ${subject}\n`);
    git("add", file);
    git("commit", "--quiet", "--message", subject, "--author", `${author} <dev@example.org>`, "--date", date);
    if (at === 24) git("tag", "v1.0");
  }
  return git;
}
