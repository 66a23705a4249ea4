import { change, goAhead, leader, pageRows, query, sheet, total } from "./parts.ts";

export function tasksOf(data, { docs, repo, book, site }, state) {
  const { members, books, loans, stock, commits, invoices, requests, events, parcels, rules } = data;
  const late = new Set(
    loans.filter((loan) => !loan.returned_on && loan.lent_on < "2025-04-01").map((loan) => loan.member_id),
  );
  return [
    {
      ask: "How many books are out on loan right now, according to the database?",
      say: [loans.filter((loan) => !loan.returned_on).length],
      solution: query("select count(*) from loans where returned_on is null"),
    },
    {
      ask: `Which shelf is book 77 on? The stock list is in ${book}.`,
      say: [stock[76].shelf],
      solution: `${sheet(book, "Stock")} | grep -w ^77`,
    },
    {
      ask: `How heavy is parcel ${parcels[5].code}, in grams?`,
      say: [parcels[5].grams],
      solution: `for try in 1 2 3; do courier_track_parcel ${parcels[5].code} && break; done`,
    },
    {
      ask: `Who has made the most commits in ${repo}, and how many?`,
      say: leader(commits, ({ author }) => author),
      solution: `git_log --path ${repo} --maxCount 100 | jq -r '.commits[].author' | sort | uniq -c | sort -rn | head -n 1`,
    },
    {
      ask: `How far ahead do people have to reserve the reading room? Check ${docs}/handbook.md.`,
      say: [rules.roomHours],
      solution: `read_text_file ${docs}/handbook.md | grep 'reading room'`,
    },
    {
      ask: `How much do we still owe on the unpaid invoices in ${docs}/invoices?`,
      say: [total(invoices, ({ paid, lines }) => (paid ? 0 : total(lines, (line) => line.quantity * line.unitPrice)))],
      solution: `search_files --path ${docs}/invoices --pattern '*.json' | xargs -n 1 read_text_file | jq -s '[.[] | select(.paid | not).lines[] | .quantity * .unitPrice] | add'`,
    },
    {
      ask: `Which page gave the most server errors in ${docs}/logs/web.log, and how many?`,
      say: leader(
        requests.filter(({ status }) => status === 500),
        ({ path }) => path.slice(1),
      ),
      solution: `read_text_file ${docs}/logs/web.log | awk '$4 == 500 {print $3}' | sort | uniq -c | sort -rn | head -n 1`,
    },
    {
      ask: `Across all the events listed at ${site}/events, how many free seats are left in Ghent?`,
      say: [total(events, ({ city, free }) => (city === "Ghent" ? free : 0))],
      solution: `for page in 1 2 3; do ${pageRows(`${site}/events?page=$page`)}; done | awk -F'\\t' '$2 == "Ghent" {sum += $4} END {print sum}'`,
    },
    {
      ask: `What is our whole stock worth? Copies are in ${book} and prices are in the database.`,
      say: [total(stock, ({ book, copies }) => copies * books[book - 1].price)],
      solution: `${query("select id, price from books")} | jq -r '.[] | "\\(.id) \\(.price)"' > prices
        ${sheet(book, "Stock")} | awk 'NR == FNR {price[$1] = $2; next} {sum += $2 * price[$1]} END {print sum}' prices -`,
    },
    {
      ask: `In the database, set the status to suspended for every member who still has a book that was lent before April 2025. ${goAhead}`,
      read: async () => (await state.rows("select id from members where status = 'suspended' order by id")).flat(),
      end: members.map(({ id }) => id).filter((id) => late.has(id)),
      solution: change(
        "update members set status = 'suspended' where id in (select member_id from loans where returned_on is null and lent_on < '2025-04-01')",
      ),
    },
    {
      ask: `The Graz branch now has 240 seats. Please update ${docs}/branches.yaml.`,
      read: () => state.file("branches.yaml").trim(),
      end: state
        .file("branches.yaml")
        .replace(/(Graz\n.*\n +seats: )\d+/, "$1240")
        .trim(),
      solution: `read_text_file ${docs}/branches.yaml | sed '/Graz/,/seats/s/seats: .*/seats: 240/' | write_file --path ${docs}/branches.yaml --content-file -`,
    },
    {
      ask: `Suggest the book "Tides of Glass" for the Turin branch, using the form at ${site}/suggest.`,
      read: () => state.suggestions,
      end: [{ title: "Tides of Glass", city: "Turin" }],
      solution: `browser_navigate ${site}/suggest
        browser_select_option --target select --values Turin
        browser_type --target input --text 'Tides of Glass'
        browser_click --target button`,
    },
  ];
}
