import { singleQuote } from "../../../src/bash/text/quote.js";
import type { ShellCase } from "../../support/cases.js";

export const samples: Record<string, string> = {
  "app.yaml": `# Service settings
name: "shop" # shown in logs
version: 1.10
debug: false
owner:
server:
  host: localhost
  port: 8080
  # seconds
  read-timeout: 30
tags: [web, "api"]
users:
  - name: ann
    age: 34
    roles: [admin, dev]
  # on leave
  - name: bob
    age: 27
    roles: [dev]
  - name: anton
    roles: []
script: |
  make
  make test
`,
  "k8s.yaml": `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    app.kubernetes.io/name: web

spec:
  replicas: 2   # at least two
  template:
    spec:
      containers:
      - name: app
        image: nginx:1.25
        env:
        - name: MODE
          value: "prod"
      - name: sidecar
        image: envoy:1.30
---
# The way in
apiVersion: v1
kind: Service
metadata:
  name: web-svc
spec:
  ports:
  - port: 80
    targetPort: 8080
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: cfg
data:
  config.yaml: |
    level: info
    retries: 3
  app.json: '{"a":1}'
`,
  "ci.yaml": `defaults: &defaults
  image: node:20
  retry: 1
build:
  <<: *defaults
  retry: 2
  script:
    - npm ci
test: *defaults
`,
  "over.yaml": "server:\n  port: 9090\n  tls: true\ntags:\n  - beta\n",
  "data.json":
    '{"id": 9007199254740993, "items": [{"sku": "b", "qty": 2, "price": 1.5}, {"sku": "a", "qty": 10, "price": 20}]}\n',
  "people.csv": 'name,city,age,active\nAnn,"Oslo, NO",34,true\nBob,Rome,27,false\nCy,Rome,41,true\n',
  "pom.xml": `<?xml version="1.0" encoding="UTF-8"?>
<project id="p1">
    <!-- bump on release -->
    <version>1.10</version>
    <deps>
        <dep scope="test"><name>junit</name></dep>
        <dep scope="main"><name>R &amp; D</name></dep>
    </deps>
    <note lang="en">hello</note>
    <empty/>
</project>
`,
  "Cargo.toml": `# The crate
[package]
name = "demo"
version = "0.1.0"  # bump me

[dependencies]
serde = { version = "1.0", features = ["derive"] }
log = "0.4"

[[bin]]
name = "one"

[[bin]]
name = "two"
`,
  "page.html": `<!DOCTYPE html>
<html><head><title>Shop &amp; more</title><meta name="description" content="All things"><style>p{color:red}</style></head>
<body><nav><a href="/">Home</a> <a class="ext" href="https://example.org/x?a=1&amp;b=2">Out</a></nav>
<main id="main"><h1>Prices</h1>
<p class="lead">See <b>all</b> <a href="list.html">items</a>.<br>Now.
<ul><li>One<li class="on">Two</ul>
<table><tr><th>Item<th>Price<tr><td>Tea &amp; cake<td>1.50<tr><td>Jam<td>12</table>
<img src="a.png" alt="A jar"><script>let a = 1 < 2</script></main></body></html>
`,
};

/** The script, after commands that write the samples that it names. */
export function withSamples(script: string) {
  const named = Object.entries(samples).filter(([name]) => script.includes(name));
  return named.map(([name, text]) => `printf %s ${singleQuote(text)} > ${name}\n`).join("") + script;
}

export function onSamples(cases: ShellCase[], differs?: string) {
  return cases.map((row) => ({ differs, ...row, name: row.script, script: withSamples(row.script) }));
}
