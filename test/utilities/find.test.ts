import { testCases } from "../support/cases.js";

const inTree = (script: string) =>
  `mkdir -p src/lib empty; echo code > src/a.js; echo b > src/lib/b.js; : > README.md; ${script}`;

testCases("find", [
  {
    script: inTree("find . | sort; find src/ -maxdepth 1 | sort; find src -mindepth 2 | sort"),
    stdout:
      ".\n./README.md\n./empty\n./src\n./src/a.js\n./src/lib\n./src/lib/b.js\nsrc/\nsrc/a.js\nsrc/lib\nsrc/lib/b.js\n",
  },
  {
    script: inTree(
      "find . -name '*.js' -o -iname 'READ*' | sort; find -type d ! -name . | sort; find . -type f,l -path '*/lib/*'",
    ),
    stdout: "./README.md\n./src/a.js\n./src/lib/b.js\n./empty\n./src\n./src/lib\n./src/lib/b.js\n",
  },
  {
    script: inTree("find . \\( -name '*.js' -o -name '*.md' \\) -not -path './src/lib/*' -print | sort"),
    stdout: "./README.md\n./src/a.js\n",
  },
  {
    script: inTree("find . -name lib -prune -o -type f -print | sort; find . -path ./src -prune"),
    stdout: "./README.md\n./src/a.js\n./src\n",
  },
  {
    script: inTree("find src/lib -depth; find src -name '*.js' -print -quit | wc -l"),
    stdout: "src/lib/b.js\nsrc/lib\n1\n",
  },
  {
    script: inTree(
      "find . -empty | sort; find . -type f -size -1 | sort; find . -type f -size +4c; find . -type f -size 1k | sort",
    ),
    stdout: "./README.md\n./empty\n./README.md\n./src/a.js\n./src/a.js\n./src/lib/b.js\n",
  },
  {
    script: inTree(
      "find . -regex '.*/[ab]\\.\\(js\\|ts\\)' | sort; find . -regex '.*/[a-z]+\\.md'; find . -regextype posix-extended -iregex '.*/[a-z]{6}\\.(md|txt)'; find . -regex 'a.js'",
    ),
    stdout: "./src/a.js\n./src/lib/b.js\n./README.md\n",
  },
  {
    script: inTree("find . -name '*.js' -exec echo found {} 'x{}y' \\; | sort; find src/lib -exec echo {} +"),
    stdout: "found ./src/a.js x./src/a.jsy\nfound ./src/lib/b.js x./src/lib/b.jsy\nsrc/lib src/lib/b.js\n",
  },
  {
    script: inTree(
      "find . -type f -exec test -s {} \\; -print | sort; find . -exec false \\; ; echo $?; find . -exec false {} +",
    ),
    stdout: "./src/a.js\n./src/lib/b.js\n0\n",
    status: 1,
  },
  {
    script: inTree(
      "find . -name b.js -execdir echo {} \\; -execdir sh -c 'basename \"$PWD\"' \\; ; find . -name a.js -execdir cat {} +",
    ),
    stdout: "./b.js\nlib\ncode\n",
  },
  { script: inTree("find . -name '*.js' -print0 | sort -z | tr '\\0' '|'"), stdout: "./src/a.js|./src/lib/b.js|" },
  {
    script: inTree(
      "find src -name b.js -printf '%p|%P|%f|%h|%H|%d|%s|%y|%m|%M|%-6f|%5s|%.2f|%%\\t\\n'; find src/ README.md -maxdepth 0 -printf '%f %h\\n'",
    ),
    stdout: "src/lib/b.js|lib/b.js|b.js|src/lib|src|2|2|f|644|-rw-r--r--|b.js  |    2|b.|%\t\nsrc/ .\nREADME.md .\n",
  },
  {
    script: "touch -d '2024-03-15 10:30:45.5' f; find f -printf '%T@ %TY-%Tm-%Td %TH:%TM %TS %T+ %TF %TT %Ts\\n%t\\n'",
    stdout:
      "1710498645.5000000000 2024-03-15 10:30 45.5000000000 2024-03-15+10:30:45.5000000000 2024-03-15 10:30:45.5000000000 1710498645\nFri Mar 15 10:30:45.5000000000 2024\n",
  },
  {
    script: inTree("find . -name '*.js' -delete; find . -type d -empty -delete; find . | sort"),
    stdout: ".\n./README.md\n",
  },
  { script: inTree("find src -type d -delete; echo $?; find . -delete; echo $?; ls"), stdout: "1\n0\n" },
  { script: inTree("find . -name lib -prune -o -type f -delete; echo $?; find . -type f | wc -l"), stdout: "1\n3\n" },
  { script: inTree("find . -name lib -exec rm -r {} \\; ; echo $?; ls src"), stdout: "1\na.js\n" },
  {
    script:
      "touch -d '36 hours ago' a; touch -d '90 seconds ago' b; touch -d '10 days ago' c; for t in '-mtime 1' '-mtime -1' '-mtime +0' '-mtime +1' '-mtime 0' '-mmin 2' '-mmin -2' '-mmin +1' '-mmin -1'; do echo \"$t:\" $(find a b c $t); done",
    stdout:
      "-mtime 1: a\n-mtime -1: b\n-mtime +0: a c\n-mtime +1: c\n-mtime 0: b\n-mmin 2: b\n-mmin -2: b\n-mmin +1: a b c\n-mmin -1:\n",
  },
  {
    script:
      "touch -d 2024-01-01 a; touch -d 2024-06-01 b; find a b -newer a; find a b -newermt 2024-01-01 ! -newermt '2024-06-02'; find a -newer nope",
    stdout: "b\nb\n",
    status: 1,
  },
  {
    script:
      "touch a b; chmod 750 a; find a b -perm 644; find a b -perm -u+x; find a b -perm /111; find a b -executable",
    stdout: "b\na\na\na\n",
  },
  {
    script:
      "mkdir d; touch d/f; ln -s d l; ln -s nope broken; find l; find l/; find -H l; find -L . -type f | sort; find . -xtype l; find . -lname 'no*'",
    stdout: "l\nl/\nl/f\nl\nl/f\n./d/f\n./l/f\n./broken\n./broken\n",
  },
  { script: "mkdir d; ln -s .. d/up; find -L d", stdout: "d\nd/up\n", status: 1 },
  {
    script: "touch 'a (1).txt' a1.txt .hid; find . -name '*(1).txt'; find . -name '*hid'",
    stdout: "./a (1).txt\n./.hid\n",
  },
  {
    script:
      "touch f; find nope f; echo $?; find . -name; echo $?; find . -bogus; echo $?; find . -name a b; echo $?; find . -exec echo {}; echo $?; find . -type x; echo $?; find . \\( -true; echo $?; find . -o",
    stdout: "f\n1\n1\n1\n1\n1\n1\n1\n",
    status: 1,
  },
  { script: "touch f; find f -false , -print; find f ! ! -true; find f -print -o -print", stdout: "f\nf\nf\n" },
  {
    script: "touch -d yesterday a; touch b; find a b -daystart -mtime 0; find a b -daystart -mtime 1",
    stdout: "b\na\n",
  },
  { script: "touch b a C; find .", stdout: ".\n./C\n./a\n./b\n", differs: "a host's order is arbitrary" },
  {
    script: "touch f; find . -delete -fstype nfs; ls",
    stdout: "f\n",
    stderr: /unsupported predicate '-fstype'/,
    differs: "unsupported",
  },
  {
    script:
      "mkdir d; touch d/a; ln -s a d/l; ln -s no d/m; find d -printf '%p %Y\\n' | sort; find d -samefile d/a -links 1",
    stdout: "d d\nd/a f\nd/l f\nd/m N\nd/a\n",
  },
]);
