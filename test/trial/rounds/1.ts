import { change, exactly, goAhead, leader, pageRows, query, sheet, total, trackAll } from "./parts.ts";

export function tasksOf(data, { docs, repo, book, site }, state) {
  const { members, loans, branches, donations, releases, commits, budgets, parcels, rules } = data;
  const poetry = releases.filter(({ genre }) => genre === "poetry");
  return [
    {
      ask: `What email address does our database have for the member ${members[41].name}?`,
      say: [members[41].email],
      solution: query(`select email from members where name = \\$\\$${members[41].name}\\$\\$`),
    },
    {
      ask: `Who made the latest commit in ${repo}, and which ticket does it mention?`,
      say: [commits.at(-1).author, "LIB-135"],
      solution: `git_log --path ${repo} --maxCount 1`,
    },
    {
      ask: `When does the Lyon branch close? It's on ${site}/hours.`,
      say: [branches[2].closes],
      solution: `${pageRows(`${site}/hours`)} | grep Lyon`,
    },
    {
      ask: `Which branches are over budget according to ${book}? Name only those.`,
      ...exactly(
        budgets,
        ({ budget, spent }) => spent > budget,
        ({ city }) => city,
      ),
      solution: `${sheet(book, "Budgets")} | awk '$3 > $2 {print $1}'`,
    },
    {
      ask: `What do we charge for a lost library card? It should be somewhere in ${docs}/handbook.md.`,
      say: [rules.lostCard],
      solution: `read_text_file ${docs}/handbook.md | grep euros`,
    },
    {
      ask: `How much was donated in March 2025 in all? The list is ${docs}/donations.csv.`,
      say: [total(donations, ({ date, amount }) => (date.startsWith("2025-03") ? amount : 0))],
      solution: `read_text_file ${docs}/donations.csv | awk -F, '$NF ~ /^2025-03/ {sum += $(NF-1)} END {print sum}'`,
    },
    {
      ask: `Who manages the branch with the most seats? See ${docs}/branches.yaml.`,
      say: [branches.toSorted((left, right) => right.seats - left.seats)[0].manager],
      solution: `read_text_file ${docs}/branches.yaml | yq -o json | jq -r '.branches | max_by(.seats).manager'`,
    },
    {
      ask: `${docs}/parcels.txt has our courier's tracking codes. Which parcels are lost? List only those.`,
      ...exactly(
        parcels,
        ({ state }) => state === "lost",
        ({ code }) => code,
      ),
      solution: `${trackAll(docs)} | jq -r 'select(.state == "lost").code'`,
    },
    {
      ask: `Which city's members gave the most, and how much? Donations are in ${docs}/donations.csv and members are in the database.`,
      say: leader(
        donations,
        ({ email }) => members.find((member) => member.email === email).city,
        ({ amount }) => amount,
      ),
      solution: `${query("select email, city from members")} | jq -r '.[] | "\\(.email),\\(.city)"' > cities
        read_text_file ${docs}/donations.csv | awk -F, 'NR == FNR {city[$1] = $2; next} {sum[city[$3]] += $4} END {for (c in sum) print sum[c], c}' cities - | sort -rn | head -n 1`,
    },
    {
      ask: `Put every poetry title from ${docs}/releases.xml on the wishlist in the database. ${goAhead}`,
      read: () => state.rows("select isbn, title, price from wishlist order by isbn"),
      end: poetry.map(({ isbn, title, price }) => [isbn, title, price]).sort(),
      solution: `values=$(read_text_file ${docs}/releases.xml | yq -p xml -o json | jq -r --arg q "'" '[.releases.book[] | select(."+@genre" == "poetry") | "(\\($q + ."+@isbn" + $q), \\($q + .title + $q), \\(.price))"] | join(",")')
        ${change("insert into wishlist values $values")}`,
    },
    {
      ask: `Add a sheet called Unreturned to ${book} with every loan in the database that hasn't come back: a header row, then loan id and member name, by loan id.`,
      read: async () => (await state.sheet("Unreturned")).slice(1).map(([id, name]) => [Number(id), name]),
      end: loans.filter((loan) => !loan.returned_on).map(({ id, member_id }) => [id, members[member_id - 1].name]),
      solution: `${query("select l.id, name from loans l join members m on m.id = member_id where returned_on is null order by 1")} | jq '[["Loan", "Member"]] + map([.id, .name])' > rows
        excel_write_to_sheet --fileAbsolutePath ${book} --sheetName Unreturned --newSheet true --range A1:B$(jq length rows) --values-file rows`,
    },
    {
      ask: `Start a branch called spring-fines in ${repo}, from the v1.0 tag.`,
      read: () => state.git("rev-parse", "spring-fines"),
      end: state.git("rev-parse", "v1.0"),
      solution: `git_branch --path ${repo} --mode create --branchName spring-fines --startPoint v1.0`,
    },
  ];
}
