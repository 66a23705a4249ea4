import { change, goAhead, leader, query, readAll, rota, total, trackAll } from "./parts.ts";

export function tasksOf(data, { docs, repo, book, site }, state) {
  const {
    members,
    books,
    loans,
    budgets,
    commits,
    parcels,
    shipments,
    shifts,
    orders,
    clubs,
    meetings,
    notices,
    rooms,
  } = data;
  const blamed = commits.filter(({ file }) => file === "fines.js")[3];
  const crimeReaders = loans
    .filter((loan) => books[loan.book_id - 1].genre === "crime" && members[loan.member_id - 1].city === "Porto")
    .map((loan) => loan.member_id);
  const saturdayMembers = new Set(clubs.filter(({ day }) => day === "Saturday").flatMap((club) => club.members));
  const ticketCommit = state.git("log", "--format=%H", "--grep=LIB-130");
  return [
    {
      ask: `Who wrote line 4 of fines.js in ${repo}? I have a question for them.`,
      say: [blamed.author],
      solution: `git_blame --path ${repo} --filePath fines.js --startLine 4 --endLine 4`,
    },
    {
      ask: `I want to start on next year's figures. Make me a copy of the Budgets sheet in ${book}, called Draft 2026.`,
      read: async () => (await state.sheet("Draft 2026")).map((row) => row.map(String)),
      end: [["Branch", "Budget", "Spent"], ...budgets.map((row) => Object.values(row).map(String))],
      solution: `excel_copy_sheet --fileAbsolutePath ${book} --srcSheetName Budgets --dstSheetName 'Draft 2026'`,
    },
    {
      ask: `We're starting a newsletter. Give the members in the database a yes/no column called newsletter, set to no for everyone. ${goAhead}`,
      read: () => state.rows("select count(*)::int from members where not newsletter::boolean"),
      end: [[members.length]],
      solution: change("alter table members add newsletter boolean not null default false"),
    },
    {
      ask: `Someone on the phone wants to hire the ${rooms[6].name}. How many people does it seat? It's somewhere on ${site}.`,
      say: [rooms[6].seats],
      solution: `{ browser_navigate ${site}; browser_click --target 'text=Rooms for hire'; browser_click --target 'text=${rooms[6].name}'; } >/dev/null
        browser_snapshot | grep seats`,
    },
    {
      ask: `The desks are now running the commit for LIB-130. Tag it v1.1 in ${repo}.`,
      read: () => state.git("rev-parse", "v1.1^{commit}"),
      end: ticketCommit,
      solution: `git_tag --path ${repo} --mode create --tagName v1.1 --commit $(git_log --path ${repo} --grep LIB-130 | jq -r '.commits[0].hash')`,
    },
    {
      ask: `What do all our orders from Berg, Ito & Sons come to? They're in ${docs}/orders.csv.`,
      say: [
        total(orders, ({ supplier, copies, unitPrice }) => (supplier === "Berg, Ito & Sons" ? copies * unitPrice : 0)),
      ],
      solution: `read_text_file ${docs}/orders.csv | yq -p csv -o json | jq 'map(select(.supplier == "Berg, Ito & Sons") | .copies * ."unit price") | add'`,
    },
    {
      ask: `We'd like to thank the volunteer who has put in the most hours. Who is it, and how many hours? The rota is in ${book}.`,
      say: leader(
        shifts,
        ({ volunteer }) => volunteer,
        ({ hours }) => hours,
      ),
      solution: `${rota(book)} | awk -F'\\t' '{sum[$2] += $4} END {for (name in sum) print sum[name], name}' | sort -rn | head -n 1`,
    },
    {
      ask: `At one of the staff meetings we heard what a new boiler would cost. How much was it? The minutes are in ${docs}/minutes.`,
      say: [meetings.find(({ boilerQuote }) => boilerQuote).boilerQuote],
      solution: `${readAll(`${docs}/minutes`, "*.md")} | grep -A1 boiler`,
    },
    {
      ask: "How many of our Porto members have ever borrowed a crime book? It's all in the database.",
      say: [new Set(crimeReaders).size],
      solution: query(
        "select count(distinct m.id) from loans join members m on m.id = member_id join books b on b.id = book_id where city = 'Porto' and genre = 'crime'",
      ),
    },
    {
      ask: "I'm claiming for the parcels that the courier says are lost. What is their insured value in all? Our shipments are in the database.",
      say: [
        total(
          shipments.filter((_, at) => parcels[at].state === "lost"),
          (row) => row.insured_value,
        ),
      ],
      solution: `${trackAll(docs)} | jq -s 'map(select(.state == "lost").code)' > lost
        ${query("select * from shipments")} | jq --slurpfile lost lost 'map(select(.code | IN($lost[0][])).insured_value) | add'`,
    },
    {
      ask: `We're closed this Saturday. Save the email address of everyone in a Saturday club to ${docs}/saturday.txt, one a line and nobody twice. The clubs are in ${docs}/clubs.yaml and the addresses in the database.`,
      read: () => state.file("saturday.txt").trim().split(/\r?\n/).sort(),
      end: [...saturdayMembers].map((id) => members[id - 1].email).sort(),
      solution: `ids=$(read_text_file ${docs}/clubs.yaml | yq -o json | jq -r '[.clubs[] | select(.day == "Saturday").members[]] | join(",")')
        ${query("select email from members where id in ($ids)")} | jq -r '.[].email' | write_file --path ${docs}/saturday.txt --content-file -`,
    },
    {
      ask: `The address help@riverside.example is now desk@riverside.example. Change it in all the notices under ${docs}/notices.`,
      read: () => notices.map(({ path }) => state.file(`notices/${path}`).trimEnd()),
      end: notices.map(({ text }) => text.replaceAll("help@", "desk@").trimEnd()),
      solution: `search_files --path ${docs}/notices --pattern '**/*.txt' | while read -r file || [ -n "$file" ]; do
          read_text_file "$file" | sed 's/help@/desk@/g' > notice
          write_file --path "$file" --content-file notice
        done`,
    },
  ];
}
