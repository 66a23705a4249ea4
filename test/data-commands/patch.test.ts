import { testCases } from "../support/cases.js";
import { pair } from "./fixtures.js";

testCases("patch", [
  { script: `${pair}; diff -u a b > p; patch a p; cmp a b && echo same`, stdout: "patching file a\nsame\n" },
  {
    script: `${pair}; diff -u a b > p; patch < p; patch -R a < p; seq 20 | cmp - a`,
    stdout: "patching file a\npatching file a\n",
  },
  {
    script: `${pair}; diff a b | patch a; cmp a b; seq 20 > a; diff -c a b | patch a; cmp a b`,
    stdout: "patching file a\npatching file a\n",
  },
  {
    script: `${pair}; diff -u a b > p; patch --dry-run a p; patch -o c a p; cmp b c; patch -s -b a p; ls`,
    stdout: "checking file a\npatching file c (read from a)\na\na.orig\nb\nc\np\n",
  },
  {
    script: `${pair}; diff -u a b > p; sed -i '1i x\\ny' a; patch a p; ls; head -6 a`,
    stdout:
      "patching file a\nHunk #1 succeeded at 3 with fuzz 1 (offset 2 lines).\nHunk #2 succeeded at 17 (offset 2 lines).\na\na.orig\nb\np\nx\ny\n1\n2\nthree\n4\n",
  },
  {
    script: `${pair}; diff -u a b > p; sed -i 's/^1$/one/' a; patch a p; head -4 a`,
    stdout: "patching file a\nHunk #1 succeeded at 1 with fuzz 2.\none\n2\nthree\n4\n",
  },
  {
    script: `${pair}; diff -u a b > p; sed -i 's/^3$/drei/' a; patch a p; echo $?; tail -n +3 a.rej; ls`,
    stdout:
      "patching file a\nHunk #1 FAILED at 1.\n1 out of 2 hunks FAILED -- saving rejects to file a.rej\n1\n@@ -1,6 +1,6 @@\n 1\n 2\n-3\n+three\n 4\n 5\n 6\na\na.orig\na.rej\nb\np\n",
  },
  {
    script: `${pair}; diff -u a b > p; patch a p; patch -N a p; echo $?; cmp a b`,
    stdout:
      "patching file a\npatching file a\nReversed (or previously applied) patch detected!  Skipping patch.\n2 out of 2 hunks ignored -- saving rejects to file a.rej\n1\n",
  },
  {
    script: `${pair}; diff -u a b > p; patch a p; patch a < p; echo $?; cmp a b`,
    stdout:
      "patching file a\npatching file a\nReversed (or previously applied) patch detected!  Assume -R? [n] \nApply anyway? [n] \nSkipping patch.\n2 out of 2 hunks ignored -- saving rejects to file a.rej\n1\n",
  },
  {
    script:
      "mkdir -p a/s b/s; echo 1 > a/s/f; echo 2 > b/s/f; echo n > b/new; echo o > a/old; diff -ruN a b > p; cp -r a w; patch -d w -p1 < p; diff -r w b && echo same",
    stdout: "patching file new\npatching file old\npatching file s/f\nsame\n",
  },
  {
    script:
      "mkdir s; printf 'x\\ny\\n' > s/f; patch -p1 <<'EOF'\ndiff --git a/s/f b/s/f\nindex 1..2 100644\n--- a/s/f\n+++ b/s/f\n@@ -1,2 +1,2 @@\n x\n-y\n+z\n\\ No newline at end of file\ndiff --git a/n/g b/n/g\nnew file mode 100755\n--- /dev/null\n+++ b/n/g\n@@ -0,0 +1 @@\n+hi\nEOF\ncat s/f n/g; stat -c %a n/g",
    stdout: "patching file s/f\npatching file n/g\nx\nzhi\n755\n",
  },
  {
    script:
      "echo x > f; printf 'diff --git a/f b/g\\nsimilarity index 100%%\\nrename from f\\nrename to g\\n' | patch -p1; ls",
    stdout: "patching file g (renamed from f)\ng\n",
  },
  { script: "echo junk | patch; echo $?", stdout: "2\n" },
  {
    script: `${pair}; diff -u a b > p; patch -p0 -i p; cmp a b; patch -R -p0 -i p a; patch -R --dry-run -f a p; echo $?`,
    stdout:
      "patching file a\npatching file a\nchecking file a\nHunk #1 FAILED at 1.\nHunk #2 FAILED at 15.\n2 out of 2 hunks FAILED\n1\n",
  },
  {
    script: `${pair}; diff -U0 a b | patch a; cmp a b; diff -U1 b /dev/null | patch -E b; ls`,
    stdout: "patching file a\npatching file b\na\n",
  },
  {
    script: `${pair}; diff -u a b | patch -s -o - a | wc -l; diff -u a b | patch --forward --batch --no-backup-if-mismatch -r - b; echo $?; ls`,
    stdout:
      "21\npatching file b\nReversed (or previously applied) patch detected!  Skipping patch.\n2 out of 2 hunks ignored\n1\na\nb\n",
  },
  {
    script: "printf 'a\\nb\\nc\\nd\\ne\\n' > f; patch f <<'E2'\n@@ -2,3 +2,3 @@\n b\n-c\n+C\n d\nE2\ncat f",
    stdout: "patching file f\na\nb\nC\nd\ne\n",
  },
  {
    script: "printf 'a\\n\\nc\\n' > f; patch <<'E2'\n--- f\n+++ f\n@@ -1,3 +1,4 @@\n a\n\n+b\n c\nE2\ncat f",
    stdout: "patching file f\na\n\nb\nc\n",
  },
  {
    script: "printf 'a\\nb\\n' > f; patch -p1 <<'E2'\n--- a/f\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-a\n-b\nE2\nls",
    stdout: "patching file f\n",
  },
  {
    script:
      "printf 'if  x:\\n\\ty\\n' > f; printf -- '--- f\\n+++ f\\n@@ -1,2 +1,2 @@\\n if x:\\n-  y\\n+  z\\n' | patch -l; cat f",
    stdout: "patching file f\nif  x:\n  z\n",
  },
  {
    script:
      "printf 'a\\nb' > f; printf 'a\\nb\\nc\\n' > g; diff -u f g | patch f; cmp f g; printf -- '--- nope\\n+++ nope\\n@@ -1 +1 @@\\n-a\\n+b\\n' | patch >/dev/null; echo $?",
    stdout: "patching file f\n1\n",
  },
  {
    script:
      "printf 'port=80\\nhost=a\\n' > c.ini; cp c.ini n.ini; sed -i s/80/81/ n.ini; diff -u c.ini n.ini > fix.patch; patch c.ini < fix.patch; cat c.ini",
    stdout: "patching file c.ini\nport=81\nhost=a\n",
  },
  {
    script:
      "printf 'a\\nb\\nc\\n' > f.txt; cat > x.diff <<'E2'\n--- a/f.txt\n+++ b/f.txt\n@@ -1,3 +1,4 @@\n a\n b\n+b2\n c\nE2\npatch -p1 --dry-run < x.diff && patch -p1 < x.diff && patch -p1 -R < x.diff; cat f.txt",
    stdout: "checking file f.txt\npatching file f.txt\npatching file f.txt\na\nb\nc\n",
  },
  {
    script:
      "seq 30 > f; printf -- '--- f\\n+++ f\\n@@ -5,3 +5,3 @@ ctx\\n 20\\n-21\\n+x\\n 22\\n' | patch -p0; sed -n 21p f",
    stdout: "patching file f\nHunk #1 succeeded at 20 (offset 15 lines).\nx\n",
  },
  {
    script:
      "mkdir o n; seq 5 | tee o/a o/b > /dev/null; seq 6 > n/a; seq 2 5 > n/b; diff -ru o n > p; cd o; patch -p1 -i ../p; cd ..; diff -r o n; echo $?",
    stdout: "patching file a\npatching file b\n0\n",
  },
  {
    script: "printf -- '--- /dev/null\\n+++ new.txt\\n@@ -0,0 +1,2 @@\\n+a\\n+b\\n' | patch -p0; cat new.txt",
    stdout: "patching file new.txt\na\nb\n",
  },
  {
    script: `${pair}; diff -u a b > p; echo other > a; patch a p; echo $?; cat a; ls`,
    stdout:
      "patching file a\nHunk #1 FAILED at 1.\nHunk #2 FAILED at 15.\n2 out of 2 hunks FAILED -- saving rejects to file a.rej\n1\nother\na\na.orig\na.rej\nb\np\n",
  },
  {
    script: `${pair}; diff -u a b > p; patch --backup --suffix=.bak a p; patch --reverse --silent a p; cmp a a.bak; ls`,
    stdout: "patching file a\na\na.bak\nb\np\n",
  },
  {
    script: `${pair}; diff -u --label a/a --label b/a a b | patch -p1 --fuzz=0; cmp a b; : | patch a; echo $?`,
    stdout: "patching file a\n0\n",
  },
  {
    script: `${pair}; diff -u a b > p; sed -i 1,1d a; patch -F3 a p; head -3 a`,
    stdout:
      "patching file a\nHunk #1 FAILED at 1.\nHunk #2 succeeded at 14 (offset -1 lines).\n1 out of 2 hunks FAILED -- saving rejects to file a.rej\n2\n3\n4\n",
  },
  {
    script: "printf 'a\\r\\nb\\r\\n' > f; printf 'a\\r\\nc\\r\\n' > g; diff -u f g | patch f; cmp f g",
    stdout: "patching file f\n",
  },
  {
    script:
      "seq 20 > f; sed 's/^10$/X/' f | diff -u f - > p; sed -i 1,3d f; patch f p; sed -n 7p f; patch -t f p; sed -n 7p f",
    stdout:
      "patching file f\nHunk #1 succeeded at 4 (offset -3 lines).\nX\npatching file f\nReversed (or previously applied) patch detected!  Assuming -R.\nHunk #1 succeeded at 4 (offset -3 lines).\n10\n",
  },
  {
    script: "mkdir -p a/d b; echo x > a/d/f; diff -ruN a b > p; cd a; patch -p1 < ../p; ls",
    stdout: "patching file d/f\n",
  },
  {
    script:
      "echo x > é; printf '%s\\r\\n' '--- \"a/\\303\\251\"' '+++ \"b/\\303\\251\"' '@@ -1 +1 @@' -x +y | patch -sp1 > log; cat é",
    stdout: "y\n",
  },
]);

testCases("patch refuses", [
  {
    script: "seq 2 > f; printf -- '@@ -1 +1 @@\\n-1\\n+a\\n+b\\n' | patch f; cat f",
    stdout: "1\n2\n",
    stderr: /counts in "@@ -1 \+1 @@"/,
    differs: "GNU applies part of the hunk in silence",
  },
  {
    script:
      "mkdir d; echo 1 > f; cd d; printf -- '--- ../f\\n+++ ../f\\n@@ -1 +1 @@\\n-1\\n+2\\n' | patch -p0 > /dev/null; cat ../f",
    stdout: "1\n",
    stderr: /outside/,
  },
  {
    script: "mkdir d; echo 1 > d/f; printf -- '--- a/d/f\\n+++ b/d/f\\n@@ -1 +1 @@\\n-1\\n+2\\n' | patch > /dev/null",
    status: 1,
    stderr: /Use -p1/,
  },
]);
