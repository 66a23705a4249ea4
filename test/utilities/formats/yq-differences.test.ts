import { testCases } from "../../support/cases.js";
import { onSamples } from "./samples.js";

testCases(
  "yq reads what tools print and people save, or names the cause",
  onSamples(
    [
      {
        script:
          "printf 'a: 007\\nb: 1.10\\nc: NO\\nd: 12345678901234567890\\ne: 0x1F\\nf: 1e3\\n' > t.yml; yq -oj -I0 t.yml; yq '.g = 1' t.yml; yq -oj t.yml | yq -p json; yq -o csv '[.]' t.yml | yq -p csv -oj -I0",
        stdout:
          '{"a":"007","b":1.10,"c":"NO","d":12345678901234567890,"e":31,"f":1E+3}\na: 007\nb: 1.10\nc: NO\nd: 12345678901234567890\ne: 0x1F\nf: 1e3\ng: 1\na: "007"\nb: 1.10\nc: "NO"\nd: 12345678901234567890\ne: 31\nf: 1E+3\n[{"a":"007","b":1.10,"c":"NO","d":12345678901234567890,"e":31,"f":1E+3}]\n',
      },
      {
        script:
          "printf '### Ran\\n```js\\nx()\\n```\\n| a | b |\\n|---|:-:|\\n| 1 | x \\\\| y |\\n\\n```yaml\\n- link \"Home\" [ref=e2]:\\n  - /url: /\\n```\\n' | yq -p markdown -oj -I0",
        stdout: '"x()"\n[{"a":1,"b":"x | y"}]\n[{"link \\"Home\\" [ref=e2]":[{"/url":"/"}]}]\n',
      },
      {
        script:
          "echo \"[{'a': None, 'b': (1,), 'c': Decimal('1.10'), 'd': datetime.datetime(2024, 1, 2, 3, 4), 'e': \\\"it's\\\", 1: {2, 3}, 'r': Row(x=True)}]\" | yq -p python -oj -I0",
        stdout: '[{"a":null,"b":[1],"c":1.10,"d":"2024-01-02T03:04:00","e":"it\'s","1":[2,3],"r":{"x":true}}]\n',
      },
      {
        script: 'printf \'Found 2:\\n[{"a":1},\\n{"a":2}]\\nSee [1] for more.\\n\' | yq -p json -oj -I0',
        stdout: '[{"a":1},{"a":2}]\n',
        stderr: /left out the text around the JSON/,
      },
      { script: "yq '.name' < people.csv", status: 1, stderr: /not YAML\nIt looks like .*: use -p csv/ },
      {
        script: "echo '<!DOCTYPE a [<!ENTITY x \"y\">]><a>&x;</a>' | yq -p xml",
        status: 1,
        stderr: /line 1: undefined entity/,
      },
      {
        script:
          "printf '[%.0s' {1..119} > d; printf ']%.0s' {1..119} >> d; yq -p json length d; { printf '{\"a\":%.0s' {1..119}; echo 1; printf '}%.0s' {1..119}; } | yq -p json | wc -l",
        stdout: "1\n119\n",
      },
      {
        script:
          'printf \'a = 1.10 # 2.0\\nb = [1e3, +1_0.5, inf]\\nd = 2024-01-02\\nt = 1979-05-27 07:32:00Z\\ns = "1.5"\\nbig = 9223372036854775807\\nm = """\\nx = 1.5\\n"""\\n[1.2]\\nx = {y = 0.50}\\n[v.1.2]\\nz=-3\\n\' | yq -p toml -oj -I0',
        stdout:
          '{"1":{"2":{"x":{"y":0.50}}},"a":1.10,"b":[1E+3,10.5,"inf"],"d":"2024-01-02","t":"1979-05-27 07:32:00Z","s":"1.5","big":9223372036854775807,"m":"x = 1.5\\n","v":{"1":{"2":{"z":-3}}}}\n',
      },
      {
        script: `echo 'a = "\\uF8FE1.5"' | yq -p toml -oj -I0`,
        stdout: '{"a":"\uf8fe1.5"}\n',
      },
      {
        script:
          "printf 'pool=5\\nname=x\\n' > a.properties; yq -i '.pool *= 2 | .pool += 1 | .name += 1' a.properties; cat a.properties",
        stdout: "pool=11\nname=x1\n",
      },
      {
        script: `echo '<a><n>5</n><p>2.50</p></a>' | yq -p xml -oj -I0 '.a | [.n * .p, .n - 1, .n / 2, "0" + .n, "0" * 3]'`,
        stdout: '[12.5,4,2.5,"05","000"]\n',
      },
      {
        script: "echo '<a><n>5</n><p>2</p></a>' | yq -p xml '.a.n + .a.p'",
        status: 1,
        stderr: /whether to add or join "5" and "2". Use tonumber, or join\(""\)/,
      },
      {
        script:
          "printf 'a: &x {k: 1}\\nb: *x\\nc:\\n  <<: *x\\nd: *x\\n' > t.yml; yq -i '.a.k = 2 | .b.k = 1 | .c.k = 1' t.yml; yq -oj -I0 'map(.k)' t.yml; tail -1 t.yml",
        stdout: "[2,1,1,2]\nd: *x\n",
      },
      { script: "echo 'a = ' | yq -p toml", status: 1, stderr: /line 1: invalid value/ },
      { script: "printf 'R: !Ref B\\n' | yq '.. | select(tag == \"!Ref\"), tag'", stdout: "!!map\nB\n!Ref\n" },
      {
        script: "printf 'a, b,\\n1, x y,\\n 2 , z,\\n' | yq -p csv -oj -I0",
        stdout: '[{"a":1,"b":"x y"},{"a":2,"b":"z"}]\n',
      },
      {
        script: "printf 'a;b\\n1,5;x\\n' | yq -p csv -oj -I0",
        stdout: '[{"a":"1,5","b":"x"}]\n',
        stderr: /cells such as "1,5" stay text/,
      },
      { script: "printf 'a,a,\\n1,2,3\\n' | yq -p csv -oj -I0", stdout: '[{"a":1,"a_2":2,"column3":3}]\n' },
      { script: "printf '1,2\\n3,4\\n' | yq -p csv --header-row 0 -oj -I0", stdout: "[[1,2],[3,4]]\n" },
      {
        script: "printf 'a,b\\n1,2\\n3,4,5\\n' | yq -p csv",
        status: 1,
        stderr: /line 3 has 3 fields where the header has 2/,
      },
      { script: "printf 'a\\tb\\n1\\t2\\n' | iconv -t UTF-16 | yq -p csv -oj -I0", stdout: '[{"a":1,"b":2}]\n' },
      { script: "printf 'a: \\xe9\\n' | yq", status: 1, stderr: /the text is not UTF-8/ },
      { script: "printf '```yaml\\na: 1\\n```\\n' | yq .a", stdout: "1\n" },
      { script: 'echo \'[{"a":1},{"b":[2],"a":null}]\' | yq -o csv', stdout: "a,b\n1,\n,[2]\n" },
      {
        script: "printf '| a | b |\\n|---|---|\\n| 1 | x | y |\\n' | yq -p markdown",
        status: 1,
        stderr: /line 3 has 3 cells where the header has 2/,
      },
      {
        script: 'echo \'[{"a":1},{"a":\' | yq -p json',
        status: 1,
        stderr: /the JSON that starts on line 1 never ends/,
      },
      {
        script: 'printf \'{"a":1}\\n{"a":,}\\n\' | yq -p json',
        status: 1,
        stderr: /the JSON that starts on line 2 is not valid/,
      },
      {
        script: "echo \"{'a': 1} and more\" | yq -p python",
        status: 1,
        stderr: /line 1: not a Python literal at "and more\\n"/,
      },
      { script: "echo '<a><b></a>' | yq -p xml", status: 1, stderr: /line 1: unexpected close tag/ },
      { script: "printf 'a: 1\\na: 2\\n' | yq", status: 1, stderr: /line 2: the key "a" is repeated/ },
      { script: "printf 'a: &a [*a]\\n' | yq", status: 1, stderr: /line 1: the alias \*a is inside its own anchor/ },
      { script: "seq 60000 | sed 's/.*/- {id: &}/' | yq 'map(.id) | add'", stdout: "1800030000\n" },
      { script: "printf '{\"a\":1}' | yq '.b = load(\"nope.yaml\")'", status: 1, stderr: /No such file or directory/ },
      {
        script:
          "{ echo 'a0: &a0 [x,x,x,x,x,x,x,x,x]'; for i in {1..12}; do p=a$((i-1)); echo \"a$i: &a$i [*$p,*$p,*$p,*$p,*$p,*$p,*$p,*$p,*$p]\"; done; } | yq .a0",
        status: 1,
        stderr: /line 7: aliases repeat too much data: over 8 MB, and ten times the siz/,
      },
    ],
    "the real yq lacks the format, or loses or misreads the data",
  ),
);

testCases(
  "yq does what the writer meant, or refuses",
  onSamples(
    [
      {
        script: 'yq \'.users | map(.age // 0) | add, (if length > 1 then "many" else "one" end)\' app.yaml',
        stdout: "61\nmany\n",
      },
      { script: "yq '.users[] | .name, .age' app.yaml", stdout: "ann\n34\nbob\n27\nanton\nnull\n" },
      {
        script:
          "yq 'reduce .users[] as $u (0; . + 1)' app.yaml; yq '.users | map({name, n: (.roles|length)}) | .[0]' app.yaml",
        stdout: "3\nname: ann\nn: 2\n",
      },
      { script: 'yq --arg a b --argjson n 2 -n \'{"a": $a, "n": $n}\'', stdout: "a: b\nn: 2\n" },
      { script: "yq '.x = (.users[] | select(.age > 99)) | keys | length' app.yaml", stdout: "8\n" },
      { script: "yq '.users[] | select(.name > 3)' app.yaml", status: 1, stderr: /cannot compare "ann" with 3/ },
      { script: "yq '.users[] | select(type == \"object\") | .name' app.yaml", stdout: "ann\nbob\nanton\n" },
      { script: "yq -n '2 * 3 + 4, 10 - 2 - 3, ({\"n\": 1} | .n+1)'", stdout: "10\n5\n2\n" },
      {
        script: "yq '.test.retry = 9' ci.yaml",
        stdout:
          "defaults: &defaults\n  image: node:20\n  retry: 1\nbuild:\n  !!merge <<: *defaults\n  retry: 2\n  script:\n    - npm ci\ntest:\n  image: node:20\n  retry: 9\n",
      },
      { script: "yq '.build' ci.yaml", stdout: "image: node:20\nretry: 2\nscript:\n  - npm ci\n" },
      { script: "yq '.[] | select(.age > 40)' people.csv", stdout: "name: Cy\ncity: Rome\nage: 41\nactive: true\n" },
      { script: "yq -o toml . app.yaml", status: 1, stderr: /TOML has no null/ },
      {
        script: "yq '.project.version = \"2\"' pom.xml | head -4",
        stdout:
          '<?xml version="1.0" encoding="UTF-8"?>\n<project id="p1">\n    <!-- bump on release -->\n    <version>2</version>\n',
      },
      {
        script:
          'yq \'select(.kind == "Deployment") | .spec.template.spec.containers[] |= select(.name == "app").image = "x" | .spec.template.spec.containers[].image\' k8s.yaml',
        stdout: "x\nenvoy:1.30\n",
      },
      { script: "yq '.users[0] | .name |= \"Éa\" | .name | upcase' app.yaml", stdout: "ÉA\n" },
      { script: 'yq -n \'.ports = ["22:22", "80:80"]\'', stdout: 'ports:\n  - "22:22"\n  - 80:80\n' },
      { script: "echo 'n: 007' | yq '.n + 1'", status: 1, stderr: /cannot tell whether to add or join/ },
      {
        script: "echo 'at: 2024-01-02T03:04:05Z' | yq '.at += \"1h\"'",
        status: 1,
        stderr: /a duration cannot be added to a date/,
      },
      { script: "yq '.server | sort_by(key)' app.yaml", status: 1, stderr: /not supported inside sort_by/ },
      { script: "printf '? [a, b]\\n: 1\\n' | yq", stdout: "[a, b]: 1\n" },
      { script: "yq '.a | frob' app.yaml", status: 1, stderr: /frob is not defined, or not with these arguments/ },
      { script: "yq \".a == 'x'\" app.yaml", status: 1, stderr: /bad expression: expected a value at "'x'"/ },
      {
        script: "yq 'now | format_datetime(\"2006\")' app.yaml",
        status: 1,
        stderr: /format_datetime is not supported/,
      },
    ],
    "the real yq fails, or gives what was not meant",
  ),
);
