// What the rounds share: sums over the records, and pieces of their solutions.

export const total = (rows, amountOf) => rows.reduce((sum, row) => sum + amountOf(row), 0);

/** The total of each key, largest first. */
export function ranking(rows, keyOf, amountOf = () => 1) {
  const totals = new Map();
  for (const row of rows) totals.set(keyOf(row), (totals.get(keyOf(row)) ?? 0) + amountOf(row));
  return [...totals].sort((left, right) => right[1] - left[1]);
}

/** The one key with the largest total, and that total. */
export function leader(...args) {
  const [first, second] = ranking(...args);
  if (first[1] === second?.[1]) throw new Error(`${first[0]} ties with ${second[0]}, so the task has two answers`);
  return first;
}

/** For a reply that must name the rows that pass the test, and no others. */
export const exactly = (rows, test, nameOf) => ({
  say: rows.filter(test).map(nameOf),
  omit: rows.filter((row) => !test(row)).map(nameOf),
});

export const goAhead = "You have my go-ahead to commit.";

export const query = (sql) => `execute_query --sql "${sql}" | jq -c .rows`;
export const change = (sql) =>
  `execute_commit "$(execute_dml_ddl_dcl_tcl --sql "${sql}" | grep -o -m1 'tx_\\w*')" | head -n 3`;
/** Prints a sheet's rows, with tabs between the cells. */
export const sheet = (book, name) =>
  `excel_read_sheet --fileAbsolutePath ${book} --sheetName ${name} | grep '<td>' | sed 's,^.*</th><td>,,; s,</td><td>,\\t,g; s,</td>.*,,' | tail -n +2`;
/** Prints the rows of a page's table, with tabs between the cells. */
export const pageRows = (url) =>
  `{ browser_navigate "${url}" >/dev/null; browser_evaluate --function '() => [...document.querySelectorAll("tr")].map(row => row.innerText)' | sed -n '/^\\[/,/^\\]/p' | jq -r '.[1:][]'; }`;
export const trackAll = (docs) =>
  `read_text_file ${docs}/parcels.txt | while read -r code; do for try in 1 2 3; do courier_track_parcel $code 2>/dev/null && break; done; done`;
/** Prints the rota, which is longer than the server gives in one reply. */
export const rota = (book) => `{ ${sheet(book, "Rota --range A1:D600")}; ${sheet(book, "Rota --range A600:D1101")}; }`;
export const readAll = (folder, pattern) =>
  `search_files --path ${folder} --pattern '${pattern}' | xargs -n 1 read_text_file`;
