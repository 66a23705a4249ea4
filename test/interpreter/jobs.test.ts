import { testCases } from "../support/cases.js";

testCases("jobs", [
  {
    script:
      'sleep 0.05 & p=$!; wait $p; echo $?; (exit 3) & wait $!; echo $?; sleep 5 & kill $!; wait $!; echo $?; sleep 5 & kill -9 %%; wait $!; echo $?; { sleep 0.1; exit 4; } & { exit 5; } & wait -n; echo $?; wait -n; echo $?; wait; x=1 & wait; echo "[$x]"',
    stdout: "0\n3\n143\n137\n5\n4\n[]\n",
  },
  {
    script: "sleep 9 & sleep 9 & jobs -p | wc -l; jobs; kill $(jobs -p); wait; kill -0 $! 2>/dev/null; echo $?",
    stdout: "2\n[1]-  Running                 sleep 9 &\n[2]+  Running                 sleep 9 &\n1\n",
  },
  {
    script:
      "for i in 1 2 3; do echo $i; done > f & wait; cat f; echo a | cat & wait $!; false && echo no & wait $!; echo $?; x=$( { sleep 0.05; echo late; } & echo early ); echo $x",
    stdout: "1\n2\n3\na\n1\nearly late\n",
  },
  {
    script:
      "cat <(echo a) <(echo b); echo x > >(cat); wait $!; while read l; do echo $l; done < <(printf '1\\n2\\n'); exec 3< <(echo fd); read y <&3; echo $y; f() { cat \"$1\"; }; f <(echo fn); source <(echo 'z=1'); echo $z",
    stdout: "a\nb\nx\n1\n2\nfd\nfn\n1\n",
  },
  {
    script: "typeset -a a=(1 2); f() { a[0]=9; }; (f); f | cat; echo $(f) ${a[@]}; f & wait; echo ${a[@]}",
    stdout: "1 2\n1 2\n",
  },
  {
    script: "timeout 0.1 bash -c 'while :; do :; done'; echo $?; timeout 1 bash -c 'exit 3'; echo $?",
    stdout: "124\n3\n",
  },
  {
    script:
      "n=0; for i in $(seq 20); do sleep 0.02 & (( ++n >= 4 )) && { wait -n; ((n--)); }; done; wait; echo ok; for i in 1 2 3 4; do while (( $(jobs -rp | wc -l) >= 2 )); do sleep 0.01; done; sleep 0.05 & done; wait; jobs | wc -l",
    stdout: "ok\n0\n",
  },
]);

testCases("disown", [{ script: "sleep 0.01 & disown; jobs | wc -l; disown; echo $?", stdout: "0\n1\n" }]);

testCases("jobs with an operand", [
  {
    script: "sleep 0.05 & sleep 0.05 & jobs -p %1 | wc -l; wait",
    stdout: "0\n",
    stderr: /jobs: operands are not supported/,
    differs: "refused, since listing every job would be a wrong answer",
  },
]);
