import { testCases } from "../../support/cases.js";

testCases("awk errors", [
  {
    script:
      "awk 'BEGIN{print 1/0}'; echo $?; awk 'BEGIN{print \"a\"; x=0; print 1%x}'; echo $?; awk '{print $1'; echo $?; awk 'BEGIN{foo()}'; echo $?",
    stdout: "2\na\n2\n1\n2\n",
  },
  {
    script: String.raw`echo x | awk '{printf "%s %s\n", $1}'; echo $?; echo x | awk '{print $(-1)}'; echo $?; awk 'BEGIN{x=1; x[1]=2}'; echo $?; awk 'BEGIN{exit 2} END{print "e"; exit}'; echo $?; awk '' </dev/null; echo $?`,
    stdout: "2\n2\n2\ne\n2\n0\n",
  },
  {
    script: "awk 'BEGIN {print 1}\n{print $1 +}'",
    status: 1,
    stderr: /line 2: syntax error at "}": expected a value\nNothing was run/,
  },
  { script: "awk 'BEGIN {print substr(1)}'", status: 1, stderr: /substr cannot take 1 argument/ },
  { script: "awk 1 nope", status: 2, stderr: /nope: No such file/ },
  { script: 'awk \'BEGIN {print "a" |& "cat"}\'', status: 1, stderr: /syntax error/, differs: "no coprocesses" },
]);

testCases("awk text stays text", [
  {
    script: String.raw`awk 'BEGIN {__proto__ = 1; constructor["__proto__"] = 2; runtime = "\"); throw 1; //"; print __proto__, constructor["__proto__"], runtime}'`,
    stdout: '1 2 "); throw 1; //\n',
  },
  { script: "echo a | awk '{sub(/a/, \"$1$$\"); print}'", stdout: "$1$$\n" },
]);

const pastLimit = (limit: string, program: string) => ({
  script: `awk 'BEGIN {print "kept"} ${program}'`,
  stdout: "kept\n",
  status: 125,
  stderr: new RegExp(`limits.${limit}`),
  differs: "a limit of this shell",
});

testCases("awk limits", [
  pastLimit("depth", "function f() {f()} BEGIN {f()}"),
  pastLimit("valueSize", 'BEGIN {s = "x"; while (1) s = s s}'),
  pastLimit("valueSize", 'BEGIN {printf "%2000000000d", 1}'),
  pastLimit("memorySize", 'BEGIN {s = sprintf("%100000s", ""); while (1) a[i++] = s}'),
  pastLimit("memorySize", 'BEGIN {s = sprintf("%100000s", ""); while (1) $(++i) = s}'),
  pastLimit("memorySize", 'function f(s) {f(s "x")} BEGIN {f(sprintf("%2000000s", ""))}'),
  pastLimit("memorySize", "BEGIN {$1e9 = 1}"),
  { script: "timeout 0.2 awk 'BEGIN {print \"kept\"; fflush(); while (1);}'", stdout: "kept\n", status: 124 },
  {
    script:
      'awk \'function f(  a) {a[1] = s} BEGIN {s = sprintf("%100000s", ""); for (i = 0; i < 5000; i++) {f(); b[1][i] = s; delete b[1]}; print i}\'',
    stdout: "5000\n",
  },
]);
