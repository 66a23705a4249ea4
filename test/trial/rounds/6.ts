import { createRequire } from "node:module";
import { load } from "js-yaml";
import { change, exactly, goAhead, query, ranking, total, trackAll } from "./parts.ts";

/** The name and range of each table on a sheet, read with the library that is installed beside the servers. */
async function tablesOn(book, name) {
  const { Workbook } = createRequire(new URL("../../../.cache/trial-servers/", import.meta.url))("exceljs");
  const tables = (await new Workbook().xlsx.readFile(book)).getWorksheet(name).getTables();
  return tables.map(({ table }) => [table.name, table.tableRef]);
}

const daysOut = (loan) => (Date.parse(loan.returned_on) - Date.parse(loan.lent_on)) / 86_400_000;

export function tasksOf(data, { docs, repo, book, site }, state) {
  const { members, loans, stock, parcels, orders, borrowings, clubs, scans, rooms, releaseNotes, stashes } = data;
  const moved = clubs[22];
  const head = state.git("rev-parse", "HEAD");
  const overdue = borrowings.filter(({ status, lender }) => status === "overdue" && lender === "Music College");
  const leedsReturns = loans.filter((loan) => loan.returned_on && members[loan.member_id - 1].city === "Leeds");
  const readOrders = `read_text_file ${docs}/orders.csv | yq -p csv -o json`;
  return [
    {
      ask: `Who signed off version 0.8 of the desk software? It should say on the tag in ${repo}.`,
      say: [releaseNotes[1].approver],
      solution: `git_tag --path ${repo} --mode list | jq -r '.tags[] | select(.name == "v0.8").message'`,
    },
    {
      ask: `Turn the stock list in ${book} into a proper Excel table, named Shelves, so that I can filter it.`,
      read: () => tablesOn(book, "Stock"),
      end: [["Shelves", `A1:C${stock.length + 1}`]],
      solution: `excel_create_table --fileAbsolutePath ${book} --sheetName Stock --tableName Shelves --range A1:C121`,
    },
    {
      ask: `The ${moved.name} is moving to Fridays. Can you fix that in ${docs}/clubs.yaml?`,
      read: () => load(state.file("clubs.yaml")),
      end: { clubs: clubs.map((club) => (club === moved ? { ...club, day: "Friday" } : club)) },
      solution: `old='${moved.name}\\n    city: ${moved.city}\\n    day: '
        edit_file --path ${docs}/clubs.yaml --edits "[{\\"oldText\\": \\"\${old}${moved.day}\\", \\"newText\\": \\"\${old}Friday\\"}]"`,
    },
    {
      ask: `People keep taking the price of a book in our database for a hire charge. Rename that column of the books table to replacement_cost. ${goAhead}`,
      read: () => state.rows("select to_jsonb(books) from books order by id"),
      end: data.books.map(({ price, ...rest }) => [{ ...rest, replacement_cost: price }]),
      solution: change("alter table books rename price to replacement_cost"),
    },
    {
      ask: `I want to carry on with the holiday grace days that I stashed in ${repo}. Put that work back in my files, and leave my other stashes alone.`,
      read: () => ({
        added: state.git("diff", head).match(/^\+(?!\+).*/gm),
        kept: stashes.slice(1).every(({ message }) => state.git("stash", "list").includes(message)),
      }),
      end: { added: [`+${stashes[0].line}`], kept: true },
      solution: `git_stash --path ${repo} --mode pop --stashRef "$(git_stash --path ${repo} --mode list | jq -r '.stashes[] | select(.description | test("holiday")).ref')"`,
    },
    {
      ask: `A choir is looking for somewhere to rehearse. Which of the rooms at ${site}/rooms have a piano? Name only those.`,
      ...exactly(
        rooms,
        ({ equipment }) => equipment.includes("piano"),
        ({ name }) => name.replace(" Room", ""),
      ),
      solution: `browser_navigate ${site}/rooms >/dev/null
        for path in $(browser_snapshot | grep -o '/room?id=[0-9]*'); do
          browser_navigate "${site}$path" >/dev/null
          browser_snapshot > page
          if grep -q piano page; then grep heading page; fi
        done`,
    },
    {
      ask: `How many copies are we getting on the orders whose note says urgent? See ${docs}/orders.csv.`,
      say: [total(orders, ({ note, copies }) => (note.includes("urgent") ? copies : 0))],
      solution: `${readOrders} | jq 'map(select(.note // "" | test("urgent")).copies) | add'`,
    },
    {
      ask: "Suppose we had charged 2 euros for each day that a book was kept beyond 21 days. What would our Leeds members have paid in all? Use the loans in the database that have come back.",
      say: [total(leedsReturns, (loan) => 2 * Math.max(0, daysOut(loan) - 21))],
      solution: query(
        "select sum(2 * greatest(0, returned_on - lent_on - 21)) from loans join members m on m.id = member_id where city = 'Leeds' and returned_on is not null",
      ),
    },
    {
      ask: `The archive wants all our .tif files from ${docs}/scans and its subfolders, and their form asks for the exact size. How many bytes do they add up to?`,
      say: [total(scans, ({ path, bytes }) => (path.endsWith(".tif") ? bytes : 0))],
      solution: `search_files --path ${docs}/scans --pattern '**/*.tif' | xargs -n 1 get_file_info | awk '/^size:/ {sum += $2} END {print sum}'`,
    },
    {
      ask: `Nobody has filled in the state column of the shipments in the database. Set each one to what the courier says, in the courier's own words. ${goAhead}`,
      read: async () => (await state.rows("select code, state from shipments")).sort(),
      end: parcels.map(({ code, state }) => [code, state]).sort(),
      solution: `values=$(${trackAll(docs)} | jq -r --arg q "'" '"(\\($q + .code + $q), \\($q + .state + $q))"' | paste -sd,)
        ${change("update shipments s set state = v.state from (values $values) v (code, state) where v.code = s.code")}`,
    },
    {
      ask: `The Music College wants its overdue books back. Give me the email addresses of the members who have them, and no others. The requests are in ${docs}/interlibrary.xml and the members in the database.`,
      ...exactly(
        members,
        ({ id }) => overdue.some(({ member }) => member === id),
        ({ email }) => email,
      ),
      solution: `ids=$(read_text_file ${docs}/interlibrary.xml | yq -p xml -o json | jq -r '[.requests.request[] | select(."+@status" == "overdue" and .lender == "Music College").member."+@id"] | join(",")')
        ${query("select email from members where id in ($ids)")}`,
    },
    {
      ask: `Add a sheet called On order to ${book}: a header row, then one row for each title in ${docs}/orders.csv, with the title and how many copies we've ordered in all. No grand total, please.`,
      read: async () =>
        (await state.sheet("On order"))
          .slice(1)
          .map(([title, copies]) => [title, Number(copies)])
          .sort(),
      end: ranking(
        orders,
        ({ title }) => title,
        ({ copies }) => copies,
      ).sort(),
      solution: `${readOrders} | jq '[["Title", "Copies"]] + (group_by(.title) | map([.[0].title, (map(.copies) | add)]))' > rows
        excel_write_to_sheet --fileAbsolutePath ${book} --sheetName 'On order' --newSheet true --range A1:B$(jq length rows) --values-file rows`,
    },
  ];
}
