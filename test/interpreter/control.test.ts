import { testCases } from "../support/cases.js";

testCases("control", [
  { script: 'set -u; a=(); echo "${a[@]}" ${#a[@]}; echo "${a[0]}"; echo no', stdout: "0\n", status: 127 },
  { script: 'set -u; echo "${u[@]}"; echo after', stdout: "\nafter\n" },
  { script: "set -u; echo $((undef+1)); echo no", status: 127 },
  { script: "set -u; (( undef++ )); echo no", status: 127 },
  { script: "f() { echo $x; x=2; echo $x; }; x=0; x=1 f; echo $x", stdout: "1\n2\n0\n" },
  {
    script: "echo -n a; echo -e 'b\\tc\\x41\\0101\\c' d; echo -E '\\n'; echo -- -n; echo -en; echo -ez x; echo '' ''",
    stdout: "ab\tcAA\\n\n-- -n\n-ez x\n \n",
  },
  {
    script: "eval 'a=1;' 'echo $a'; eval; echo $?; eval 'if'; echo $?; eval 'exit 3'; echo no",
    stdout: "1\n0\n2\n",
    status: 3,
  },
  {
    script: "f() { eval 'return 2'; echo no; }; f; echo $?; for i in 1 2; do eval break; done; echo $i; eval -- echo a",
    stdout: "2\n1\na\n",
  },
  {
    script: "set -u; (echo $x); echo $?; y=$(echo $x); echo $?; echo ${x?msg}; echo no",
    stdout: "1\n1\n",
    status: 127,
  },
  {
    script:
      "(exit 256); echo $?; (exit -1); echo $?; f() { return 257; }; f; echo $?; (exit a); echo $?; return; echo $?; ''; echo $?; exit 300",
    stdout: "0\n255\n1\n2\n2\n127\n",
    status: 44,
  },
  {
    script:
      "for i in; do echo no; done; echo $?; set -- a 'b c'; for i; do echo $i; done; for i in 1 2; do for j in 1 2; do continue 2; done; echo no; done; for i in 1 2; do while :; do break 5; done; done; echo $i; i=0; until (( i++ > 1 )); do echo $i; done; while break; do echo no; done; break; echo $?",
    stdout: "0\na\nb c\n1\n1\n2\n0\n",
  },
  {
    script:
      "f() { break; }; for i in 1 2; do f; echo $i; done; for i in 1 2; do (continue); echo $i; done; for i in 1; do false; done; echo $?",
    stdout: "1\n2\n1\n2\n1\n",
  },
  { script: "for i in 1 2; do (break; echo in); echo $i | { continue; echo p; }; done", stdout: "in\np\nin\np\n" },
  {
    script:
      "true | false | true; echo ${PIPESTATUS[@]}; false; echo ${PIPESTATUS[@]}; ! true | false; echo $? ${PIPESTATUS[@]}; set -o pipefail; (exit 2) | (exit 3) | true; echo $?; { echo e >&2; } |& cat; yes | head -1; echo $?; shopt -s lastpipe; echo v | read x; echo $x",
    stdout: "0 1 0\n1\n0 0 1\n3\ne\ny\n141\nv\n",
  },
  {
    script: 'x=1 | true; echo "[$x]"; echo ${y=1} | cat; echo "[$y]"; ! ! true; echo $?; echo a |\n# c\ncat',
    stdout: "[]\n1\n[]\n0\na\n",
  },
  {
    script:
      "f() { if (( $1 <= 1 )); then echo 1; else echo $(( $1 * $(f $(($1-1))) )); fi; }; f 20; g() { (( $1 > 0 )) && g $(($1-1)) || echo ${#FUNCNAME[@]}; }; g 500",
    stdout: "2432902008176640000\n501\n",
  },
  {
    script:
      "printf '#!/bin/bash\\necho $0 $1\\nexit 2\\n' > s.sh; ./s.sh; echo $?; chmod +x s.sh; ./s.sh a; echo $?; bash s.sh b; PATH=$PWD:$PATH; s.sh c | wc -w; ./no; echo $?; mkdir d; ./d; echo $?; /bin/echo hi; /usr/bin/env true; echo $?",
    stdout: "126\n./s.sh a\n2\ns.sh b\n2\n127\n126\nhi\n0\n",
  },
  {
    script:
      "mkdir -p a/b; cd a/b; echo ${PWD#$HOME}; cd ..; basename $PWD; cd - > /dev/null; basename $(pwd); cd nope; echo $?; (cd /); basename $PWD; cd; pushd a >/dev/null; basename $PWD; popd; cd ''; echo $?",
    stdout: "/a/b\na\nb\n1\nb\na\n~\n0\n",
  },
  {
    script:
      "printf -v x '%03d' 7; echo $x; printf -v 'a[1]' %s hi; echo ${a[1]}; echo a b; echo $_; [[ $RANDOM -lt 32768 && $SECONDS -lt 2 && $$ -gt 0 ]]; echo $?; echo $LINENO\necho $LINENO $BASH_SUBSHELL $(echo $BASH_SUBSHELL)",
    stdout: "007\nhi\na b\nb\n0\n1\n2 0 1\n",
  },
  { script: "{ set -x; x=1; echo \"a b\" ''; set +x; } 2>&1", stdout: "+ x=1\n+ echo 'a b' ''\na b \n+ set +x\n" },
  { script: "alias ll='echo x'; ll; echo $?", stdout: "127\n" },
  { script: "echo a;; echo b", status: 2 },
  { script: "echo a; }", status: 2 },
  { script: "{ echo a }", status: 2 },
  { script: "if true; then fi", status: 2 },
  { script: "echo a | | cat", status: 2 },
  { script: "f() echo a", status: 2 },
  { script: "echo a &; echo b", status: 2 },
  { script: "( echo a", status: 2 },
  { script: "for i in 1 2 do echo; done", status: 2 },
  { script: "done", status: 2 },
  { script: 'echo "${x"', status: 2 },
  { script: "FOO=1 if true; then echo; fi", status: 2 },
  { script: "echo a=(1)", status: 2 },
  { script: "a= (1)", status: 2 },
  {
    script:
      'echo a=1 b; a=1 b=2; echo $a$b; a= b=; echo "[$a$b]"; a=x=y; echo $a; "a"=1; echo $?; a\\=1; echo $?; 1a=2; echo $?',
    stdout: "a=1 b\n12\n[]\nx=y\n127\n127\n127\n",
  },
  {
    script:
      "echo -e '\\0101 \\101 \\x4 \\xzz \\u41 \\U1F600 \\e[0m \\q \\\\' | cat -v; echo -ne 'a\\c'; echo -n -e 'b\\n'; echo - -e; echo \"-n\"; echo -nE 'c\\n'; echo",
    stdout: "A \\101 ^D \\xzz A M-pM-^_M-^XM-^@ ^[[0m \\q \\\nab\n- -e\nc\\n\n",
  },
  {
    script:
      "f() { echo $1 $#; }; f \"$@\"; f ''; f a b > o; cat o; function g() { return; }; false; g; echo $?; h() { false; return; }; h; echo $?; f() { f() { echo 2; }; echo 1; }; f; f; k ( ) { echo k; }; k; m()\n{\necho m\n}\nm; n() for i in 1; do echo n; done; n; ls() { echo mine; }; ls; command ls",
    stdout: "0\n1\na 2\n1\n1\n1\n2\nk\nm\nn\nmine\no\n",
  },
  {
    script:
      "f() { for i in 1 2; do return $i; done; }; f; echo $?; g() { (return 3); echo $?; echo a | return 4; echo $?; }; g; h() { while :; do if true; then return 5; fi; done; }; h; echo $?; e() { return ''; }; e; echo $?",
    stdout: "1\n3\n4\n5\n2\n",
  },
  { script: 'echo "${x:?}"\necho no', status: 127 },
  { script: 'f() { : "${1:?need arg}"; }; (f); echo $?; (f a); echo $?; x=; (: ${x?}); echo $?', stdout: "1\n0\n0\n" },
  { script: "echo a#b #c\necho a;#b\necho $#a ${#}b; echo \\#a '#'b", stdout: "a#b\na\n0a 0b\n#a #b\n" },
  {
    script:
      "! echo a | grep -q b; echo $?; ! (exit 2); echo $?; ! { true; }; echo $?; !; echo $?; if ! false; then echo y; fi; true && ! true || echo z",
    stdout: "0\n0\n1\n1\ny\nz\n",
  },
  {
    script:
      "{ echo a; echo b; } | { read x; read y; echo $y$x; }; for i in 1 2; do echo $i; done | tac; if true; then echo c; fi | cat; echo d | (cat); echo e | while read l; do echo $l; done | cat; f() { cat; }; echo f | f | f; echo g | case a in a) cat;; esac; nope | echo h; echo ${PIPESTATUS[*]}",
    stdout: "ba\n2\n1\nc\nd\ne\nf\ng\nh\n127 0\n",
  },
  {
    script:
      "(seq 100000; echo after >&2; touch done) 2>/dev/null | head -1; ls; i=0; while :; do echo $((i++)); done | head -2; set -o pipefail; seq 100000 | head -1; echo $?",
    stdout: "1\ndone\n0\n1\n1\n141\n",
  },
  {
    script:
      "if false; then :; elif false; then :; fi; echo $?; if (exit 3); then :; else echo $?; fi; if false; true; then echo a; fi; while false; do :; done; echo $?; i=0; while ((i++ < 1)); do (exit 4); done; echo $?",
    stdout: "0\n3\na\n0\n4\n",
  },
  {
    script:
      'for x in a b; do :; done; echo $x; for x in {1..2} "$@" $(echo 3 4); do echo -n $x; done; echo; for in in in; do echo $in; done; for x\ndo echo no; done; for x in a\ndo\necho $x; done',
    stdout: "b\n1234\nin\na\n",
  },
  { script: "for i in 1 2; do for j in 1 2; do break 0; done; echo $i; done; echo $?", stdout: "1\n" },
  {
    script:
      'printf \'%s\\n\' "${BASH_VERSINFO[0]}"; [[ ${BASH_SOURCE[0]} == "$0" ]]; echo ${#EPOCHSECONDS} ${#EPOCHREALTIME}; SECONDS=10; echo $SECONDS; f() { echo ${FUNCNAME[@]}; }; g() { f; }; g; echo ${UID:+u} ${OSTYPE:+o} ${HOSTNAME:+h} ${PPID:+p} ${SHELL:+s}',
    stdout: "5\n10 17\n10\nf g\nu o h p s\n",
  },
]);

testCases("faults found only when a command runs", [
  { script: "for - in a; do :; done; echo $?; $x-y() { :; }; echo $?", stdout: "1\n1\n" },
  { script: "for i in 1; do break x; done; echo no", status: 128 },
  { script: "for i in 1; do continue 1 2; done; echo no", status: 1 },
  { script: "readonly r=1; r=2 printenv r; B[0]=1 printenv B; echo $?", stdout: "1\n" },
  { script: "echo a 2>&f; echo $?; echo b 1>&f; cat f", stdout: "1\nb\n" },
  {
    script:
      "f() { echo 1; }; { sleep 0.02; f; g; } & f() { echo 2; }; g() { echo 3; }; wait; (f() { echo 4; }; unset -f g); f; g",
    stdout: "1\n2\n3\n",
  },
]);
