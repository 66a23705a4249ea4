import { testCases } from "../support/cases.js";

testCases("file commands", [
  {
    script: "mkdir -pv a/b//c/ a/d; mkdir a; echo $?; mkdir x/y; echo $?",
    stdout:
      "mkdir: created directory 'a'\nmkdir: created directory 'a/b'\nmkdir: created directory 'a/b//c/'\nmkdir: created directory 'a/d'\n1\n1\n",
  },
  {
    script: "mkdir -p -m 700 a/b; stat -c '%a %n' a a/b; touch f; mkdir -p f/x; echo $?; mkdir -p f; echo $?",
    stdout: "755 a\n700 a/b\n1\n1\n",
  },
  { script: "mkdir -p a/../b/./c; ls -R", stdout: ".:\na\nb\n\n./a:\n\n./b:\nc\n\n./b/c:\n" },
  {
    script: "mkdir -p d/e; touch d/e/f; rm d; echo $?; rm -d d; echo $?; rm -rv d; rm -f nope; echo $?; rm nope",
    stdout: "1\n1\nremoved 'd/e/f'\nremoved directory 'd/e'\nremoved directory 'd'\n0\n",
    status: 1,
  },
  { script: "mkdir d; touch d/f; ln -s d l; rm -r l; ls d; cd d; rm -rf .; echo $?; ls", stdout: "f\n1\nf\n" },
  { script: "rm -f; echo $?; rm", stdout: "0\n", status: 1 },
  { script: "touch -- -x; rm -v -- -x", stdout: "removed '-x'\n" },
  {
    script: "mkdir -p a/b/c; rmdir a; echo $?; rmdir -pv a/b/c; ls; touch f; rmdir f",
    stdout: "1\nrmdir: removing directory, 'a/b/c'\nrmdir: removing directory, 'a/b'\nrmdir: removing directory, 'a'\n",
    status: 1,
  },
  { script: "mkdir -p a/b; touch a/f; rmdir -p --ignore-fail-on-non-empty a/b; echo $?; ls a", stdout: "0\nf\n" },
  {
    script:
      "touch -d '2024-03-15 10:30:45.5' a; touch -r a b; touch -r a -d '+1 day' c; touch -t 202401020304.05 d; stat -c '%n %y' a b c d",
    stdout:
      "a 2024-03-15 10:30:45.500000000 +0000\nb 2024-03-15 10:30:45.500000000 +0000\nc 2024-03-16 10:30:45.500000000 +0000\nd 2024-01-02 03:04:05.000000000 +0000\n",
  },
  { script: "touch -c a; ls; touch x/y; echo $?; touch -d nonsense a; echo $?; ls", stdout: "1\n1\n" },
  {
    script: "touch -d @100 f; touch -a f; stat -c %Y f; TZ=Asia/Tokyo touch -d 1970-01-02 f; stat -c %Y f",
    stdout: "100\n54000\n",
  },
  {
    script:
      "touch f; for m in 600 +x u=rw,go= a+r g+w,o-r =r u+s,+t g=u a+X 0 -w+r; do chmod $m f; stat -c '%a %A' f; done",
    stdout:
      "600 -rw-------\n711 -rwx--x--x\n600 -rw-------\n644 -rw-r--r--\n660 -rw-rw----\n444 -r--r--r--\n5444 -r-Sr--r-T\n5444 -r-Sr--r-T\n5444 -r-Sr--r-T\n0 ----------\n444 -r--r--r--\n",
  },
  {
    script:
      "touch f; chmod 755 f; chmod -x f; stat -c %a f; chmod -v 644 f; chmod -c 600 f; chmod u+q f; echo $?; chmod 600 nope",
    stdout:
      "644\nmode of 'f' retained as 0644 (rw-r--r--)\nmode of 'f' changed from 0644 (rw-r--r--) to 0600 (rw-------)\n1\n",
    status: 1,
  },
  {
    script: "mkdir -p d/e; touch d/f; chmod -R go-rx d; chmod -R g+X d; stat -c '%a %n' d d/e d/f",
    stdout: "710 d\n710 d/e\n600 d/f\n",
  },
  {
    script: "echo hi > a; cp -v a b; mkdir d; cp -v a b d/; cat d/a d/b; cp d e; echo $?; cp a a; echo $?; cp a b nope",
    stdout: "'a' -> 'b'\n'a' -> 'd/a'\n'b' -> 'd/b'\nhi\nhi\n1\n1\n",
    status: 1,
  },
  {
    script: "mkdir -p s/t; echo 1 > s/t/f; cp -rv s d; cp -r s d; cp -r s/. e; cp -rT s e; find d e | sort",
    stdout: "'s' -> 'd'\n's/t' -> 'd/t'\n's/t/f' -> 'd/t/f'\nd\nd/s\nd/s/t\nd/s/t/f\nd/t\nd/t/f\ne\ne/t\ne/t/f\n",
  },
  {
    script:
      "mkdir s; echo 1 > s/f; ln -s f s/l; cp -r s a; cp -rL s b; cp s/l c; cp -P s/l p; stat -c '%n %F' a/l b/l c p",
    stdout: "a/l symbolic link\nb/l regular file\nc regular file\np symbolic link\n",
  },
  {
    script: "echo 1 > a; chmod 750 a; touch -d @5 a; cp -p a b; cp a c; stat -c '%a %Y' b; stat -c %a c",
    stdout: "750 5\n750\n",
  },
  { script: "mkdir s; touch -d @5 s/f s; cp -a s d; stat -c %Y d d/f", stdout: "5\n5\n" },
  {
    script:
      "echo old > b; echo new > a; cp -n a b; echo $?; cat b; touch -d @1 a; cp -u a b; cat b; cp -bv a b; cat b b~",
    stdout: "0\nold\nold\n'a' -> 'b' (backup: 'b~')\nnew\nold\n",
  },
  {
    script: "echo 1 > a; cp a b; cp --backup=numbered a b; cp --backup=numbered a b; ls",
    stdout: "a\nb\nb.~1~\nb.~2~\n",
  },
  {
    script: "mkdir -p a/b out; touch a/b/f; cp --parents a/b/f out; find out; cp -t out a/b/f; ls out",
    stdout: "out\nout/a\nout/a/b\nout/a/b/f\na\nf\n",
  },
  {
    script:
      "mkdir a b o; echo a > a/f; echo b > b/f; cp a/f b/f o; echo $?; cat o/f; mv a/f b/f o; echo $?; cat o/f b/f",
    stdout: "1\na\n1\na\nb\n",
  },
  {
    script:
      "echo x > f; cp /dev/null f; wc -c < f; echo in | cp /dev/stdin g; cp g /dev/stdout | cat; cp <(echo sub) h; cat h",
    stdout: "0\nin\nsub\n",
  },
  {
    script: "printf '\\xff\\x00\\xfe' > a; cp a b; stat -c %s b; cp a nope/; echo $?; mkdir d; cp -r d a",
    stdout: "3\n1\n",
    status: 1,
  },
  { script: "mkdir d; cp -r d d/e", status: 1 },
  {
    script: "echo 1 > a; mv -v a b; mkdir d; mv -v b d; mv d e; ls -R; mv nope x",
    stdout: "renamed 'a' -> 'b'\nrenamed 'b' -> 'd/b'\n.:\ne\n\n./e:\nb\n",
    status: 1,
  },
  {
    script: "echo 1 > a; echo 2 > b; mv -n a b; echo $?; cat b; mv -b a b; cat b b~; mv b b",
    stdout: "0\n2\n1\n2\n",
    status: 1,
  },
  {
    script:
      "mkdir -p a/b c/a/x; mv a a/b; echo $?; mv a c; echo $?; touch f; mv f nope/; echo $?; mv -T a f; echo $?; mv -t c f; ls c",
    stdout: "1\n1\n1\n1\na\nf\n",
  },
  {
    script: "echo 1 > f; ln -sv f l; cat l; ln -s f l; echo $?; ln -sf g l; readlink l; readlink f",
    stdout: "'l' -> 'f'\n1\n1\ng\n",
    status: 1,
  },
  {
    script:
      "mkdir a b; ln -s a cur; ln -sfn b cur; readlink cur; ln -s ../x cur; ls b; touch a/f; ln -sr a/f b/l; readlink b/l; ln -s a/f; readlink f",
    stdout: "b\nx\n../a/f\na/f\n",
  },
  {
    script:
      'mkdir -p a/b; ln -s a/b l; for p in l l/new l/../x l/no/such; do for o in -f -e -m; do r=$(readlink $o $p); echo "$? ${r#$PWD/}"; done; done',
    stdout: "0 a/b\n0 a/b\n0 a/b\n0 a/b/new\n1 \n0 a/b/new\n0 a/x\n1 \n0 a/x\n1 \n1 \n0 a/b/no/such\n",
  },
  {
    script:
      "mkdir -p a/b c; ln -s a/b l; realpath --relative-to=c l a . c; realpath -s --relative-to=. l; realpath --relative-base=a a/b /tmp; realpath -m /x/../y//z/; realpath x/y",
    stdout: "../a/b\n../a\n..\n.\nl\nb\n/tmp\n/y/z\n",
    status: 1,
  },
  { script: "ln -s a b; ln -s b a; realpath a", status: 1 },
  {
    script:
      "basename /a/b.txt; basename /a/b.txt .txt; basename a/b//; basename /; basename ''; basename .txt .txt; basename -s .c a.c d/b.c; basename -a x/y z; basename a b c",
    stdout: "b.txt\nb\nb\n/\n\n.txt\na\nb\ny\nz\n",
    status: 1,
  },
  { script: "dirname a/b a /a / a//b// '' //a a/. ; dirname", stdout: "a\n.\n/\n/\na\n.\n/\na\n", status: 1 },
  {
    script:
      'f=$(mktemp); [[ $f == /tmp/tmp.?????????? ]] && stat -c %a "$f"; rm "$f"; d=$(mktemp -d -p .); stat -c \'%a %F\' "$d"',
    stdout: "600\n700 directory\n",
  },
  {
    script:
      "mktemp a.XXXX.json | tr -c '.\\n' x; mktemp -u --suffix=.csv bXXX | wc -c; ls | wc -l; mktemp aXX; echo $?; mktemp no/XXX",
    stdout: "x.xxxx.xxxx\n9\n1\n1\n",
    status: 1,
  },
  {
    script:
      "printf 'héllo' > f; ln -s f l; : > e; stat -c '%n|%s|%F|%A|%h' f l e; stat -Lc %s l; stat -c %N l; stat --printf '%5s|%-4n|%04a\\n' f; stat nope",
    stdout:
      "f|6|regular file|-rw-r--r--|1\nl|1|symbolic link|lrwxrwxrwx|1\ne|0|regular empty file|-rw-r--r--|1\n6\n'l' -> 'f'\n    6|f   |0644\n",
    status: 1,
  },
  {
    script: "touch -d @1700000000.25 f; stat -c '%Y %.3Y %y' f; TZ=Asia/Kolkata stat -c %y f",
    stdout: "1700000000 1700000000.250 2023-11-14 22:13:20.250000000 +0000\n2023-11-15 03:43:20.250000000 +0530\n",
  },
  {
    script:
      "mkdir -p d/e; head -c 5000 /dev/zero > d/e/f; du d; du -a d; du -sh d; du -b d/e/f; du -d0 -c d; du -m d/e/f; du -BK d/e/f; du --exclude=f -s d; du nope",
    stdout:
      "12\td/e\n16\td\n8\td/e/f\n12\td/e\n16\td\n16K\td\n5000\td/e/f\n16\td\n16\ttotal\n1\td/e/f\n8K\td/e/f\n8\td\n",
    status: 1,
  },
  {
    script: "head -c 1500000 /dev/zero > f; du -h f; du -h --apparent-size f; ls -sh f",
    stdout: "1.5M\tf\n1.5M\tf\n1.5M f\n",
  },
  {
    script:
      "echo 'héllo' > f; truncate -s 3 f; cat f; echo; truncate -s +2 f; stat -c %s f; truncate -s -1 f; stat -c %s f; truncate -s 1K g; truncate -s %100 g; stat -c %s g; truncate -s 0 f; wc -c < f; truncate f",
    stdout: "hé\n5\n4\n1100\n0\n",
    status: 1,
  },
  {
    script: "mkdir d; touch b a .h B d/x; ls; ls -a; ls -A; ls -r; ls -p; ls -d d; ls -m",
    stdout: "B\na\nb\nd\n.\n..\n.h\nB\na\nb\nd\n.h\nB\na\nb\nd\nd\nb\na\nB\nB\na\nb\nd/\nd\nB, a, b, d\n",
  },
  { script: "mkdir d e; touch f d/x; ls d f e nope", stdout: "f\n\nd:\nx\n\ne:\n", status: 2 },
  {
    script: "mkdir -p a/b/c a/.h; touch a/f a/b/g; ls -R; ls -R a/; ls -Ra a/b",
    stdout:
      ".:\na\n\n./a:\nb\nf\n\n./a/b:\nc\ng\n\n./a/b/c:\na/:\nb\nf\n\na/b:\nc\ng\n\na/b/c:\na/b:\n.\n..\nc\ng\n\na/b/c:\n.\n..\n",
  },
  {
    script: "touch -d @3 a; touch -d @1 b; touch -d @2 c; ls -t; ls -tr; echo 123 > b; echo 1 > c; ls -S",
    stdout: "a\nc\nb\nb\nc\na\nb\nc\na\n",
  },
  {
    script: "touch f10 f2 f1.b f1.a; ls -v; ls -X; ls -I '*.a'; mkdir z; ls --group-directories-first",
    stdout: "f1.a\nf1.b\nf2\nf10\nf10\nf2\nf1.a\nf1.b\nf1.b\nf10\nf2\nz\nf1.a\nf1.b\nf10\nf2\n",
  },
  {
    script: "mkdir d; touch x d/in; chmod +x x; ln -s d l; ls -F; ls l; ls -d l; ls -F l; ls -Q",
    stdout: 'd/\nl@\nx*\nin\nl\nl@\n"d"\n"l"\n"x"\n',
  },
  {
    script:
      "head -c 12345 /dev/zero > big; echo hi > small; mkdir d; ln -s big l; touch -h -d 2020-03-05 big small d l; ls -go; ls -goh big; ls -go --time-style=long-iso small; ls -go --full-time small; ls -go --time-style=+%s l",
    stdout:
      "total 24\n-rw-r--r-- 1 12345 Mar  5  2020 big\ndrwxr-xr-x 2  4096 Mar  5  2020 d\nlrwxrwxrwx 1     3 Mar  5  2020 l -> big\n-rw-r--r-- 1     3 Mar  5  2020 small\n-rw-r--r-- 1 13K Mar  5  2020 big\n-rw-r--r-- 1 3 2020-03-05 00:00 small\n-rw-r--r-- 1 3 2020-03-05 00:00:00.000000000 +0000 small\nlrwxrwxrwx 1 3 1583366400 l -> big\n",
  },
  { script: "ls --nonsense", status: 2 },
  { script: "mkdir d; ln -s d l; rmdir l/; echo $?; mv l/ m; echo $?; ls", stdout: "1\n1\nd\nl\n" },
  { script: "ln -s nope l; echo a > f; cp f l; echo $?; ls", stdout: "1\nf\nl\n" },
  {
    script: "printf 'é%.0s' {1..70000} > f; stat -c %s f; truncate -s 131073 f; stat -c %s f; echo >> f; stat -c %s f",
    stdout: "140000\n131073\n131074\n",
  },
  { script: "touch a; ln a b", status: 1, stderr: /hard links are not supported\n.*ln -s/, differs: "no hard links" },
  { script: "rm -rf /; ls -d /tmp", stdout: "/tmp\n", stderr: /dangerous/, differs: "not to be tried on a host" },
  { script: "touch b; touch a; touch c; ls -t", stdout: "c\na\nb\n", differs: "a host's clock is coarser" },
  {
    script: "touch -d @0 f; ls -l f",
    stdout: "-rw-r--r-- 1 workspace workspace 0 Jan  1  1970 f\n",
    differs: "one user",
  },
  { script: "truncate -s 1T f", status: 125, stderr: /valueSize/, differs: "no sparse files" },
  {
    script: "p=$(printf 'a/%.0s' {1..1100}); mkdir -p $p; cp -r a b; mv b $p; du -s a; rm -r a; ls",
    stdout: "8800\ta\n",
  },
]);

testCases("the starting folders", [{ script: "test -k /tmp" }]);
