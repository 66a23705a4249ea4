import { testCases } from "../support/cases.js";

testCases("operands of the directory stack", [
  { script: "cd /; pushd tmp dev; echo $? $PWD", stdout: "1 /\n", stderr: /pushd: too many arguments/ },
  {
    script: "cd /; pushd tmp > /dev/null; dirs +1",
    status: 1,
    stderr: /dirs: operands are not supported/,
    differs: "refused, since the whole stack would be a wrong answer",
  },
]);
