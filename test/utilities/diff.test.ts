import { testCases } from "../support/cases.js";

testCases("diff and cmp", [
  { script: "seq 3 > a; diff a a; diff -s a a", stdout: "Files a and a are identical\n" },
  {
    script: "diff <(printf 'a\\nb\\nc\\nd\\n') <(printf 'x\\na\\nB\\nc\\n')",
    stdout: "0a1\n> x\n2c3\n< b\n---\n> B\n4d4\n< d\n",
    status: 1,
  },
  { script: "diff <(printf 'a\\nb\\n') <(printf 'b\\na\\n')", stdout: "1d0\n< a\n2a2\n> a\n", status: 1 },
  {
    script: "diff -u -L old -L new <(seq 12) <(seq 12 | sed '2d; 11s/$/x/')",
    stdout: "--- old\n+++ new\n@@ -1,5 +1,4 @@\n 1\n-2\n 3\n 4\n 5\n@@ -8,5 +7,5 @@\n 8\n 9\n 10\n-11\n+11x\n 12\n",
    status: 1,
  },
  {
    script: "diff -U0 --label a --label b /dev/null <(seq 2)",
    stdout: "--- a\n+++ b\n@@ -0,0 +1,2 @@\n+1\n+2\n",
    status: 1,
  },
  {
    script: "echo 1 > 'a b'; echo 2 > c; touch -d '2024-01-02 03:04:05' 'a b' c; diff -u 'a b' c",
    stdout:
      '--- "a b"\t2024-01-02 03:04:05.000000000 +0000\n+++ c\t2024-01-02 03:04:05.000000000 +0000\n@@ -1 +1 @@\n-1\n+2\n',
    status: 1,
  },
  {
    script: "diff -C1 -L a -L b <(seq 6) <(printf '1\\nx\\n3\\n4\\n5\\n6\\n7\\n')",
    stdout:
      "*** a\n--- b\n***************\n*** 1,3 ****\n  1\n! 2\n  3\n--- 1,3 ----\n  1\n! x\n  3\n***************\n*** 6 ****\n--- 6,7 ----\n  6\n+ 7\n",
    status: 1,
  },
  {
    script: "printf 'a\\nb' > a; printf 'a\\nb\\n' | diff a -",
    stdout: "2c2\n< b\n\\ No newline at end of file\n---\n> b\n",
    status: 1,
  },
  {
    script: "diff -y -W 30 <(printf 'a\\nb\\nc\\n') <(printf 'a\\nx\\nc\\nd\\n')",
    stdout: "a\t\ta\nb\t      |\tx\nc\t\tc\n\t      >\td\n",
    status: 1,
  },
  {
    script: "diff -y --suppress-common-lines <(seq 3) <(seq 2 4)",
    stdout: "1\t\t\t\t\t\t\t      <\n\t\t\t\t\t\t\t      >\t4\n",
    status: 1,
  },
  {
    script: "diff -i <(echo A) <(echo a) && diff -w <(echo 'a b') <(echo ab) && diff -b <(echo 'a  b ') <(echo 'a b')",
  },
  {
    script:
      "diff -Z <(echo 'a ') <(echo a) && diff -B <(echo a) <(printf '\\na\\n') && diff --strip-trailing-cr <(printf 'a\\r\\n') <(echo a)",
  },
  {
    script: "diff -I '^#' <(printf '#1\\na\\nb\\n') <(printf '#2\\na\\nc\\n')",
    stdout: "3c3\n< b\n---\n> c\n",
    status: 1,
  },
  {
    script: "diff --old-line-format='-%L' --new-line-format='+%dn %L' --unchanged-line-format= <(seq 3) <(seq 2 4)",
    stdout: "-1\n+3 4\n",
    status: 1,
  },
  {
    script: "diff --changed-group-format='%>' --unchanged-group-format= --color=never <(seq 3) <(seq 2 4)",
    stdout: "4\n",
    status: 1,
  },
  {
    script: "printf 'a\\0' > a; printf 'b\\0' > b; diff a b; diff -q a b",
    stdout: "Binary files a and b differ\nFiles a and b differ\n",
    status: 1,
  },
  { script: "mkdir a b; touch 'a/x(1)' a/y; diff -x '*(1)' a b", stdout: "Only in a: y\n", status: 1 },
  {
    script:
      "mkdir -p a/s b/s a/k; echo 1 > a/s/f; echo 2 > b/s/f; echo 3 > b/k; echo 4 > a/only; diff a b; diff -r a b; diff -rq -x k a b",
    stdout:
      "File a/k is a directory while file b/k is a regular file\nOnly in a: only\nCommon subdirectories: a/s and b/s\nFile a/k is a directory while file b/k is a regular file\nOnly in a: only\ndiff -r a/s/f b/s/f\n1c1\n< 1\n---\n> 2\nOnly in a: only\nFiles a/s/f and b/s/f differ\n",
    status: 1,
  },
  { script: "mkdir -p a/s b; echo 1 > a/s/f; diff -rN a b", stdout: "diff -rN a/s/f b/s/f\n1d0\n< 1\n", status: 1 },
  { script: "mkdir d; echo 1 > d/f; echo 2 > f; diff f d", stdout: "1c1\n< 2\n---\n> 1\n", status: 1 },
  { script: "echo 1 > a; diff a missing", status: 2 },
  { script: "echo 1 > a; diff a", status: 2 },
  { script: "diff <(seq 100000) <(seq 100000 | sed 50000d)", stdout: "50000d49999\n< 50000\n", status: 1 },
  { script: "diff <(seq 6000) <(seq 6000 | tac) | md5sum", stdout: "d405c0ac82c18c50130ce22946ce8c97  -\n" },
  {
    script: "printf 'ab\\ncd\\n' > a; printf 'ab\\ncé\\n' > b; cmp a a; cmp a b; cmp -b a b; cmp -l a b; cmp -s a b",
    stdout: "a b differ: byte 5, line 2\na b differ: byte 5, line 2 is 144 d 303 M-C\n5 144 303\n6  12 251\n",
    status: 1,
  },
  {
    script: "printf 'ab\\n' > a; printf 'ab\\nc' | cmp a 2>&1",
    stdout: "cmp: EOF on a after byte 3, line 1\n",
    status: 1,
  },
  { script: "printf xab > a; printf abz > b; cmp -i 1:0 -n 2 a b" },
  { script: "cmp missing /dev/null", status: 2 },
  { script: "diff -u1 -L a -L b <(seq 5) <(seq 6)", stdout: "--- a\n+++ b\n@@ -5 +5,2 @@\n 5\n+6\n", status: 1 },
  {
    script:
      "printf 'a\\nb\\nc\\n' > 1; printf 'a\\nx\\ny\\nc\\n' > 2; diff --unchanged-group-format= --changed-group-format='%df,%dl %dF,%dL %dn %dN' 1 2",
    stdout: "2,2 2,3 1 2",
    status: 1,
  },
]);
