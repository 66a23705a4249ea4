import { testCases } from "../support/cases.js";

testCases("errexit and traps", [
  {
    script:
      "set -e; false || true; ! true; if false; then :; fi; while false; do :; done; false && true; { false && true; }; echo alive; (false); echo no",
    stdout: "alive\n",
    status: 1,
  },
  {
    script:
      "set -e; f() { false; echo in; }; f || echo no; if f; then echo y; fi; x=$(false; echo sub); echo $x; f; echo no",
    stdout: "in\nin\ny\nsub\n",
    status: 1,
  },
  { script: "set -e; false | true; echo a; true | false; echo no", stdout: "a\n", status: 1 },
  { script: "set -e; x=$(false); echo no", status: 1 },
  { script: "set -e; f() { false && true; }; f; echo no", status: 1 },
  { script: "set -e; (( 0 )); echo no", status: 1 },
  { script: "set -e; { echo a; } > /nope/x; echo no", status: 1 },
  {
    script: "set -e; { false; echo no; } | cat; echo yes; ! { false; echo in; }; for i in 1; do false; done; echo no",
    stdout: "yes\nin\n",
    status: 1,
  },
  { script: "set -e; shopt -s inherit_errexit; echo $(false; echo no); echo end", stdout: "\nend\n" },
  { script: "if { set -e; false; echo a; }; then echo b; fi; false; echo no", stdout: "a\nb\n", status: 1 },
  { script: "set -eu; echo $x; echo no", status: 1 },
  {
    script: "trap 'echo bye $?' EXIT; (echo sub); x=$(trap 'echo in' EXIT; echo a); echo $x; trap -p; exit 3",
    stdout: "sub\na in\ntrap -- 'echo bye $?' EXIT\nbye 3\n",
    status: 3,
  },
  { script: "trap 'exit 7' EXIT; exit 1", status: 7 },
  {
    script:
      "trap 'echo err $? $LINENO' ERR\nfalse\nfalse || true\nf() { false; true; }\nf\nset -E\nf\n(false)\ntrap - ERR\nfalse",
    stdout: "err 1 2\nerr 1 4\nerr 1 8\nerr 1 8\n",
    status: 1,
  },
  {
    script:
      "set -a; x=1; set +a; y=2; printenv x y; set -x; echo hi 2>/dev/null; set +x; set -o nope; echo $?; set -e; [[ $- == *e* && -o errexit ]]; echo $?; set - a b; echo $2; set -- ; echo $#",
    stdout: "1\nhi\n2\n0\nb\n0\n",
  },
  {
    script:
      "set -e; f() { return 1; }; f || true; ! f; x=$(f) || true; f && echo no; [[ -n '' ]] && echo no; until f; do break; done; echo ok; case a in a) false;; esac; echo no",
    stdout: "ok\n",
    status: 1,
  },
  {
    script: "set -e; ( set +e; false; echo a ); echo b; ( false; echo no ) || echo c; ( false; echo no ); echo no",
    stdout: "a\nb\nno\n",
    status: 1,
  },
  { script: "set -e; false & wait; echo a; false & wait $!; echo no", stdout: "a\n", status: 1 },
  { script: "set -e; f() { set +e; false; echo a; }; f; false; echo b", stdout: "a\nb\n" },
  { script: "set -eo pipefail; false | true; echo no", status: 1 },
  { script: "set -e; time false; echo no", status: 1 },
  { script: "set -e; eval false || echo a; eval 'false; echo no'; echo no", stdout: "a\n", status: 1 },
  { script: "set -e; cat < nope; echo no", status: 1 },
  { script: "set -e; x=1; let x--; echo a; let x; echo no", stdout: "a\n", status: 1 },
  { script: "set -e; trap 'echo exit $?' EXIT; f() { false; }; f", stdout: "exit 1\n", status: 1 },
  {
    script:
      "trap 'echo err' ERR; ! false; if false; then :; fi; false && true; true && false; { false; }; false | false; x=$(false); for i in 1; do false; done; (( 0 )); [[ a == b ]]; echo end",
    stdout: "err\nerr\nerr\nerr\nerr\nerr\nerr\nend\n",
  },
  { script: "trap 'echo a; false' EXIT; f() { exit 4; }; f", stdout: "a\n", status: 4 },
  { script: "(trap 'echo cleaned' EXIT; sleep 5) & sleep 0.05; kill $!; wait $!; echo $?", stdout: "cleaned\n143\n" },
  {
    script: "(trap 'echo got; exit 3' TERM; while :; do sleep 0.01; done) & sleep 0.05; kill $!; wait $!; echo $?",
    stdout: "got\n3\n",
  },
  {
    script:
      "x=1; (x=2; cd /; set -- a; f() { :; }; set -e); echo $x $#; type f 2>/dev/null; (exit 1) || echo f; ( (echo n) ); (echo a; exit 2; echo b); echo $?; [ $$ = $(echo $$) ] && [ $BASHPID != $(echo $BASHPID) ] && echo p",
    stdout: "1 0\nf\nn\na\n2\np\n",
  },
]);
