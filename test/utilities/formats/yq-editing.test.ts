import { testCases } from "../../support/cases.js";
import { onSamples } from "./samples.js";

testCases(
  "yq -i keeps untouched lines",
  onSamples(
    [
      {
        script: "echo 'a: 1' > x.yml; echo 'b: 1' > y.yml; yq -i '.n = 2' x.yml y.yml; cat x.yml y.yml",
        stdout: "a: 1\nn: 2\nb: 1\nn: 2\n",
      },
      {
        script: "printf '# top\\n- 1\\n---\\n- 2\\n' > f.yml; yq -i '[.[] + 1]' f.yml; cat f.yml",
        stdout: "# top\n- 2\n---\n- 3\n",
      },
      {
        script: "printf '# top\\na = 1\\n' > f.toml; yq -i '{\"a\": .a, \"b\": 2}' f.toml; cat f.toml",
        stdout: "# top\na = 1\nb = 2\n",
      },
      {
        script:
          'cp k8s.yaml old; yq -i \'(select(di == 0) | .spec.template.spec.containers) += [{"name": "log", "args": ["a"]}] | .metadata.labels.tier = "x"\' k8s.yaml; diff old k8s.yaml',
        stdout:
          "7a8\n>     tier: x\n20a22,24\n>       - name: log\n>         args:\n>           - a\n26a31,32\n>   labels:\n>     tier: x\n35a42,43\n>   labels:\n>     tier: x\n",
        status: 1,
      },
      {
        script:
          "cp k8s.yaml old; yq -i 'del(.spec.template.spec.containers[0]) | del(select(.kind == \"Service\"))' k8s.yaml; diff old k8s.yaml",
        stdout:
          '14,18d13\n<       - name: app\n<         image: nginx:1.25\n<         env:\n<         - name: MODE\n<           value: "prod"\n21,30d15\n< ---\n< # The way in\n< apiVersion: v1\n< kind: Service\n< metadata:\n<   name: web-svc\n< spec:\n<   ports:\n<   - port: 80\n<     targetPort: 8080\n',
        status: 1,
      },
      {
        script: "cp k8s.yaml old; yq -i 'select(.kind != \"Service\")' k8s.yaml; diff old k8s.yaml",
        stdout:
          "22,31d21\n< # The way in\n< apiVersion: v1\n< kind: Service\n< metadata:\n<   name: web-svc\n< spec:\n<   ports:\n<   - port: 80\n<     targetPort: 8080\n< ---\n",
        status: 1,
      },
      {
        script: "cp ci.yaml old; yq -i '.build.image = \"x\" | .defaults.retry = 5' ci.yaml; diff old ci.yaml",
        stdout: "3c3\n<   retry: 1\n---\n>   retry: 5\n5a6\n>   image: x\n",
        status: 1,
      },
      {
        script:
          "printf 'a:\\n    long: one\\n        two\\n\\n    b:   [1,   2]\\n    c: >\\n        x\\n        y\\n\\nz: 1\\n' > f.yml; cp f.yml old; yq -i '.a.d.e = 1' f.yml; diff old f.yml; yq -i '.a.long = \"s\"' f.yml; cat f.yml",
        stdout:
          "8a9,10\n>     d:\n>       e: 1\na:\n    long: s\n\n    b:   [1,   2]\n    c: >\n        x\n        y\n    d:\n      e: 1\n\nz: 1\n",
      },
      { script: "echo '# only' > f.yml; yq -i '.b = 3' f.yml; cat f.yml", stdout: "# only\nb: 3\n" },
      {
        script:
          'cp Cargo.toml old; yq -i \'.package.version = "0.2.0" | .dependencies.rand = "0.8" | del(.dependencies.log)\' Cargo.toml; diff old Cargo.toml',
        stdout:
          '4c4\n< version = "0.1.0"  # bump me\n---\n> version = "0.2.0"  # bump me\n8c8\n< log = "0.4"\n---\n> rand = "0.8"\n',
        status: 1,
      },
      {
        script: "cp Cargo.toml old; yq -i '.dependencies.serde.version = \"2\"' Cargo.toml; diff old Cargo.toml",
        stdout:
          '7c7\n< serde = { version = "1.0", features = ["derive"] }\n---\n> serde = { version = "2", features = ["derive"] }\n',
        status: 1,
      },
      {
        script: 'cp pom.xml old; yq -i \'.project.version = "1.11" | .project.extra = "x"\' pom.xml; diff old pom.xml',
        stdout:
          "4c4\n<     <version>1.10</version>\n---\n>     <version>1.11</version>\n10a11\n>     <extra>x</extra>\n",
        status: 1,
      },
      {
        script: "cp pom.xml old; yq -i '.project.deps.dep[0].name = \"j\"' pom.xml; diff old pom.xml",
        stdout:
          '6c6\n<         <dep scope="test"><name>junit</name></dep>\n---\n>         <dep scope="test"><name>j</name></dep>\n',
        status: 1,
      },
      {
        script: "yq -i '.items[0].qty = 3' data.json; head -8 data.json",
        stdout:
          '{\n  "id": 9007199254740993,\n  "items": [\n    {\n      "sku": "b",\n      "qty": 3,\n      "price": 1.5\n    },\n',
      },
      {
        script:
          'printf \'{\\n    // why\\n    "a": 1,\\n    "b": [1, 2],\\n    "c": 1\\n}\\n\' > t.json; yq -i \'.a = 2 | .d = 1\' t.json; cat t.json',
        stdout: '{\n    // why\n    "a": 2,\n    "b": [1, 2],\n    "c": 1,\n    "d": 1\n}\n',
      },
      {
        script: "printf 'Title\\na;b\\n1;x\\n2;y\\n' > t.csv; yq -i '.[1].b = \"z\"' t.csv; cat t.csv",
        stdout: "Title\na;b\n1;x\n2;z\n",
        stderr: /skipped line 1, a title above the header/,
      },
      {
        script:
          'cp Cargo.toml old; yq -i \'.bin += [{"name":"three"}] | del(.bin[0]) | .x.y = 1 | .top = true\' Cargo.toml; diff old Cargo.toml',
        stdout:
          '0a1\n> top = true\n11c12\n< name = "one"\n---\n> name = "two"\n14c15,18\n< name = "two"\n---\n> name = "three"\n> \n> [x]\n> y = 1\n',
        status: 1,
      },
      {
        script:
          'cp pom.xml old; yq -i \'del(.project.deps.dep[0]) | .project.note.+@lang = "de" | .project.empty = "x" | .project.+@n = 1\' pom.xml; diff old pom.xml',
        stdout:
          '2c2\n< <project id="p1">\n---\n> <project id="p1" n="1">\n6d5\n<         <dep scope="test"><name>junit</name></dep>\n9,10c8,9\n<     <note lang="en">hello</note>\n<     <empty/>\n---\n>     <note lang="de">hello</note>\n>     <empty>x</empty>\n',
        status: 1,
      },
      {
        script: "yq -i '.package.version = \"1\"' Cargo.toml; head -4 Cargo.toml",
        stdout: '# The crate\n[package]\nname = "demo"\nversion = "1"  # bump me\n',
      },
      {
        script: "yq -i '.users[] | select(.name == \"zed\")' app.yaml; wc -l < app.yaml",
        stdout: "24\n",
        stderr: /the expression has no result, which would empty the file/,
      },
      {
        script:
          'printf \'repos:\\n-   repo: a\\n    rev: v1\\n\' > f.yml; yq -i \'.repos[0].repo = "b" | .repos += [{"repo": "c", "rev": "v2"}]\' f.yml; cat f.yml',
        stdout: "repos:\n-   repo: b\n    rev: v1\n- repo: c\n  rev: v2\n",
      },
      {
        script: "printf '\\xef\\xbb\\xbfa: 1\\r\\nb: 2\\r\\n' > f.yml; yq -i '.b = 3' f.yml; cat -A f.yml",
        stdout: "M-oM-;M-?a: 1^M$\nb: 3^M$\n",
      },
    ],
    "the real yq prints the whole file anew",
  ),
);

const edits = [
  [
    "a.yml",
    "a: [ # open\n  1, # one\n  # end\n] # closed\n",
    ".a += [2]",
    "# open\na: # closed\n  - 1 # one\n  # end\n  - 2\n",
  ],
  [
    "a.xml",
    '<?xml version="1.0" encoding="ISO-8859-1"?>\n<a>x</a>\n',
    '.a = "é"',
    '<?xml version="1.0" encoding="ISO-8859-1"?>\n<a>&#233;</a>\n',
  ],
  [
    "a.xml",
    "<a>\n  <p>A <b>x</b> c</p>\n  <v><!-- k -->1</v>\n  <m>\n    <!-- none -->\n  </m>\n</a>\n",
    '.a.v = 2 | .a.m.n = 1 | .a.p.+content[0] = "B"',
    "<a>\n  <p>B <b>x</b> c</p>\n  <v><!-- k -->2</v>\n  <m>\n    <!-- none -->\n    <n>1</n>\n  </m>\n</a>\n",
  ],
  [
    "a.xml",
    "<a>\n  <!-- one -->\n  <d>1</d>\n  <d>2</d> <!-- two -->\n</a>\n",
    ".a.d |= [0] + reverse",
    "<a>\n  <d>0</d>\n  <d>2</d> <!-- two -->\n  <!-- one -->\n  <d>1</d>\n</a>\n",
  ],
  ["a.xml", "<a>\n  <m></m>\n</a>\n", ".a.m.n = 1", "<a>\n  <m>\n    <n>1</n>\n  </m>\n</a>\n"],
  [
    "a.toml",
    'd = [\n  "c",  # sea\n  # ay\n  "a",\n  "b"  # bee\n]\n',
    '.d |= sort - ["c"] + ["e"]',
    'd = [\n  # ay\n  "a",\n  "b",  # bee\n  "e"\n]\n',
  ],
  [
    "a.toml",
    "o = { at = 2024-01-02, m = 0xff, x = 1 }\nlr = 1e-3\n",
    ".o.x = 2",
    "o = { at = 2024-01-02, m = 0xff, x = 2 }\nlr = 1e-3\n",
  ],
  [
    "a.toml",
    'x = 1\n\n# bee\n[[t]]\nn = "b"\nat = 2020-01-01\n\n[[t]]\nn = "a"\n',
    ".t |= sort_by(.n)",
    'x = 1\n\n[[t]]\nn = "a"\n\n# bee\n[[t]]\nn = "b"\nat = 2020-01-01\n',
  ],
  ["a.toml", "b = 1\na = 2\n", "sort_keys(.)", "a = 2\nb = 1\n"],
  ["a.csv", 'Title\na;a;ok\n"1";0.0000001;TRUE\n', ".[].n = 1", 'Title\na;a;ok;n\n"1";0.0000001;TRUE;1\n'],
  ["a.csv", "a,b\n1,2\n", "map(select(.a > 1))", "a,b\n"],
  ["a.csv", 'a,b\r\n"x\ny",1\r\n', ".[0].b = 2", 'a,b\r\n"x\ny",2\r\n'],
  [
    "a.properties",
    "db.a=1\n\n# app\napp.b: x \\\n  y\ndb.c=3\n",
    '.db.a = 2 | .app.b = "z" | del(.db.c) | .e = 1',
    "db.a=2\n\n# app\napp.b: z\ne=1\n",
  ],
  ["a.jsonl", '{"a":1}\n{"a": 2}\n', "select(.a == 1).a = 3", '{"a":3}\n{"a": 2}\n'],
  ["a.yml", "lr: 1e-4\nn: 1\n...\n", ".n = 2 | .m = 3", "lr: 1e-4\nn: 2\nm: 3\n...\n"],
];

const refusals = [
  ["a.yml", "a: {x: 1}\nb: {x: 2}\n", ".[]", "several results for one document"],
  ["a.yml", "a: 1\n", ".a == 2", "the result is null or false"],
  ["a.toml", "a = 1\n", ".a", "cannot be a single value"],
  ["a.toml", "b = 1 # one\na = 2\n", "sort_keys(.)", "cannot keep the file's comments"],
  ["a.toml", "a = [1, # one\n  2]\n", ".a -= [2]", "cannot keep the file's comments"],
  ["a.json", 'Found:\n{"a": 1}\n', ".a = 2", "the text around the JSON would be lost"],
];

const editing = (file: string, text: string, expression: string): string =>
  `printf %s '${text}' > ${file}; yq -i '${expression}' ${file}; cat ${file}`;

testCases("yq -i loses nothing that the expression did not delete", [
  ...edits.map(([file, text, expression, stdout]) => ({
    script: editing(file, text, expression),
    stdout,
    differs: "the real yq prints the whole file anew",
  })),
  ...refusals.map(([file, text, expression, reason]) => ({
    script: editing(file, text, expression),
    stdout: text,
    stderr: new RegExp(`${reason}.*\\nNothing was written`),
    differs: "the real yq writes the file",
  })),
]);
