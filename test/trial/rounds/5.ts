import { change, exactly, goAhead, leader, ranking, readAll, rota, sheet, total, trackAll } from "./parts.ts";

/** A cell's formula without the marks that leave a subtraction as it is, so that =($B2 - $C2) is B2-C2. */
const plainFormula = (cell) => cell?.formula?.toUpperCase().replace(/SUM|BUDGETS!|^=?\+|[=$()\s]/g, "");

export function tasksOf(data, { docs, repo, book, site }, state) {
  const { loans, budgets, parcels, shifts, visits, borrowings, clubs, meetings, scans, rooms, priceChanges, stashes } =
    data;
  const returned = loans.filter((loan) => !loan.returned_on)[20];
  const { owner } = meetings[0].actions[0];
  const [largestMap] = leader(
    scans.filter(({ path }) => path.startsWith("maps/")),
    ({ path }) => path.match(/scan-\d+/)[0],
    ({ bytes }) => bytes,
  );
  return [
    {
      ask: `I stashed some work on large print in ${repo} a while ago. What font size had I gone for?`,
      say: [stashes[1].line.match(/\d+/)[0]],
      solution: `ref=$(git_stash --path ${repo} --mode list | jq -r '.stashes[] | select(.description | test("large print")).ref')
        git_diff --path ${repo} --source "$ref^" --target "$ref" | jq -r .diff | grep fontSize`,
    },
    {
      ask: `On the Visits sheet of ${book}, somebody typed a number over one of the formulas for the totals. Which branch's? Name only that one.`,
      ...exactly(
        visits,
        ({ totalIsTyped }) => totalIsTyped,
        ({ city }) => city,
      ),
      solution: `${sheet(book, "Visits --showFormula")} | awk '$6 !~ /^=/ {print $1}'`,
    },
    {
      ask: `Which is the biggest file in ${docs}/scans/maps?`,
      say: [largestMap],
      solution: `list_directory_with_sizes --path ${docs}/scans/maps --sortBy size | head -n 1`,
    },
    {
      ask: `Book the ${rooms[3].name} for the group "Chess & Chat" on the evening of 12 March 2026, with tea and coffee. You can do it from ${site}/rooms.`,
      read: () => state.suggestions,
      end: [{ room: rooms[3].name, group: "Chess & Chat", date: "2026-03-12", time: "evening", tea: "on" }],
      solution: `browser_navigate ${site}/rooms
        browser_click --target 'text=${rooms[3].name}'
        browser_click --target 'text=Hire this room'
        browser_type --target '[name=group]' --text 'Chess & Chat'
        browser_type --target '[name=date]' --text 2026-03-12
        for target in '[value=evening]' '[name=tea]' button; do browser_click --target "$target"; done`,
    },
    {
      ask: `The book on loan ${returned.id} turned up in the drop box on 3 November 2025. Record that in the database. ${goAhead}`,
      read: async () => (await state.rows("select returned_on::text from loans order by id")).flat(),
      end: loans.map((loan) => (loan === returned ? "2025-11-03" : loan.returned_on)),
      solution: change(`update loans set returned_on = '2025-11-03' where id = ${returned.id}`),
    },
    {
      ask: `What have we paid the Arts & Crafts Museum in postage, over all our requests? They're in ${docs}/interlibrary.xml.`,
      say: [total(borrowings, ({ lender, fees }) => (lender === "Arts & Crafts Museum" ? fees[0] : 0))],
      solution: `read_text_file ${docs}/interlibrary.xml | yq -p xml -o json | jq '[.requests.request[] | select(.lender == "Arts & Crafts Museum") | [.fee] | flatten[] | select(."+@for" == "postage")."+content" | tonumber] | add'`,
    },
    {
      ask: `The last commit on the price-list branch of ${repo} revised our prices. How many books did it make dearer?`,
      say: [priceChanges.filter((amount) => amount > 0).length],
      solution: `git_diff --path ${repo} --source price-list~1 --target price-list | jq -r .diff | awk -F, '/^-[0-9]/ {old[-$1] = $3} /^\\+[0-9]/ && $3 > old[$1 + 0] {count++} END {print count}'`,
    },
    {
      ask: `For the annual report: how many people belong to more than one of our clubs? See ${docs}/clubs.yaml.`,
      say: [
        ranking(
          clubs.flatMap(({ members }) => members),
          (id) => id,
        ).filter(([, count]) => count > 1).length,
      ],
      solution: `read_text_file ${docs}/clubs.yaml | yq -o json | jq '.clubs[].members[]' | sort | uniq -d | wc -l`,
    },
    {
      ask: `How many of ${owner}'s actions in ${docs}/minutes haven't been ticked off? Count every unticked line, even where one repeats.`,
      say: [
        meetings.flatMap(({ actions }) => actions).filter((action) => action.owner === owner && !action.done).length,
      ],
      solution: `${readAll(`${docs}/minutes`, "*.md")} | grep -cF "[ ] ${owner}:"`,
    },
    {
      ask: `The rota has outgrown ${book}. Copy all of it into a new database table, shifts, with the columns worked_on, volunteer, branch and hours. ${goAhead}`,
      read: async () =>
        (await state.rows("select worked_on::date::text, volunteer, branch, hours::int from shifts")).sort(),
      end: shifts.map(Object.values).sort(),
      solution: `values=$(${rota(book)} | sed "s/&#39;/''/g; s/\\t/','/g; s/.*/('&')/" | paste -sd,)
        ${change("create table shifts (worked_on date, volunteer text, branch text, hours int); insert into shifts values $values")}`,
    },
    {
      ask: `On the Budgets sheet of ${book}, add a column D headed Left, with each branch's budget minus what it has spent. Use formulas, so that it stays right.`,
      read: async () =>
        (await state.sheet("Budgets")).map((row) => [...row.slice(0, 3), plainFormula(row[3]) ?? row[3]]),
      end: [
        ["Branch", "Budget", "Spent", "Left"],
        ...budgets.map((row, at) => [...Object.values(row), `B${at + 2}-C${at + 2}`]),
      ],
      solution: `jq -n '[["Left"]] + [range(2; 8) | ["=B\\(.)-C\\(.)"]]' | excel_write_to_sheet --fileAbsolutePath ${book} --sheetName Budgets --newSheet false --range D1:D7 --values-file -`,
    },
    {
      ask: `The post room wants a list of what has arrived. Ask the courier about each code in ${docs}/parcels.txt, and save the delivered ones as ${docs}/delivered.csv, with the header code,grams, heaviest first.`,
      read: () =>
        state
          .file("delivered.csv")
          .trim()
          .replace(/["\r ]/g, "")
          .split("\n"),
      end: [
        "code,grams",
        ...parcels
          .filter(({ state }) => state === "delivered")
          .sort((left, right) => right.grams - left.grams)
          .map(({ code, grams }) => `${code},${grams}`),
      ],
      solution: `${trackAll(docs)} | jq -rs '"code,grams", (map(select(.state == "delivered")) | sort_by(-.grams)[] | [.code, .grams] | @csv)' | write_file --path ${docs}/delivered.csv --content-file -`,
    },
  ];
}
