/** The scripts that every engine runs, and their inputs. The data is seeded, so each run sees the same bytes. */
export interface Workload {
  name: string;
  script: string;
}

export const workloads: Workload[] = [
  { name: "trivial command", script: "echo hi" },
  {
    name: "jq pipeline, 8 KB",
    script: `jq -r '.[] | select(.state == "open") | .user.login' small.json | sort | uniq -c`,
  },
  { name: "jq per line, 50 lines", script: `while read -r row; do echo "$row" | jq -r .title; done < rows.jsonl` },
  { name: "jq filter, 5 MB", script: `jq -c '[.[] | select(.comments > 90) | {id, title}] | length' large.json` },
  {
    name: "jq group_by, 5 MB",
    script: "jq -c 'group_by(.user.login) | map({login: .[0].user.login, n: length})' large.json",
  },
  { name: "grep -c, 3 MB", script: "grep -c ERROR app.log" },
  { name: "grep -oE, 3 MB", script: "grep -oE 'user=[a-z]+[0-9]+' app.log | wc -l" },
  { name: "sed -E, 3 MB", script: "sed -E 's/user=([a-z]+)([0-9]+)/\\2:\\1/' app.log | tail -n 2" },
  {
    name: "awk aggregation, 3 MB",
    script: "awk '{ total[$3] += $7 } END { for (k in total) print k, total[k] }' app.log | sort",
  },
  { name: "cut, sort, uniq, 3 MB", script: "cut -d' ' -f5 app.log | sort | uniq -c | tail -n 3" },
  {
    name: "arithmetic loop, 20,000 steps",
    script: "s=0; for ((i = 0; i < 20000; i++)); do s=$((s + i * 2)); done; echo $s",
  },
];

/** Further utilities and shell loops. They are reported, and left out of the geometric mean. */
export const moreWorkloads: Workload[] = [
  {
    name: "while read, 3 MB",
    script: `n=0; while read -r _ _ level _; do [ "$level" = ERROR ] && n=$((n + 1)); done < app.log; echo $n`,
  },
  { name: "$(...) in a loop, 1,000 steps", script: `for i in $(seq 1000); do x=$(echo "item $i"); done; echo "$x"` },
  { name: "sort -n, 3 MB", script: "sort -k7,7n -k1,2 app.log | tail -n 1 | cut -d' ' -f7" },
  { name: "tr, 3 MB", script: "tr a-z A-Z < app.log | tail -n 1" },
  { name: "wc, 3 MB", script: "wc -w < app.log" },
  { name: "tac and nl, 3 MB", script: "tac app.log | nl | tail -n 1" },
  { name: "paste and rev, 3 MB", script: "paste app.log app.log | rev | tail -n 1" },
  { name: "base64 and sha256sum, 3 MB", script: "base64 app.log | sha256sum" },
  { name: "diff, 3 MB", script: "sed '1000d' app.log > copy.log; diff -u app.log copy.log | grep -c '^-2'" },
  {
    name: "xargs and find, 300 files",
    script: "mkdir -p d; seq 300 | xargs -I {} touch d/f{}; find d -name 'f1*' | wc -l; rm -r d",
  },
];

export function inputFiles(scale = 1): Record<string, string> {
  let state = 1;
  const below = (limit: number) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const pick = (choices: string) => {
    const words = choices.split(" ");
    return words[below(words.length)];
  };
  const user = () => `${pick("ana ben chen dara eli femi gus")}${below(30)}`;
  const words = (count: number) =>
    Array.from({ length: count }, () => pick("sync fails on export login page slow after update")).join(" ");
  const issue = (id: number) => ({
    id,
    title: words(5),
    state: pick("open closed"),
    user: { login: user() },
    labels: [pick("bug docs"), pick("p1 p2 p3")],
    comments: below(100),
    body: words(12),
  });
  const issues = (count: number) => Array.from({ length: count }, (_, id) => issue(id));
  const logLine = (second: number) => {
    const time = new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString().slice(0, 19).replace("T", " ");
    return `${time} ${pick("INFO INFO WARN ERROR")} [${pick("api db auth")}] user=${user()} /items/${below(9999)} ${below(2000)} ms\n`;
  };
  return {
    "small.json": JSON.stringify(issues(40)),
    "rows.jsonl": issues(50)
      .map((row) => `${JSON.stringify(row)}\n`)
      .join(""),
    "large.json": JSON.stringify(issues(25_000 * scale)),
    "app.log": Array.from({ length: 50_000 * scale }, (_, second) => logLine(second)).join(""),
  };
}
