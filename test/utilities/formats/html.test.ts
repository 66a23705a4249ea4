import { testCases } from "../../support/cases.js";
import { onSamples } from "./samples.js";

testCases(
  "htmlq",
  onSamples([
    { script: "htmlq --text title < page.html", stdout: "Shop & more\n" },
    { script: "htmlq -a href a < page.html", stdout: "/\nhttps://example.org/x?a=1&b=2\nlist.html\n" },
    {
      script: "htmlq 'nav a.ext' < page.html",
      stdout: '<a class="ext" href="https://example.org/x?a=1&amp;b=2">Out</a>\n',
    },
    { script: "htmlq -t 'table tbody tr td:nth-child(2)' -f page.html", stdout: "1.50\n12\n" },
    {
      script: "htmlq -tw main -r script < page.html",
      stdout: "Prices\nSee \nall\nitems\n.\nNow.\n\nOne\nTwo\nItem\nPrice\nTea & cake\n1.50\nJam\n12\n\n",
    },
    {
      script: "htmlq -b https://x.test/a/ -a href a < page.html",
      stdout: "https://x.test/\nhttps://example.org/x?a=1&b=2\nhttps://x.test/a/list.html\n",
    },
    { script: "htmlq -a content 'meta[name=description]' < page.html", stdout: "All things\n" },
    {
      script: "htmlq < page.html",
      stdout:
        '<html><head><title>Shop &amp; more</title><meta content="All things" name="description"><style>p{color:red}</style></head>\n<body><nav><a href="/">Home</a> <a class="ext" href="https://example.org/x?a=1&amp;b=2">Out</a></nav>\n<main id="main"><h1>Prices</h1>\n<p class="lead">See <b>all</b> <a href="list.html">items</a>.<br>Now.\n</p><ul><li>One</li><li class="on">Two</li></ul>\n<table><tbody><tr><th>Item</th><th>Price</th></tr><tr><td>Tea &amp; cake</td><td>1.50</td></tr><tr><td>Jam</td><td>12</td></tr></tbody></table>\n<img alt="A jar" src="a.png"><script>let a = 1 < 2</script></main>\n</body></html>\n',
    },
    { script: "htmlq .none < page.html" },
  ]),
);

testCases(
  "pages and their tables",
  onSamples(
    [
      {
        script: "yq -p html -oj -I0 < page.html",
        stdout: '[{"Item":"Tea & cake","Price":1.50},{"Item":"Jam","Price":12}]\n',
      },
      {
        script: "html2text page.html",
        stdout:
          "Shop & more\n\n[Home](/) [Out](https://example.org/x?a=1&b=2)\n\n# Prices\n\nSee all [items](list.html).\nNow.\n\n- One\n- Two\n\n| Item | Price |\n| --- | --- |\n| Tea & cake | 1.50 |\n| Jam | 12 |\n\n![A jar](a.png)\n",
      },
      {
        script:
          "printf '[%.0s' {1..5000} > d; for p in yaml json python; do yq -p $p d; done; printf '<a>%.0s' {1..5000} | yq -p xml; printf '<div>%.0s' {1..5000} | htmlq div; { printf 'a='; cat d; } | yq -p toml",
        status: 1,
        stderr: /the data is nested more than 120 levels deep/,
      },
      {
        script: "htmlq -r 'nav, script, table, ul' body < page.html",
        stdout:
          '<body>\n<main id="main"><h1>Prices</h1>\n<p class="lead">See <b>all</b> <a href="list.html">items</a>.<br>Now.\n</p>\n\n<img alt="A jar" src="a.png"></main>\n</body>\n',
      },
      {
        script:
          "echo '<table><tr><th colspan=3>Sales<tr><th rowspan=2>Town<th colspan=2>Year<tr><th>23<th>24<tr><td rowspan=2>A<td>1<td>2<tr><td colspan=2>n/a</table><table><tr><td>k<tr><td>a<br>b</table>' | yq -p html -oj -I0",
        stdout:
          '[{"Town":"A","Year 23":1,"Year 24":2},{"Town":"A","Year 23":"n/a","Year 24":"n/a"}]\n[{"k":"a\\nb"}]\n',
        stderr: /skipped a title above the header/,
      },
      {
        script:
          "echo '<h2>S</h2><table><tr><th></th><th>A</th></tr><tr><th>1</th><td>name</td></tr><tr><th>2</th><td>Ann</td></tr></table>' | yq -p html --header-row 2 '.[].name'",
        stdout: "Ann\n",
      },
      {
        script:
          "printf '<p>a <code>x</code></p><ol start=3><li>b<ul><li>c</ul></ol><pre>1\\n 2</pre><blockquote>q</blockquote><p hidden>no' | html2text",
        stdout: "a `x`\n\n3. b\n   - c\n\n```\n1\n 2\n```\n\n> q\n",
      },
      {
        script: "htmlq 'a::text' < page.html",
        status: 1,
        stderr: /bad selector "a::text": Pseudo-elements are not supported by css-selec/,
      },
      {
        script: "echo '<p>10<sup>6</sup> <s>9</s> 8<pre>a<br>b</pre><ol start=0><li>x<li value=5>y</ol>' | html2text",
        stdout: "10^6 ~~9~~ 8\n\n```\na\nb\n```\n\n0. x\n5. y\n",
      },
      {
        script:
          "echo '<table><thead><tr><th rowspan=2>a<th>b<tbody><tr><td rowspan=0>1<td>10<sup>6</sup><tr><td>3</table>' | yq -p html -o csv",
        stdout: "a,b\n1,10^6\n1,3\n",
      },
      { script: "htmlq -t h1 page.html", stdout: "Prices\n" },
      { script: "htmlq tr < page.html | htmlq -t td", stdout: "Tea & cake\n1.50\nJam\n12\n" },
    ],
    "the real programs lack this",
  ),
);
