import { testCases } from "../support/cases.js";

const loud = "a script with a syntax error anywhere runs nothing";

testCases("deliberate differences from bash", [
  { script: "echo a\nif true; then", status: 2, stderr: /line 2: syntax error.*\n.*\nNothing was run/, differs: loud },
  { script: "echo a\necho $(fi)", status: 2, stderr: /syntax error/, differs: loud },
  { script: "echo a\necho `if`", status: 2, stderr: /syntax error/, differs: loud },
  { script: "echo a\ncat <<E\n$(do)\nE", status: 2, stderr: /syntax error/, differs: loud },
  { script: "echo a\nf() { echo $(( $(esac) )); }", status: 2, stderr: /syntax error/, differs: loud },
  { script: "echo a\necho (b", status: 2, stderr: /unexpected token '\('/, differs: loud },
  { script: "[[ -z ]]", status: 2, differs: "bash 5.2 reports the error and exits with 0" },
  { script: "if true; then\r\necho a\r\nfi\r\n", status: 2, stderr: /CRLF/ },
  { script: "select x in a; do :; done", status: 2, stderr: /select is not supported/, differs: "no terminal" },
  { script: "coproc cat", status: 2, stderr: /coproc is not supported/, differs: "not supported" },
  { script: "curl example.invalid", status: 127, stderr: /no host access.*search/, differs: "no host programs" },
  { script: "cat /etc/passwd", status: 1, differs: "no host files" },
  { script: "set -e; echo $((1/0))\necho on", status: 1, differs: "bash goes on despite set -e" },
  {
    script:
      "declare -A m; for k in '$(touch f)' '${u:-`touch f`}' '$((touch f) )' '${u:-<(touch f)}'; do unset \"m[$k]\"; done; ls",
    differs: "nor does it in the argument of a builtin",
  },
  {
    script: "a=(1 2); i=1x; unset 'a[${i%x}]'",
    status: 1,
    stderr: /not supported in a subscript that is given as text\nAssign it/,
    differs: "a look-up cannot wait for a pattern",
  },
  {
    script: "x='a[$(touch f)]'; echo $((x))\nls",
    stderr: /arithmetic/,
    differs: "data in a subscript never runs as a command",
  },
  {
    script:
      "for i in {1..500}; do echo $i >> calls; seq $i $i; sleep 0.001; done | head -1; (( $(wc -l < calls) < 50 ))",
    stdout: "1\n",
    differs: "a loop ends once its reader has gone",
  },
  {
    script: "printf '\\xef\\xbb\\xbffor i in 1; do\\r\\necho $i\\r\\ndone\\r\\n' > s.sh; bash s.sh; . ./s.sh",
    stdout: "1\n1\n",
    differs: "a script file saved on Windows runs",
  },
]);

testCases("errors that say what to type", [
  { script: "mkfifo p", status: 127, stderr: /xargs -P/, differs: "no named pipes" },
  ...Object.entries({
    getopt: /getopts/,
    install: /mkdir -p/,
    sdiff: /diff -y/,
    cksum: /md5sum/,
    uname: /no host/,
  }).map(([script, stderr]) => ({ script, status: 127, stderr, differs: "left out" })),
  { script: "echo $((08))", status: 1, stderr: /10#08/ },
  { script: "echo $((1.5 * 2))", status: 1, stderr: /awk, bc or jq/ },
  { script: "x='a b'; [ $x = a ]", status: 2, stderr: /Quote each variable/ },
  { script: "f() { :; }; echo 1 | xargs f", status: 127, stderr: /export -f f/ },
  { script: "echo 'echo a' > s; ./s", status: 126, stderr: /Try: bash \.\/s/ },
]);
