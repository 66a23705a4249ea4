import { testCases } from "../support/cases.js";
import { withShow } from "./show.js";

testCases("conditions", [
  {
    script:
      "[ ]; echo $?; [ '' ]; echo $?; [ -n ]; echo $?; [ ! ]; echo $?; [ ! '' ]; echo $?; [ = = = ]; echo $?; [ -z = ]; echo $?; [ a -a '' ]; echo $?; [ '(' a ')' ]; echo $?; [ a b ]; echo $?; [ a b c ]; echo $?",
    stdout: "1\n1\n0\n0\n0\n0\n1\n1\n0\n2\n2\n",
  },
  {
    script:
      "[ 1 -eq 1 -a 2 -gt 1 ]; echo $?; [ ! 1 -eq 1 -o a = a ]; echo $?; [ \\( a = b \\) -o \\( -n x \\) ]; echo $?; [ a -eq 1 ]; echo $?; [ 010 -eq 10 ]; echo $?; [ ' 1' -eq 1 ]; echo $?; [ a = a; echo $?; test a \\< b; echo $?; [ -z -a -a ]; echo $?; [ abc = 'a*' ]; echo $?",
    stdout: "0\n0\n0\n2\n0\n0\n2\n0\n0\n1\n",
  },
  {
    script:
      "touch f; mkdir d; ln -s f l; ln -s no dang; for t in e f d s x r w L h; do for p in f d l dang no; do test -$t $p && printf 1 || printf 0; done; echo; done",
    stdout: "11100\n10100\n01000\n01000\n01000\n11100\n11100\n00110\n00110\n",
  },
  {
    script:
      '[[ a == a* && ! b == c || x ]]; echo $?; [[ "a*" == "a*" ]]; echo $?; p=\'a*\'; [[ ab == $p ]]; echo $?; [[ ab == "$p" ]]; echo $?; [[ 1+1 -eq 2 ]]; echo $?; [[ 010 -eq 8 ]]; echo $?; [[ a < b ]]; echo $?; [[ \'\' ]]; echo $?; [[ $u ]]; echo $?; [[ a -eq b ]]; echo $?',
    stdout: "0\n0\n0\n1\n0\n0\n0\n1\n1\n0\n",
  },
  {
    script:
      "[[ 08 -eq 8 ]]; echo $?; [[ 1.5 -gt 1 ]]; echo $?; [[ -1 -lt 0 ]]; echo $?; [[ ( a == b ) || ( c ) ]]; echo $?; [[ ! ! a ]]; echo $?; [[ a &&\n b ]]; echo $?",
    stdout: "1\n1\n0\n0\n0\n0\n",
  },
  {
    script:
      "[[ 'a.b' =~ a\\.b ]]; echo $?; [[ axb =~ \"a.b\" ]]; echo $?; r='^(a|b)+([0-9]*)(x)?$'; [[ ab12 =~ $r ]]; declare -p BASH_REMATCH; [[ z =~ $r ]]; echo ${#BASH_REMATCH[@]}; [[ 'a b' =~ ^a\\ b$ ]]; echo $?; [[ 'a b' =~ (a b) ]]; echo $?; r='('; [[ a =~ $r ]]; echo $?",
    stdout: '0\n1\ndeclare -a BASH_REMATCH=([0]="ab12" [1]="b" [2]="12" [3]="")\n0\n0\n0\n2\n',
  },
  {
    script:
      "[[ '\"x\"' =~ \\\"([^\\\"]+)\\\" ]] && echo ${BASH_REMATCH[1]}; [[ a-b =~ ^[a-z\\-]+$ ]]; echo $?; [[ 12 =~ ^[[:digit:]]{2}$ ]]; echo $?; [[ '[x]' =~ \\[(.*)\\] ]] && echo ${BASH_REMATCH[1]}; [[ 1 =~ \\d ]]; echo $?; [[ a =~ a|b ]]; echo $?; [[ 'a$' =~ a'$' ]]; echo $?",
    stdout: "x\n0\n0\nx\n1\n0\n0\n",
  },
  {
    script:
      "shopt -s nocasematch; [[ ABC == a* ]]; echo $?; case X in x) echo m;; esac; [[ A =~ a ]]; echo $?; v=ABC; echo ${v/b/x} ${v#a}",
    stdout: "0\nm\n0\nAxC ABC\n",
  },
  {
    script:
      "shopt -s extglob\n[[ foo.c == *.@(c|h) ]]; echo $?; [[ ab == !(a*) ]]; echo $?; [[ '' == ?(a) ]]; echo $?; [[ aab == +(a)b ]]; echo $?; v='  x  '; echo \"[${v##+( )}]\" \"[${v%%*( )}]\" \"${v//+( )/_}\"; case 12 in +([0-9])) echo n;; esac; [[ 'a|b' == @('a|b') ]]; echo $?; [[ a == @('a|b') ]]; echo $?",
    stdout: "0\n1\n0\n0\n[x  ] [  x] _x_\nn\n0\n1\n",
  },
  {
    script:
      "case a in a) echo 1;& b) echo 2;;& c) echo 3;; *) echo 4;; esac; case x in (y|x) ;; esac; echo $?; p='[ab]'; case a in \"$p\") echo q;; $p) echo u;; esac; case '' in '') echo e; esac; false; case a in b) ;; esac; echo $?",
    stdout: "1\n2\n4\n0\nu\ne\n0\n",
  },
  { script: "case a in a) echo", status: 2 },
  {
    script:
      "[ -n a -a -n b -a -z '' ]; echo $?; [ ! -z a ]; echo $?; [ ! a = b ]; echo $?; [ '(' -n a ')' ]; echo $?; [ -f ]; echo $?; [ -z -z ]; echo $?; [ ! ! ! ]; echo $?; [ '(' = ')' ]; echo $?; [ a -o ]; echo $?; [ -a -a -a ]; echo $?; [ ] ]; echo $?; test; echo $?; [ -t 99 ]; echo $?; [ -t x ]; echo $?; [ 1 -eq 0x1 ]; echo $?; [ -1 -le +1 ]; echo $?; [ a == a ]; echo $?; [ a =~ a ]; echo $?",
    stdout: "0\n0\n0\n0\n0\n1\n0\n1\n2\n0\n0\n1\n1\n1\n2\n0\n0\n2\n",
  },
  {
    script: withShow(
      "[[ a =~ ^$ ]]; echo $?; [[ '' =~ '' ]]; echo $?; [[ a =~ $u ]]; echo $?; [[ 'a+' =~ a\\+ ]]; echo $?; [[ foo123 =~ ([a-z]+)([0-9]+) ]] && show \"${BASH_REMATCH[@]}\"; [[ '{' =~ \\{ ]]; echo $?; [[ 'a|' =~ 'a|' ]]; echo $?; [[ $'a\\nb' =~ ^a.b$ ]]; echo $?; [[ ' ' =~ [\\ ] ]]; echo $?; [[ . =~ [\".\"] ]]; echo $?; r='\\bfoo\\b'; [[ 'a foo' =~ $r ]]; echo $?; r='\\w+\\s'; [[ 'a ' =~ $r ]]; echo $?",
    ),
    stdout: "1\n0\n0\n0\n<foo123><foo><123>\n0\n0\n0\n0\n0\n0\n0\n",
  },
  {
    script: "s='a1b22c333'; while [[ $s =~ ([0-9]+)(.*) ]]; do echo ${BASH_REMATCH[1]}; s=${BASH_REMATCH[2]}; done",
    stdout: "1\n22\n333\n",
  },
  {
    script:
      "case $'a\\nb' in a?b) echo 1;; esac; case ']' in []]) echo 2;; esac; case - in [a-]) echo 3;; esac; case '\\' in \\\\) echo 4;; esac; case é in ?) echo 5;; esac; case in in in) echo 6;; esac; case a in (\"a\"|b) echo 7; esac; case x in [!a-c]) echo 8;; esac; case '*' in '*') echo 9;; esac; case a in $(echo a)) echo 10;; esac",
    stdout: "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n",
  },
]);
