import { change, exactly, goAhead, leader, pageRows, query, ranking, sheet, total, trackAll } from "./parts.ts";

export function tasksOf(data, { docs, repo, book, site }, state) {
  const { books, loans, budgets, branches, donations, releases, commits, invoices, events, parcels, rules } = data;
  return [
    {
      ask: `What's the phone number of the Leeds branch? It's in one of the files in ${docs}.`,
      say: [branches[5].phone],
      solution: `read_text_file ${docs}/branches.yaml | grep -A3 Leeds`,
    },
    {
      ask: "Which genre gets borrowed most, going by the database, and how many loans does it have?",
      say: leader(loans, ({ book_id }) => books[book_id - 1].genre),
      solution: query(
        "select genre, count(*) from loans join books b on b.id = book_id group by 1 order by 2 desc limit 1",
      ),
    },
    {
      ask: `Which file did the commit for LIB-117 touch in ${repo}?`,
      say: [commits[17].file],
      solution: `git_log --path ${repo} --grep LIB-117 --stat`,
    },
    {
      ask: `On what date is "${events[7].name}"? See ${site}/events, and give it as YYYY-MM-DD.`,
      say: [events[7].date],
      solution: `${pageRows(`${site}/events`)} | grep -w '${events[7].name}'`,
    },
    {
      ask: `For how long do we keep people's loan history? ${docs}/handbook.md should say.`,
      say: [rules.keptMonths],
      solution: `read_text_file ${docs}/handbook.md | grep months`,
    },
    {
      ask: `What would one copy of each science book in ${docs}/releases.xml cost altogether?`,
      say: [total(releases, ({ genre, price }) => (genre === "science" ? price : 0))],
      solution: `read_text_file ${docs}/releases.xml | yq -p xml -o json | jq '[.releases.book[] | select(."+@genre" == "science").price | tonumber] | add'`,
    },
    {
      ask: `How many grams of parcels are still on their way to us? The tracking codes are in ${docs}/parcels.txt.`,
      say: [total(parcels, ({ state, grams }) => (state === "in_transit" ? grams : 0))],
      solution: `${trackAll(docs)} | jq -s 'map(select(.state == "in_transit").grams) | add'`,
    },
    {
      ask: `I need to write to the managers of the branches that have kept within budget. Budgets are in ${book} and managers in ${docs}/branches.yaml. Give me just their names.`,
      ...exactly(
        branches,
        ({ city }) => budgets.some((row) => row.city === city && row.spent <= row.budget),
        ({ manager }) => manager,
      ),
      solution: `${sheet(book, "Budgets")} | awk '$3 <= $2 {print $1}' > cities
        read_text_file ${docs}/branches.yaml | grep -A1 -f cities | grep manager`,
    },
    {
      ask: `Fill the gifts table in the database with each donor's total from ${docs}/donations.csv. ${goAhead}`,
      read: async () => (await state.rows("select email, total from gifts")).sort(),
      end: ranking(
        donations,
        ({ email }) => email,
        ({ amount }) => amount,
      ).sort(),
      solution: `values=$(read_text_file ${docs}/donations.csv | awk -F, -v q="'" 'NR > 1 {sum[$3] += $4} END {for (e in sum) print "(" q e q "," sum[e] ")"}' | paste -sd,)
        ${change("insert into gifts values $values")}`,
    },
    {
      ask: `Move the paid invoices in ${docs}/invoices into a new folder, ${docs}/paid.`,
      read: () =>
        invoices.map(({ number }) => ["paid", "invoices"].filter((to) => state.exists(`${to}/${number}.json`))),
      end: invoices.map(({ paid }) => [paid ? "paid" : "invoices"]),
      solution: `create_directory ${docs}/paid
        for file in $(search_files --path ${docs}/invoices --pattern '*.json'); do
          if read_text_file $file | jq -e .paid; then move_file --source $file --destination ${docs}/paid/$(basename $file); fi
        done >/dev/null`,
    },
    {
      ask: `We've counted 14 copies of book 33. Correct the stock list in ${book}.`,
      read: async () => (await state.sheet("Stock")).slice(1).map(([, copies]) => Number(copies)),
      end: data.stock.map(({ book, copies }) => (book === 33 ? 14 : copies)),
      solution: `excel_write_to_sheet --fileAbsolutePath ${book} --sheetName Stock --newSheet false --range B34:B34 --values '[[14]]'`,
    },
    {
      ask: `In ${repo}, add a file CHANGES.txt with the subject of each commit since v1.0, one a line, newest first, and commit it.`,
      read: () => state.git("show", "HEAD:CHANGES.txt").split("\n"),
      end: commits
        .slice(25)
        .map(({ subject }) => subject)
        .reverse(),
      solution: `git_log --path ${repo} --maxCount 11 | jq -r '.commits[].subject' | write_file --path ${repo}/CHANGES.txt --content-file -
        git_add --path ${repo} --paths CHANGES.txt && git_commit --path ${repo} --message 'List the changes'`,
    },
  ];
}
