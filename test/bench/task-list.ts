type Call = [tool: string, args: Record<string, unknown>];

export interface Task {
  name: string;
  prompt: string;
  /** What the model searches for, the same in both set-ups that search. */
  queries: string[];
  /** The turns of a model that calls tools itself. The calls of one turn go out together. */
  direct: Call[][];
  /** The turns of a model with the shell, which looks at data before it relies on its shape. */
  scripts: string[];
  /** What the last script must print. */
  outcome: RegExp;
}

const range = <T>(length: number, make: (at: number) => T): T[] => Array.from({ length }, (_, at) => make(at));

const orders = range(300, (at) => ({
  id: 1000 + at,
  customer: `Customer ${(at * 7) % 53}`,
  status: ["paid", "paid", "refunded", "open", "paid"][at % 5],
  total: ((at * 37) % 400) + 0.5,
}));
const people = range(30, (at) => ({ name: `Person ${at}`, role: ["engineer", "designer", "manager"][at % 3] }));
const entities = people.map(({ name, role }) => ({ name, entityType: "person", observations: [role] }));
const logLine = (at: number): string =>
  `2030-01-31T09:${String(at % 60).padStart(2, "0")}:00Z ${at % 150 === 7 ? "ERROR payment timed out" : "INFO request served"} id=${at}\n`;
const code = (file: number): string =>
  range(
    25,
    (at) =>
      `export const value${at} = compute(${at}, ${file});${at === 3 && file % 4 === 0 ? " // TODO: cache" : ""}\n`,
  ).join("");

export const taskFiles: Record<string, string> = {
  "version.txt": "4.2.1\n",
  "app.ini": "[server]\nhost = localhost\nport = 8080\n",
  "orders.json": JSON.stringify(orders),
  "app.log": range(600, logLine).join(""),
  "team.csv": `name,role\n${people.map(({ name, role }) => `${name},${role}\n`).join("")}`,
  "policy.md": range(
    100,
    (at) => `Rule ${at}: requests of kind ${at} are reviewed by the owning team within ${at % 9} working days.\n`,
  ).join(""),
  ...Object.fromEntries(range(10, (at) => [`notes/day${at}.txt`, `Day ${at}\n`])),
  ...Object.fromEntries(range(12, (at) => [`src/part${at}.ts`, code(at)])),
};

/** The tasks run in order, on files under `root`. */
export function tasksIn(root: string): Task[] {
  const read = "mcp_filesystem_read_text_file";
  const reading = (file: string): Call[] => [[read, { path: `${root}/${file}` }]];
  const cat = (file: string): string => `${read} --path ${root}/${file}`;
  const edits = [{ oldText: "port = 8080", newText: "port = 9090" }];
  const ana = [{ name: "Ana", entityType: "person", observations: ["prefers tea"] }];
  return [
    {
      name: "Add two numbers (one call)",
      prompt: "Use the sum tool to add 1234 and 4321.",
      queries: ["sum two numbers"],
      direct: [[["mcp_everything_get-sum", { a: 1234, b: 4321 }]]],
      scripts: ["mcp_everything_get-sum --a 1234 --b 4321"],
      outcome: /5555/,
    },
    {
      name: "Read a short file (one call)",
      prompt: `Which version is in ${root}/version.txt?`,
      queries: ["read text file"],
      direct: [reading("version.txt")],
      scripts: [cat("version.txt")],
      outcome: /4\.2\.1/,
    },
    {
      name: "Remember a fact (one call)",
      prompt: "Remember that Ana prefers tea.",
      queries: ["memory create entity"],
      direct: [[["mcp_memory_create_entities", { entities: ana }]]],
      scripts: [`mcp_memory_create_entities --entities '${JSON.stringify(ana)}'`],
      outcome: /prefers tea/,
    },
    {
      name: "Read all of an 8 KB document (one call)",
      prompt: `Summarise ${root}/policy.md.`,
      queries: ["read text file"],
      direct: [reading("policy.md")],
      scripts: [cat("policy.md"), "sed -n 48,95p .out/1", "tail -n +96 .out/1"],
      outcome: /Rule 99/,
    },
    {
      name: "Change a setting",
      prompt: `Move the server in ${root}/app.ini to port 9090.`,
      queries: ["read text file", "edit file"],
      direct: [reading("app.ini"), [["mcp_filesystem_edit_file", { path: `${root}/app.ini`, edits }]]],
      scripts: [cat("app.ini"), `mcp_filesystem_edit_file --path ${root}/app.ini --edits '${JSON.stringify(edits)}'`],
      outcome: /\+port = 9090/,
    },
    {
      name: "Count 300 orders by status",
      prompt: `How many orders in ${root}/orders.json have each status?`,
      queries: ["read text file"],
      direct: [reading("orders.json")],
      scripts: [`${cat("orders.json")} > o; head -c 300 o`, "jq -r '.[].status' o | sort | uniq -c"],
      outcome: /180 paid/,
    },
    {
      name: "Find the errors in a 600-line log",
      prompt: `What errors are in ${root}/app.log?`,
      queries: ["read text file"],
      direct: [reading("app.log")],
      scripts: [`${cat("app.log")} | grep -i error`],
      outcome: /id=457/,
    },
    {
      name: "Find the TODOs in 12 files",
      prompt: `List the TODO comments under ${root}/src.`,
      queries: ["list directory", "read multiple files", "read text file"],
      direct: [
        [["mcp_filesystem_list_directory", { path: `${root}/src` }]],
        [["mcp_filesystem_read_multiple_files", { paths: range(12, (at) => `${root}/src/part${at}.ts`) }]],
      ],
      scripts: [
        `mcp_filesystem_list_directory --path ${root}/src`,
        `for f in part{0..11}.ts; do ${cat("src/$f")} | grep -n TODO | sed "s/^/$f:/"; done`,
      ],
      outcome: /part8\.ts:4:/,
    },
    {
      name: "Rename 10 files",
      prompt: `Rename the .txt files in ${root}/notes to .md.`,
      queries: ["list directory", "move file"],
      direct: [
        [["mcp_filesystem_list_directory", { path: `${root}/notes` }]],
        range(10, (at) => [
          "mcp_filesystem_move_file",
          { source: `${root}/notes/day${at}.txt`, destination: `${root}/notes/day${at}.md` },
        ]),
      ],
      scripts: [
        `mcp_filesystem_list_directory --path ${root}/notes`,
        `for f in ${root}/notes/day{0..9}; do mcp_filesystem_move_file --source $f.txt --destination $f.md; done`,
      ],
      outcome: /day9\.md/,
    },
    {
      name: "Load 30 people from CSV into memory",
      prompt: `Store everyone in ${root}/team.csv in the knowledge graph.`,
      queries: ["read text file", "memory create entity"],
      direct: [reading("team.csv"), [["mcp_memory_create_entities", { entities }]]],
      scripts: [
        `${cat("team.csv")} > t; head -n 3 t`,
        `e=$(tail -n +2 t | jq -R 'split(",") | {name: .[0], entityType: "person", observations: [.[1]]}' | jq -s .); mcp_memory_create_entities --entities "$e" | jq '.entities | length'`,
      ],
      outcome: /^30$/m,
    },
    {
      name: "Back up the knowledge graph",
      prompt: `Save the whole knowledge graph to ${root}/graph.json.`,
      queries: ["read graph", "write file"],
      direct: [
        [["mcp_memory_read_graph", {}]],
        [
          [
            "mcp_filesystem_write_file",
            { path: `${root}/graph.json`, content: JSON.stringify({ entities: [...ana, ...entities], relations: [] }) },
          ],
        ],
      ],
      scripts: [`mcp_filesystem_write_file --path ${root}/graph.json --content "$(mcp_memory_read_graph)"`],
      outcome: /Successfully wrote/,
    },
  ];
}
