import { testCases } from "../../support/cases.js";
import { onSamples } from "./samples.js";

testCases(
  "yq",
  onSamples([
    {
      script: "yq . app.yaml",
      stdout:
        '# Service settings\nname: "shop" # shown in logs\nversion: 1.10\ndebug: false\nowner:\nserver:\n  host: localhost\n  port: 8080\n  # seconds\n  read-timeout: 30\ntags: [web, "api"]\nusers:\n  - name: ann\n    age: 34\n    roles: [admin, dev]\n  # on leave\n  - name: bob\n    age: 27\n    roles: [dev]\n  - name: anton\n    roles: []\nscript: |\n  make\n  make test\n',
    },
    {
      script: "yq app.yaml",
      stdout:
        '# Service settings\nname: "shop" # shown in logs\nversion: 1.10\ndebug: false\nowner:\nserver:\n  host: localhost\n  port: 8080\n  # seconds\n  read-timeout: 30\ntags: [web, "api"]\nusers:\n  - name: ann\n    age: 34\n    roles: [admin, dev]\n  # on leave\n  - name: bob\n    age: 27\n    roles: [dev]\n  - name: anton\n    roles: []\nscript: |\n  make\n  make test\n',
    },
    {
      script: "yq < k8s.yaml",
      stdout:
        '---\napiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n  labels:\n    app.kubernetes.io/name: web\nspec:\n  replicas: 2 # at least two\n  template:\n    spec:\n      containers:\n        - name: app\n          image: nginx:1.25\n          env:\n            - name: MODE\n              value: "prod"\n        - name: sidecar\n          image: envoy:1.30\n---\n# The way in\napiVersion: v1\nkind: Service\nmetadata:\n  name: web-svc\nspec:\n  ports:\n    - port: 80\n      targetPort: 8080\n---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: cfg\ndata:\n  config.yaml: |\n    level: info\n    retries: 3\n  app.json: \'{"a":1}\'\n',
    },
    {
      script: "yq . ci.yaml",
      stdout:
        "defaults: &defaults\n  image: node:20\n  retry: 1\nbuild:\n  !!merge <<: *defaults\n  retry: 2\n  script:\n    - npm ci\ntest: *defaults\n",
    },
    {
      script: "yq '.name, .version, .owner, .nope, .server.read-timeout' app.yaml",
      stdout: "shop\n1.10\n\nnull\n30\n",
    },
    { script: "yq e '.server' app.yaml", stdout: "host: localhost\nport: 8080\n# seconds\nread-timeout: 30\n" },
    { script: "yq '.users[1]' app.yaml", stdout: "# on leave\nname: bob\nage: 27\nroles: [dev]\n" },
    { script: "yq '.users[-1].name' app.yaml", stdout: "anton\n" },
    {
      script: "yq '.users[1:]' app.yaml",
      stdout: "# on leave\n- name: bob\n  age: 27\n  roles: [dev]\n- name: anton\n  roles: []\n",
    },
    { script: "yq '.server.*' app.yaml", stdout: "localhost\n8080\n30\n" },
    { script: "yq '.nope[]' app.yaml" },
    { script: "yq '.name.x' app.yaml" },
    { script: "yq '.users.name' app.yaml", status: 1 },
    { script: "yq '.script' app.yaml", stdout: "make\nmake test\n\n" },
    { script: "yq '.users[] | select(.name == \"an*\") | .name' app.yaml", stdout: "ann\nanton\n" },
    { script: "yq '.users[] | select(.age < 30) | .name' app.yaml", stdout: "bob\n" },
    {
      script: 'yq \'.users[] | select(.roles[] == "dev" or .roles[] == "admin") | .name\' app.yaml',
      stdout: "ann\nbob\n",
    },
    { script: "yq '.users[] | select(.roles | length > 0 and .age > 30) | .name' app.yaml", stdout: "ann\n" },
    { script: "yq '.users[] | select(.age > 20 and .name | test(\"^b\")) | .name' app.yaml", stdout: "bob\n" },
    { script: "yq '.users[] | select(.roles | contains([\"admin\"])) | .name' app.yaml", stdout: "ann\n" },
    { script: "yq '.users[] | select(.roles | any_c(. == \"dev\")) | .name' app.yaml", stdout: "ann\nbob\n" },
    { script: "yq '.server.port == \"8080\"' app.yaml", stdout: "true\n" },
    { script: "yq '.name, .users | length' app.yaml", stdout: "shop\n3\n" },
    { script: "yq '.tags | length, .users | length' app.yaml", stdout: "2\n3\n" },
    { script: "yq '.server.port | length' app.yaml", stdout: "4\n" },
    { script: "yq '.[] | type' app.yaml", stdout: "!!str\n!!float\n!!bool\n!!null\n!!map\n!!seq\n!!seq\n!!str\n" },
    { script: "yq '.[] | kind' app.yaml", stdout: "scalar\nscalar\nscalar\nscalar\nmap\nseq\nseq\nscalar\n" },
    { script: "yq '.server[] | key' app.yaml", stdout: "host\nport\nread-timeout\n" },
    { script: 'yq \'.. | select(. == "bob") | path | join(".")\' app.yaml', stdout: "users.1.name\n" },
    { script: "yq '.. | select(. == 27) | parent | .name' app.yaml", stdout: "bob\n" },
    { script: "yq '.. | select(has(\"age\")) | .name' app.yaml", stdout: "ann\nbob\n" },
    {
      script: "yq '.server | to_entries | .[] | .key + \"=\" + .value' app.yaml",
      stdout: "host=localhost\nport=8080\nread-timeout=30\n",
    },
    {
      script: "yq '.server | with_entries(.key |= upcase) | keys | .[]' app.yaml",
      stdout: "HOST\nPORT\nREAD-TIMEOUT\n",
    },
    { script: "yq '.users | map(.name)' app.yaml", stdout: "- ann\n- bob\n- anton\n" },
    { script: "yq '.users | sort_by(.name) | reverse | .[0].name' app.yaml", stdout: "bob\n" },
    { script: "yq '[.users[].roles[]] | reverse | unique' app.yaml", stdout: "- dev\n- admin\n" },
    {
      script: 'yq -o json -I0 \'group_by(.city) | map({"city": .[0].city, "n": length})\' people.csv',
      stdout: '[{"city":"Oslo, NO","n":1},{"city":"Rome","n":2}]\n',
    },
    {
      script: 'yq \'pick(["version", "name"])\' app.yaml',
      stdout: '# Service settings\nversion: 1.10\nname: "shop" # shown in logs\n',
    },
    { script: "yq '.server | omit([\"host\"])' app.yaml", stdout: "port: 8080\n# seconds\nread-timeout: 30\n" },
    { script: "yq 'sort_keys(..)' over.yaml", stdout: "server:\n  port: 9090\n  tls: true\ntags:\n  - beta\n" },
    {
      script: 'yq \'.users[] | {"n": .name, "r": (.roles | join(","))}\' app.yaml',
      stdout: 'n: ann\nr: admin,dev\nn: bob\nr: dev\nn: anton\nr: ""\n',
    },
    { script: "yq '.users[] | {.name: .age}' app.yaml", stdout: "ann: 34\nbob: 27\nanton: null\n" },
    { script: "yq '.owner // \"nobody\"' app.yaml", stdout: "nobody\n" },
    { script: 'yq \'.name | sub("[so]", "_")\' app.yaml', stdout: "_h_p\n" },
    { script: 'yq \'.server.host | sub("(l)(o)"; "${2}$1")\' app.yaml', stdout: "olcalhost\n" },
    {
      script: 'yq \'.name = "store" | .server.port += 1 | .tags += "new" | del(.users, .script)\' app.yaml',
      stdout:
        '# Service settings\nname: "store" # shown in logs\nversion: 1.10\ndebug: false\nowner:\nserver:\n  host: localhost\n  port: 8081\n  # seconds\n  read-timeout: 30\ntags: [web, "api", new]\n',
    },
    {
      script: "yq '.users[].age |= . + 1 | .users' app.yaml",
      stdout:
        "- name: ann\n  age: 35\n  roles: [admin, dev]\n# on leave\n- name: bob\n  age: 28\n  roles: [dev]\n- name: anton\n  roles: []\n  age: 1\n",
    },
    {
      script: "yq '(.users[] | select(.name == \"bob\")).age = 28 | .users' app.yaml",
      stdout:
        "- name: ann\n  age: 34\n  roles: [admin, dev]\n# on leave\n- name: bob\n  age: 28\n  roles: [dev]\n- name: anton\n  roles: []\n",
    },
    {
      script: "yq 'del(.users[] | select(.age > 30))' app.yaml",
      stdout:
        '# Service settings\nname: "shop" # shown in logs\nversion: 1.10\ndebug: false\nowner:\nserver:\n  host: localhost\n  port: 8080\n  # seconds\n  read-timeout: 30\ntags: [web, "api"]\nusers:\n  # on leave\n  - name: bob\n    age: 27\n    roles: [dev]\n  - name: anton\n    roles: []\nscript: |\n  make\n  make test\n',
    },
    {
      script: "yq 'with(.server; .host = \"h\" | .tls = true)' over.yaml",
      stdout: "server:\n  port: 9090\n  tls: true\n  host: h\ntags:\n  - beta\n",
    },
    {
      script: 'yq \'.a.b[1] = "x: y" | .c = "1" | .d = "a\\nb"\' over.yaml',
      stdout:
        "server:\n  port: 9090\n  tls: true\ntags:\n  - beta\na:\n  b:\n    - null\n    - 'x: y'\nc: \"1\"\nd: |-\n  a\n  b\n",
    },
    {
      script: "yq '.a = 1' k8s.yaml",
      stdout:
        '---\napiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n  labels:\n    app.kubernetes.io/name: web\nspec:\n  replicas: 2 # at least two\n  template:\n    spec:\n      containers:\n        - name: app\n          image: nginx:1.25\n          env:\n            - name: MODE\n              value: "prod"\n        - name: sidecar\n          image: envoy:1.30\na: 1\n---\n# The way in\napiVersion: v1\nkind: Service\nmetadata:\n  name: web-svc\nspec:\n  ports:\n    - port: 80\n      targetPort: 8080\na: 1\n---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: cfg\ndata:\n  config.yaml: |\n    level: info\n    retries: 3\n  app.json: \'{"a":1}\'\na: 1\n',
    },
    {
      script: "V=3 yq '.a = env(V) | .b = strenv(V)' over.yaml",
      stdout: 'server:\n  port: 9090\n  tls: true\ntags:\n  - beta\na: 3\nb: "3"\n',
    },
    {
      script: "V='{\"x\": [1]}' yq -o json -I0 '.server = env(V)' over.yaml",
      stdout: '{"server":{"x":[1]},"tags":["beta"]}\n',
    },
    { script: "yq '.a = env(UNSET)' over.yaml", status: 1 },
    { script: "A=1 yq -n '\"${A}-${B:-b}-$A\" | envsubst'", stdout: "1-b-1\n" },
    { script: "yq '.kind' k8s.yaml", stdout: "Deployment\n---\nService\n---\nConfigMap\n" },
    { script: "yq -N '.metadata.name' k8s.yaml", stdout: "web\nweb-svc\ncfg\n" },
    {
      script: "yq 'select(.kind == \"Service\")' k8s.yaml",
      stdout:
        "# The way in\napiVersion: v1\nkind: Service\nmetadata:\n  name: web-svc\nspec:\n  ports:\n    - port: 80\n      targetPort: 8080\n",
    },
    { script: "yq 'select(di == 1) | .spec' k8s.yaml", stdout: "ports:\n  - port: 80\n    targetPort: 8080\n" },
    {
      script: "yq '[.kind, .metadata.name] | join(\"/\")' k8s.yaml",
      stdout: "Deployment/web\nService/web-svc\nConfigMap/cfg\n",
    },
    { script: "yq '.metadata.labels.\"app.kubernetes.io/name\" | select(.)' k8s.yaml", stdout: "web\n" },
    {
      script: 'yq \'select(.kind == "ConfigMap") | .data["config.yaml"] | from_yaml | .retries\' k8s.yaml',
      stdout: "3\n",
    },
    {
      script:
        'yq \'select(.kind == "ConfigMap") | .data["config.yaml"] |= (from_yaml | .retries = 5 | to_yaml) | .data\' k8s.yaml',
      stdout: "config.yaml: |\n  level: info\n  retries: 5\napp.json: '{\"a\":1}'\n",
    },
    { script: "yq 'select(di == 2) | .data[\"app.json\"] | from_json | .a' k8s.yaml", stdout: "1\n" },
    { script: "yq ea '[.kind]' k8s.yaml", stdout: "- Deployment\n- Service\n- ConfigMap\n" },
    { script: "yq ea '[.] | length' k8s.yaml", stdout: "3\n" },
    {
      script: "yq ea 'select(fi == 0) * select(fi == 1)' app.yaml over.yaml",
      stdout:
        '# Service settings\nname: "shop" # shown in logs\nversion: 1.10\ndebug: false\nowner:\nserver:\n  host: localhost\n  port: 9090\n  # seconds\n  read-timeout: 30\n  tls: true\ntags: [beta]\nusers:\n  - name: ann\n    age: 34\n    roles: [admin, dev]\n  # on leave\n  - name: bob\n    age: 27\n    roles: [dev]\n  - name: anton\n    roles: []\nscript: |\n  make\n  make test\n',
    },
    { script: "yq ea '. as $item ireduce ({}; . *+ $item) | .tags' over.yaml over.yaml", stdout: "- beta\n- beta\n" },
    {
      script:
        "yq ea 'select(fileIndex == 0).extra = select(fileIndex == 1).server | select(fi == 0) | .extra' ci.yaml over.yaml",
      stdout: "port: 9090\ntls: true\n",
    },
    {
      script: "yq '. *= load(\"over.yaml\") | .server' app.yaml",
      stdout: "host: localhost\nport: 9090\n# seconds\nread-timeout: 30\ntls: true\n",
    },
    { script: "yq '.server.port' app.yaml over.yaml", stdout: "8080\n---\n9090\n" },
    { script: "yq 'filename' app.yaml over.yaml", stdout: "app.yaml\nover.yaml\n" },
    { script: "yq '.tags[] | split_doc' app.yaml", stdout: "web\n---\napi\n" },
    {
      script: "yq 'explode(.)' ci.yaml",
      stdout:
        "defaults:\n  image: node:20\n  retry: 1\nbuild:\n  image: node:20\n  retry: 2\n  script:\n    - npm ci\ntest:\n  image: node:20\n  retry: 1\n",
    },
    {
      script: "yq -o json -I0 . ci.yaml",
      stdout:
        '{"defaults":{"image":"node:20","retry":1},"build":{"image":"node:20","retry":2,"script":["npm ci"]},"test":{"image":"node:20","retry":1}}\n',
    },
    {
      script: "yq '.defaults.image = \"node:22\"' ci.yaml",
      stdout:
        "defaults: &defaults\n  image: node:22\n  retry: 1\nbuild:\n  !!merge <<: *defaults\n  retry: 2\n  script:\n    - npm ci\ntest: *defaults\n",
    },
    { script: "yq '.build.image' ci.yaml", stdout: "node:20\n" },
    {
      script: "yq '... comments=\"\"' app.yaml",
      stdout:
        'name: "shop"\nversion: 1.10\ndebug: false\nowner:\nserver:\n  host: localhost\n  port: 8080\n  read-timeout: 30\ntags: [web, "api"]\nusers:\n  - name: ann\n    age: 34\n    roles: [admin, dev]\n  - name: bob\n    age: 27\n    roles: [dev]\n  - name: anton\n    roles: []\nscript: |\n  make\n  make test\n',
    },
    {
      script: "yq -P . app.yaml",
      stdout:
        "# Service settings\nname: shop # shown in logs\nversion: 1.10\ndebug: false\nowner:\nserver:\n  host: localhost\n  port: 8080\n  # seconds\n  read-timeout: 30\ntags:\n  - web\n  - api\nusers:\n  - name: ann\n    age: 34\n    roles:\n      - admin\n      - dev\n  # on leave\n  - name: bob\n    age: 27\n    roles:\n      - dev\n  - name: anton\n    roles: []\nscript: |\n  make\n  make test\n",
    },
    {
      script: "yq -I4 . k8s.yaml",
      stdout:
        '---\napiVersion: apps/v1\nkind: Deployment\nmetadata:\n    name: web\n    labels:\n        app.kubernetes.io/name: web\nspec:\n    replicas: 2 # at least two\n    template:\n        spec:\n            containers:\n                - name: app\n                  image: nginx:1.25\n                  env:\n                    - name: MODE\n                      value: "prod"\n                - name: sidecar\n                  image: envoy:1.30\n---\n# The way in\napiVersion: v1\nkind: Service\nmetadata:\n    name: web-svc\nspec:\n    ports:\n        - port: 80\n          targetPort: 8080\n---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n    name: cfg\ndata:\n    config.yaml: |\n        level: info\n        retries: 3\n    app.json: \'{"a":1}\'\n',
    },
    {
      script: 'yq \'.server.port style="double" | .tags style="flow"\' over.yaml',
      stdout: 'server:\n  port: "9090"\n  tls: true\ntags: [beta]\n',
    },
    {
      script: "yq '.server.port line_comment=\"public\"' over.yaml",
      stdout: "server:\n  port: 9090 # public\n  tls: true\ntags:\n  - beta\n",
    },
    {
      script: "printf -- '- a\\n- b\\n' > l.yml; yq '.[-1] line_comment=\"last\"' l.yml; yq '.[-2] | key' l.yml",
      stdout: "- a\n- b # last\n0\n",
    },
    { script: "yq '.name | line_comment' app.yaml", stdout: "shown in logs\n" },
    {
      script: "yq '(.server | key) = \"backend\"' over.yaml",
      stdout: "backend:\n  port: 9090\n  tls: true\ntags:\n  - beta\n",
    },
    { script: "yq -e '.debug' app.yaml", stdout: "false\n", status: 1 },
    { script: "yq -e '.users[] | select(.name == \"zed\")' app.yaml", status: 1 },
    { script: "yq -n '.a.b = [1, \"two\"]'", stdout: "a:\n  b:\n    - 1\n    - two\n" },
    {
      script: "yq -o=json '.users[0]' app.yaml",
      stdout: '{\n  "name": "ann",\n  "age": 34,\n  "roles": [\n    "admin",\n    "dev"\n  ]\n}\n',
    },
    { script: "yq -o json -r '.name' app.yaml", stdout: "shop\n" },
    { script: "yq '.server | @json' app.yaml", stdout: '{"host":"localhost","port":8080,"read-timeout":30}\n' },
    { script: "yq '.server | to_json' over.yaml", stdout: '{\n  "port": 9090,\n  "tls": true\n}\n\n' },
    { script: "yq '.server | to_yaml' over.yaml", stdout: "port: 9090\ntls: true\n\n" },
    {
      script: "yq '.users[] | [.name, .roles[0] // \"-\"] | @tsv' app.yaml",
      stdout: "ann\tadmin\nbob\tdev\nanton\t-\n",
    },
    { script: "yq '.name | @base64 | @base64d' app.yaml", stdout: "shop\n" },
    { script: "yq -o props . over.yaml", stdout: "server.port = 9090\nserver.tls = true\ntags.0 = beta\n" },
    { script: "yq -o shell . over.yaml", stdout: "server_port=9090\nserver_tls=true\ntags_0=beta\n" },
    {
      script: "yq -o xml . over.yaml",
      stdout: "<server>\n  <port>9090</port>\n  <tls>true</tls>\n</server>\n<tags>beta</tags>\n",
    },
    { script: "yq '.items[0]' data.json", stdout: '{\n  "sku": "b",\n  "qty": 2,\n  "price": 1.5\n}\n' },
    {
      script: "yq '.items' < data.json",
      stdout: '[{"sku": "b", "qty": 2, "price": 1.5}, {"sku": "a", "qty": 10, "price": 20}]\n',
    },
    {
      script: "yq -P < data.json",
      stdout:
        "id: 9007199254740993\nitems:\n  - sku: b\n    qty: 2\n    price: 1.5\n  - sku: a\n    qty: 10\n    price: 20\n",
    },
    { script: "yq -o csv '.items' data.json", stdout: "sku,qty,price\nb,2,1.5\na,10,20\n" },
    { script: "yq -oy '[.items[] | .qty * .price] | .[] as $x ireduce (0; . + $x)' data.json", stdout: "203\n" },
    {
      script: "yq . people.csv",
      stdout: 'name,city,age,active\nAnn,"Oslo, NO",34,true\nBob,Rome,27,false\nCy,Rome,41,true\n',
    },
    {
      script: "yq -o json -I0 . people.csv",
      stdout:
        '[{"name":"Ann","city":"Oslo, NO","age":34,"active":true},{"name":"Bob","city":"Rome","age":27,"active":false},{"name":"Cy","city":"Rome","age":41,"active":true}]\n',
    },
    { script: "yq -p csv '.[] | select(.active) | .name' people.csv", stdout: "Ann\nCy\n" },
    {
      script: "yq -o tsv 'map(select(.age > 30))' people.csv",
      stdout: "name\tcity\tage\tactive\nAnn\tOslo, NO\t34\ttrue\nCy\tRome\t41\ttrue\n",
    },
    {
      script: "yq -o json . pom.xml",
      stdout:
        '{\n  "+p_xml": "version=\\"1.0\\" encoding=\\"UTF-8\\"",\n  "project": {\n    "+@id": "p1",\n    "version": "1.10",\n    "deps": {\n      "dep": [\n        {\n          "+@scope": "test",\n          "name": "junit"\n        },\n        {\n          "+@scope": "main",\n          "name": "R & D"\n        }\n      ]\n    },\n    "note": {\n      "+content": "hello",\n      "+@lang": "en"\n    },\n    "empty": null\n  }\n}\n',
    },
    { script: "yq -oy '.project.deps.dep[] | select(.+@scope == \"main\") | .name' pom.xml", stdout: "R & D\n" },
    { script: "yq -oy '.project.note.+content' pom.xml", stdout: "hello\n" },
    {
      script: "yq '.project.deps' pom.xml",
      stdout:
        '<dep scope="test">\n  <name>junit</name>\n</dep>\n<dep scope="main">\n  <name>R &amp; D</name>\n</dep>\n',
    },
    {
      script: "yq -o json -I0 . Cargo.toml",
      stdout:
        '{"package":{"name":"demo","version":"0.1.0"},"dependencies":{"serde":{"version":"1.0","features":["derive"]},"log":"0.4"},"bin":[{"name":"one"},{"name":"two"}]}\n',
    },
    { script: "yq '.package.version' Cargo.toml", stdout: "0.1.0\n" },
    { script: "yq -oy '.bin[].name' Cargo.toml", stdout: "one\ntwo\n" },
    {
      script: "yq -i '.server.port = 1' app.yaml; cat app.yaml",
      stdout:
        '# Service settings\nname: "shop" # shown in logs\nversion: 1.10\ndebug: false\nowner:\nserver:\n  host: localhost\n  port: 1\n  # seconds\n  read-timeout: 30\ntags: [web, "api"]\nusers:\n  - name: ann\n    age: 34\n    roles: [admin, dev]\n  # on leave\n  - name: bob\n    age: 27\n    roles: [dev]\n  - name: anton\n    roles: []\nscript: |\n  make\n  make test\n',
    },
    {
      script: 'yq -i \'.users += [{"name": "cy"}] | del(.debug)\' app.yaml; cat app.yaml',
      stdout:
        '# Service settings\nname: "shop" # shown in logs\nversion: 1.10\nowner:\nserver:\n  host: localhost\n  port: 8080\n  # seconds\n  read-timeout: 30\ntags: [web, "api"]\nusers:\n  - name: ann\n    age: 34\n    roles: [admin, dev]\n  # on leave\n  - name: bob\n    age: 27\n    roles: [dev]\n  - name: anton\n    roles: []\n  - name: cy\nscript: |\n  make\n  make test\n',
    },
    {
      script: "yq -s '.kind' k8s.yaml; ls; cat Deployment.yml",
      stdout:
        'ConfigMap.yml\nDeployment.yml\nService.yml\nk8s.yaml\n---\napiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n  labels:\n    app.kubernetes.io/name: web\nspec:\n  replicas: 2 # at least two\n  template:\n    spec:\n      containers:\n        - name: app\n          image: nginx:1.25\n          env:\n            - name: MODE\n              value: "prod"\n        - name: sidecar\n          image: envoy:1.30\n',
    },
    {
      script:
        "printf -- '---\\ntitle: Hi\\n---\\n# Body\\n' > p.md; yq -f extract .title p.md; yq --front-matter=process '.title = \"Yo\"' p.md",
      stdout: "Hi\n---\ntitle: Yo\n---\n# Body\n",
    },
    {
      script: "yq 'select(.spec.ports[].port == 80 or .kind == \"ConfigMap\") | .kind' k8s.yaml",
      stdout: "Service\n---\nConfigMap\n",
    },
    { script: "yq -N 'select(.spec.ports[].port != 80) | .kind' k8s.yaml", stdout: "Deployment\nConfigMap\n" },
    {
      script: 'yq -N ea \'select(.kind == "ConfigMap").x = select(.kind == "Service").metadata.name | .x\' k8s.yaml',
      stdout: "null\nnull\nweb-svc\n",
    },
    {
      script:
        'yq ea \'(select(.kind == "Service") | .metadata.name) as $n | select(.kind == "ConfigMap") | .kind + $n\' k8s.yaml',
      stdout: "ConfigMapweb-svc\n",
    },
    { script: "yq -n '.a = 1, .b = 2'", stdout: "a: 1\nb: 2\n" },
    { script: "M=0755 yq -n '.a = 0644 | .b = env(M) | .c = \"0600\"'", stdout: 'a: 0644\nb: 0755\nc: "0600"\n' },
    { script: 'yq \'.users[].nick |= sub("a", "b")\' app.yaml', status: 1 },
    {
      script: 'T=2 R=\'${1}!\' yq -n \'"a:1" | sub("(.*):.*", "${1}:" + strenv(T)) | sub("(a)", strenv(R))\'',
      stdout: "a!:2\n",
    },
    {
      script: "P='an*' yq '.users[].name | select(. == strenv(P) or . == \"b?b\")' app.yaml",
      stdout: "ann\nbob\nanton\n",
    },
    {
      script:
        "yq '.server | filter(key == \"port\") | .[0]' app.yaml; yq '.users | first(has(\"roles\")) | .name' app.yaml",
      stdout: "8080\nann\n",
    },
    { script: "echo 'a: !Ref b' | yq '.a =c \"c\"' | grep -c Ref", stdout: "0\n", status: 1 },
    {
      script: "printf 'lr: 1e-4\\nx:\\n' > f.yml; yq '.n = 1' f.yml; yq -o shell 'del(.lr)' f.yml",
      stdout: "lr: 1e-4\nx:\nn: 1\nx=\n",
    },
    {
      script: "printf 'a:\\n  b: [\\n    \"x # y\", # one\\n    # two\\n  ]\\nc: {\\n  d: 1\\n}\\n' | yq -oj -I0",
      stdout: '{"a":{"b":["x # y"]},"c":{"d":1}}\n',
    },
    {
      script: "printf 'a: &a\\n  x: 1\\n  y: 1\\nb:\\n  <<: *a # shared\\n  z: 1\\n  y: 2\\n' | yq '.b.z = 3'",
      stdout: "a: &a\n  x: 1\n  y: 1\nb:\n  !!merge <<: *a # shared\n  z: 3\n  y: 2\n",
    },
    { script: "printf 'a: 1\\n# about b\\nb: 2\\n' | yq '(.b | key) = \"c\"'", stdout: "a: 1\n# about b\nc: 2\n" },
    {
      script: "printf 'a: |\\n  [ # x\\n  ]\\nb: [\\n  1\\n]\\nc: \"x\\n\\n  ]\"\\n' | yq -oj -I0",
      stdout: '{"a":"[ # x\\n]\\n","b":[1],"c":"x\\n]"}\n',
    },
    { script: "printf '' | yq .", stdout: "\n" },
    { script: "printf '' | yq '.a = 1'", stdout: "a: 1\n" },
    { script: "echo 'a: [' | yq .", status: 1 },
    { script: "yq . missing.yaml", status: 1 },
  ]),
);
