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
