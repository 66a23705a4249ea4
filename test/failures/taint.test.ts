import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { shellOnStore } from "./store-server.js";

const shell = await shellOnStore();
after(() => shell.close());

const refused = [
  'set -euo pipefail; write --id a --body "$(get --id bad)"',
  "get --id bad | jq -R . | write --id a --body-file -",
  "write --id a --body-file <(get --id bad)",
  'write --id a --body "$(get --idd 1)"',
  'write --id a --body "$(gett --id 1)"',
  'write --id a --body "$(get --id 1 | python3 -c pass)"',
  'write --id a --body "$(timeout 0.05 get --id 1 --ms 5000)"',
  'write --id a --body "$(get --id bad 2>&1)"',
  'write --id a --body "$(get --id bad --raw)"',
  'write --id a --body "$(get --id "$(get --id bad)")"',
  'if write --id a --body "$(get --id bad)"; then :; fi',
  "get --id bad | write --id a --body-file - || echo failed",
  'x=$(get --id bad); echo "status $?"; write --id a --body "$x"',
  'x=$(get --id bad) && echo fine; write --id a --body "$x"',
  'x=$(get --id bad); [ "$x" = skip ] || write --id a --body "${x:-none}"',
  'x=$(get --id bad); y="new: ${x^^}"; z=$y; z+=!; write --id a --body "$z"',
  'x=$(get --id bad); n=$(( ${#x} + 1 )); write --id a --body "$n"',
  'x=$(get --id bad); printf -v y %s "$x"; write --id a --body "$y"',
  'x=$(get --id bad); r=x; write --id a --body "${!r}"',
  'x=$(get --id bad); declare -n r=x; write --id a --body "$r"',
  'x=$(get --id bad); (write --id a --body "$x")',
  "x=$(get --id bad); eval \"write --id a --body '$x'\"",
  'x=$(get --id bad); timeout 5 write --id a --body "$x"',
  'x=$(get --id bad); write --id a --body-file - <<< "$x"',
  "x=$(get --id bad); write --id a --body-file - <<END\nnew: $x\nEND",
  "export x=$(get --id bad); sh -c 'write --id a --body \"$x\"'",
  "x=$(get --id bad) jq -n env.x | write --id a --body-file -",
  'x=$(get --id bad | grep doc || true); write --id a --body "$x"',
  'x=$(get --id bad | cat) || x=default; write --id a --body "$x"',
  'f() { local x=$(get --id bad) || x=default; write --id a --body "$x"; }; f',
  'f() { get --id bad || return 1; }; write --id a --body "$(f)"',
  "f() { get --id bad; s=$?; return $s; }; f > out; write --id a --body-file out",
  'write --id a --body "$(get --id bad || exit 1)"',
  'f() { shift; write --id a --body "$1"; }; f 1 "$(get --id bad)"',
  'f() { write --id a --body "$1"; }; f $(get --id bad)',
  'f() { write "$@"; }; f --id a --body "<$(get --id bad)>"',
  'set -- "$(get --id bad)"; write --id a --body "$*"',
  'a=($(get --id bad)); write --id a --body "${#a[@]}"',
  'a=(1 "$(get --id bad)"); write --id a --body "${a[*]}"',
  'mapfile -t a < <(get --id bad); write --id a --body "${a[0]}"',
  'read -r x < <(get --id bad); write --id a --body "$x"',
  'for x in "<$(get --id bad)>"; do write --id a --body "$x"; done',
  'x="a $(get --id bad)b"; for w in $x; do write --id a --body "$w"; done',
  'get --id bad | wc -l | while read -r n; do write --id a --body "$n"; done',
  "get --id bad > f; cp f g; mv g h; sed -i s/a/b/ h; write --id a --body-file h",
  'get --id bad > f; write --id a --body "$(<f)"',
  "get --id 1 > f; get --id bad >> f; write --id a --body-file f",
  "get --id bad | tee f > /dev/null; write --id a --body-file - < f",
  "get --id bad | sort -o f; jq -Rs . f | write --id a --body-file -",
  'x=$(get --id bad); echo old > f; sed -i "s/old/$x/" f; write --id a --body-file f',
  'write --id a --body "$(resources store)"',
  'write --id a --body "$(resources stor doc://1)"',
  'write --id a --body "$(prompts store greeting)"',
  "get --id bad > f; tar cf t f; rm f; tar xf t; write --id a --body-file f",
  "get --id bad > f; gzip f; gunzip f.gz; write --id a --body-file f",
  "echo 'a: 1' > f.yml; x=$(get --id bad) yq -i '.a = strenv(x)' f.yml; write --id a --body-file f.yml",
  `sqlite3 db "create table t(a); insert into t values('$(get --id bad)')"; sqlite3 db 'select * from t' | write --id a --body-file -`,
  'get --id bad | while read -r l; do echo "$l"; done | write --id a --body-file -',
  "n=0; while read -r l; do n=$((n + 1)); done < <(get --id bad); write --id a --body $n",
  'for w in $(get --id bad); do s+=$w; done; write --id a --body "$s"',
  'x=$(for n in 1 2; do get --id bad && break; done); write --id a --body "$x"',
  "get --id bad > done; echo 1 | grep -vxFf done | xargs -n1 write --id a --body",
  "echo 1 > all; grep -vf <(get --id bad) all | while read -r x; do write --id a --body $x; done",
  "{ get --id 1; get --id bad; } > f; echo 1 > g; awk 'NR==FNR{s[$0];next} !($0 in s)' f g | xargs -n1 write --id a --body",
  "get --id bad > f; echo 1 > g; awk 'FILENAME==\"f\"{s[$0];next} !($0 in s)' f g | xargs -n1 write --id a --body",
  "get --id bad > f; echo 1 | jq --slurpfile s f '. + ($s | length)' | xargs -n1 write --id a --body",
  "{ get --id 1; get --id bad; } | tr '\\n' , | xargs -I{} write --id a --body {}",
  "{ get --id 1; get --id bad; } | sed -n '$=' | xargs -n1 write --id a --body",
  "{ get --id 1; get --id bad; } | awk '{printf \"%s,\", $0}' | xargs -n1 write --id a --body",
  "{ get --id 1; get --id bad; } | jq -R '[., inputs] | length' | xargs -n1 write --id a --body",
  `write --id a --body "$(awk 'BEGIN{"get --id bad" | getline x; print x}')"`,
  `write --id a --body "$(echo 'get --id bad' | sed e)"`,
  'export x=$(get --id bad); write --id a --body "$(env | grep ^x=)"',
  'f() { getopts b: o; write --id a --body "$OPTARG"; }; f -b "$(get --id bad)"',
  ...["declare -p x", "declare -p", "set", "export -p"].map(
    (list) => `export x=$(get --id bad); write --id a --body "$(${list} | grep x=)"`,
  ),
  ...["stat -c %s f", "du -b f", "ls -l f", "find f -printf %s", "tree -s", "echo a > g; tac g f"].map(
    (size) => `get --id bad > f; write --id a --body "$(${size})"`,
  ),
  ...["m[k$x]=1", "m=([k$x]=1)", "((m[k$x]++))", 'read "m[k$x]" <<< 1'].map(
    (set) =>
      `declare -A m; x=$(get --id bad); ${set}; m[b]=2; for k in "\${!m[@]}"; do [ $k = b ] || write --id a --body $k; done`,
  ),
  "declare -A m; while read -r x; do m[$x]=1; done < <(get --id bad); write --id a --body ${#m[@]}",
  ...[
    "awk '{print NR}'",
    "gawk '{n = FNR; print n}'",
    "awk '{print ++n}'",
    "awk '{x; n++; print n}'",
    "awk '{s += length; print s}'",
    "awk '{print n--}'",
    "awk '{n = n + 1; $2 = n} 1'",
    "awk '{all = all $0; print all}'",
    "awk '{if (/x/) n = 0; print ++n}'",
    "awk '{sub(/doc/, NR)} 1'",
    "awk 'function next_id() {return ++n} {print next_id()}'",
    "awk -v ORS=, 1",
    "awk 'BEGIN {ORS = \",\"} 1'",
    "awk -f <(echo '{print NR}')",
    "sed -n '2!='",
    "sed ':a;N;$!ba;s/\\n/,/g'",
    "sed -n 'H;$!d;x;s/\\n/,/gp'",
    "cat -n",
    "grep -n .",
    "sed -n =",
    "jq -R input_line_number",
  ].map((numbering) => `for id in bad 2; do get --id $id; done | ${numbering} | xargs -I{} write --id a --body {}`),
  ...["((n--))", "((--n))", "((n -= 1))", "((n = n + 1))", "n[${#n[@]}]=1"].map(
    (count) => `n=5; for x in $(get --id bad); do ${count}; done; write --id a --body "$n\${#n[@]}"`,
  ),
  "get --id bad > f; stat -c '%n %s' f | while read -r name size; do write --id a --body $size; done",
  "get --id bad > f & wait; write --id a --body-file f",
  "{ get --id 1; get --id bad; } | xargs write --id a --body",
  "get --id bad | xargs -n1 write --id a",
  "echo \"write --id a --body '$(get --id bad)'\" | bash",
];

describe("a write that derives from a failed call is refused", () => {
  for (const script of refused) {
    test(script, async () => {
      const { writes, text } = await shell.run(script);
      assert.deepEqual(writes, []);
      assert.match(text, /write: its input comes from a call that failed: /);
    });
  }

  test("with status 2, the failed call and the way to handle it", async () => {
    const { text, calls } = await shell.run('write --id a --body "$(get --id bad)"');
    assert.match(text, /failed: get \{"id":"bad"\} \(rate limit\)\nThe tool was not called\. .*\|\|.*\n\[exit 2\]$/);
    assert.deepEqual(
      calls.map(({ outcome }) => outcome),
      ["error", "not_run"],
    );
  });
});

const each = "for id in 1 bad 3; do";
const others = ["1=doc-1", "3=doc-3"];
const made: [script: string, writes: string[]][] = [
  ["get --id bad; write --id a --body b", ["a=b"]],
  ['x=$(get --id bad) y=b; write --id a --body "$y"', ["a=b"]],
  ['x=$(get --id bad); x=; write --id a --body "$x"', ["a="]],
  ['x=$(get --id bad) || x=default; write --id a --body "$x"', ["a=default"]],
  ['x=$(get --id bad) || true; write --id a --body "$x"', ["a="]],
  ['x=$(get --id bad 2>&1) || write --id a --body "$x"', ["a=get: rate limit"]],
  ['x=$(get --id bad); [[ -n $x ]] || x=default; write --id a --body "$x"', ["a=default"]],
  ['x=$(get --id bad); s=$?; if ((s)); then write --id a --body "$s$x"; fi', ["a=1"]],
  ['x=$(get --id bad); case $? in 0) ;; *) write --id a --body "no$x";; esac', ["a=no"]],
  ['write --id a --body "$(get --id bad || echo default)"', ["a=default"]],
  ['write --id a --body "$(get --id bad || get --id bad2 || get --id 3)"', ["a=doc-3"]],
  ['write --id a --body "$(get --id bad | grep doc || echo default)"', ["a=default"]],
  ['write --id a --body "$(set -o pipefail; get --id bad | cat || echo default)"', ["a=default"]],
  ['write --id a --body "$(if ! get --id bad; then echo default; fi)"', ["a=default"]],
  ['write --id a --body "$(get --id bad | cat; [ ${PIPESTATUS[0]} = 0 ] || echo default)"', ["a=default"]],
  ['write --id a --body "$(id=bad; until get --id $id; do id=2; done)"', ["a=doc-2"]],
  ['write --id a --body "$(timeout 0.05 get --id 1 --ms 5000 || echo default)"', ["a=default"]],
  ['f() { get --id bad || return 1; }; write --id a --body "$(f || echo default)"', ["a=default"]],
  ['write --id a --body "$(get --id bad > /dev/null; echo b)"', ["a=b"]],
  ['write --id a --body "$(get --id bad & wait $! || echo default)"', ["a=default"]],
  ['write --id a --body "$(for id in bad 2; do get --id $id && break; done)"', ["a=doc-2"]],
  [
    'retry() { for id in bad 2; do get --id $id && return; done; return 1; }; write --id a --body "$(retry)"',
    ["a=doc-2"],
  ],
  [
    `r=(); while read -r x; do r+=("$x"); done < <(${each} get --id $id; done); for x in "\${r[@]}"; do write --id \${x#doc-} --body $x; done`,
    others,
  ],
  ['write --id a --body "$(false)"', ["a="]],
  ['f() { local x=$1 y=$2; write --id a --body "$y"; }; f "$(get --id bad)" b', ["a=b"]],
  ["get --id bad > f; printf b > f; write --id a --body-file f", ["a=b"]],
  ["get --id bad > f; printf b > g; cp g f; write --id a --body-file f", ["a=b"]],
  ["get --id bad | write --id a --body b", ["a=b"]],
  ['export x=$(get --id bad); write --id a --body "$(jq -n 1)"', ["a=1"]],
  [`${each} write --id $id --body "$(get --id $id)"; done`, others],
  [`${each} x=$(get --id $id); write --id $id --body "$x"; done`, others],
  [`${each} get --id $id | tr -d '\\n' > f; write --id $id --body-file f; done`, others],
  [`${each} write --id $id --body "$(get --id $id)" & done; wait`, others],
  [
    `declare -A r; ${each} r[$id]=$(get --id $id); done; for id in "\${!r[@]}"; do write --id $id --body "\${r[$id]}"; done`,
    others,
  ],
  [`${each} r+=("$(get --id $id)"); done; for x in "\${r[@]}"; do write --id "\${x#doc-}" --body "$x"; done`, others],
  [`${each} get --id $id; done | sed s/doc-// | while read -r id; do write --id $id --body doc-$id; done`, others],
  [`${each} get --id $id; done 2>&1 | while read -r x; do write --id "\${x#doc-}" --body "$x"; done`, others],
  [`${each} echo "$id $(get --id $id)"; done | sort | while read -r id x; do write --id $id --body "$x"; done`, others],
  [
    `${each} printf '%s ' $id; get --id $id || false; [ $id = bad ] && echo; done > f; :; write --id a --body b`,
    ["a=b"],
  ],
  [
    `echo x > skip; ${each} get --id $id; done | grep -vf skip | cut -c5- | xargs -I{} write --id {} --body doc-{}`,
    others,
  ],
  [`${each} get --id $id; done | cut -c5- | tr '\\n' '\\0' | xargs -0 -I{} write --id {} --body doc-{}`, others],
  [`${each} get --id $id; done | awk -F- '{printf "%s\\n", $2}' | xargs -I{} write --id {} --body doc-{}`, others],
  ...[
    "NR > 0 && !seen[$0]++ {print $2}",
    "seen[$0]++ == 0 {print $2}",
    "!($2 in seen) {seen[$2]++; print $2}",
    "{$2 += 0; print $2}",
    "{print (NR > 9 ? 0 : $2)}",
    "{split($0, part); part[2] += 0; print part[2]}",
    "{sum = 0; for (i = 2; i <= NF; i++) sum += $i; print sum}",
    "{i = 2; while (i <= NF) print $(i++)}",
    '!/^END|C++/ && $1 != "NR" {print $2}',
    "{for (i = 2; i <= NF; i++) print $i}",
    "{for (i = 2; i <= NF; ++i) print $i}",
  ].map((program): [string, string[]] => [
    `${each} get --id $id; done | awk -F- '${program}' | xargs -I{} write --id {} --body doc-{}`,
    others,
  ]),
  ['get --id bad > f; write --id a --body "$(ls f; stat -c %n f; find f -printf %f)"', ["a=f\nf\nf"]],
  ...["stat -c '%n %s' *", "find . -type f -printf '%f %s\\n'"].map((sizes): [string, string[]] => [
    `${each} get --id $id > $id; done; ${sizes} | while read -r id size; do write --id $id --body $size; done`,
    ["1=6", "3=6"],
  ]),
  ['declare -A m; x=$(get --id bad); m[k]=${x:-k}; write --id a --body "${!m[*]}"', ["a=k"]],
  ['declare -A m; m[k]=$(get --id bad); write --id a --body "${!m[*]}${#m[@]}"', ["a=k1"]],
  ['x=$(get --id bad); y=1; write --id a --body "$(declare -p y)"', ['a=declare -- y="1"']],
  [`${each} get --id $id; done | cut -c5- | xargs -I{} write --id {} --body doc-{}`, others],
  [
    `${each} get --id $id; done > f; mapfile -t r < f; for x in "\${r[@]}"; do write --id \${x#doc-} --body $x; done`,
    others,
  ],
  [`all=$(${each} get --id $id; done); for x in $all; do write --id \${x#doc-} --body $x; done`, others],
  [`printf '%s\\n' 1 bad 3 | xargs -P3 -I{} sh -c 'write --id {} --body "$(get --id {})"'`, others],
];

describe("every other write is made", () => {
  for (const [script, writes] of made) {
    test(script, async () => assert.deepEqual((await shell.run(script)).writes.sort(), writes));
  }

  test("a read-only tool takes any input", async () => {
    assert.equal((await shell.run('get --id "x$(get --id bad)"')).stdout, "doc-x\n");
  });

  test("taints end with the call", async () => {
    const session = shell.session();
    await shell.run("x=$(get --id bad); get --id bad > f", session);
    const { writes } = await shell.run('write --id a --body "$x"; write --id b --body-file f', session);
    assert.deepEqual(writes, ["a=", "b="]);
  });
});
