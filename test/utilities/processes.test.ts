import { testCases } from "../support/cases.js";

testCases("timeout, env and friends", [
  {
    script: "timeout 0.05 sleep 5; echo $?; timeout 5 sh -c 'exit 3'; echo $?; timeout 0 echo unlimited",
    stdout: "124\n3\nunlimited\n",
  },
  { script: "timeout 0.1 bash -c 'echo start; while :; do :; done'; echo $?", stdout: "start\n124\n" },
  {
    script:
      "timeout --preserve-status 0.02 sleep 5; echo $?; timeout -s KILL 0.02 sleep 5; echo $?; timeout -k 1 -s INT 0.02s sleep 5; echo $?",
    stdout: "143\n137\n124\n",
  },
  {
    script: "timeout soon true; echo $?; timeout 1; echo $?; timeout 1 no-such-command",
    stdout: "125\n125\n",
    status: 127,
  },
  {
    script: "echo in | timeout 5 cat; timeout 5 timeout 0.02 sleep 5; echo $?; timeout 0.02 timeout 5 sleep 5",
    stdout: "in\n124\n",
    status: 124,
  },
  {
    script: "env -i A=1 B='x=y z' env; A=1 env -u A printenv A; echo $?; env - A=2 printenv -0 A | tr '\\0' '|'",
    stdout: "A=1\nB=x=y z\n1\n2|",
  },
  {
    script: "x=1; export y=2; printenv y x; echo $?; env | grep '^[xy]='; env y=3 sh -c 'echo $y'; echo $y",
    stdout: "2\n1\ny=2\n3\n2\n",
  },
  {
    script: "mkdir d; touch d/f; env -C d ls; env -C nope ls; echo $?; env no-such-command",
    stdout: "f\n125\n",
    status: 127,
  },
  {
    script: 'which sort > /dev/null; echo $?; which no-such-command; echo $?; basename "$(which ls)"',
    stdout: "0\n1\nls\n",
  },
  { script: '[ "$(nproc)" -ge 1 ] && nproc --ignore=999', stdout: "1\n" },
  {
    script: "[[ $(uuidgen) == ????????-????-4???-????-???????????? && $(uuidgen) != $(uuidgen) ]]",
    differs: "not in coreutils",
  },
]);

testCases("envsubst and stdbuf", [
  {
    script: "export A='$&'; B=b; echo '$A ${A}x $B ${A:-d} $1' | envsubst; echo '$A $C' | envsubst '$C'",
    stdout: "$& $&x  ${A:-d} $1\n$A \n",
  },
  { script: "stdbuf -oL seq 2", stdout: "1\n2\n" },
]);
