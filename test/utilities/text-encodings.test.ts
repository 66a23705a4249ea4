import { testCases } from "../support/cases.js";

testCases("base64", [
  { script: "echo é | base64", stdout: "w6kK\n" },
  { script: "printf abcdef | base64 -w3; printf a | base64 -w0", stdout: "YWJ\njZG\nVm\nYQ==" },
  { script: "printf 'YQ==\\n/w==\\n' | base64 -d | od -An -tx1", stdout: " 61 ff\n" },
  { script: "printf YWJjZA | base64 -d", stdout: "abcd", status: 1 },
  { script: "printf 'Y W*Jj' | base64 -di", stdout: "abc" },
  { script: 'head -c 200000 /dev/urandom > f; [ "$(base64 f | base64 -d | md5sum)" = "$(md5sum < f)" ]' },
]);

testCases("checksums", [
  { script: "printf '\\377é' | md5sum", stdout: "bb1051f0da871a807acc825cf0bf5b98  -\n" },
  { script: "echo a > f; sha1sum f nope", stdout: "3f786850e387550fdab836ed7e6dc881de23001b  f\n", status: 1 },
  {
    script: "echo a | sha256sum --tag",
    stdout: "SHA256 (-) = 87428fc522803d31065e7bce3cf03fe475096631e5e07bbd7a0fde60c4cf25c7\n",
  },
  { script: "echo a | sha512sum | cut -c1-16", stdout: "162b0b32f02482d5\n" },
  {
    script: "echo a > f; echo b > g; md5sum f g > sums; echo c > g; md5sum -c sums 2>&1",
    stdout: "f: OK\ng: FAILED\nmd5sum: WARNING: 1 computed checksum did NOT match\n",
    status: 1,
  },
  {
    script: "echo a > 'x\\y'; sha1sum x* | tee sums; sha1sum -c --quiet sums",
    stdout: "\\3f786850e387550fdab836ed7e6dc881de23001b  x\\\\y\n",
  },
  { script: "echo nonsense | md5sum -c", status: 1 },
  {
    script: "touch a b; md5sum a b > sums; rm b; md5sum -c sums; echo $?; md5sum -c --ignore-missing sums",
    stdout: "a: OK\nb: FAILED open or read\n1\na: OK\n",
  },
]);

testCases("od", [
  { script: "printf abc | od", stdout: "0000000 061141 000143\n0000003\n" },
  { script: "printf 'a\\té\\n' | od -c", stdout: "0000000   a  \\t 303 251  \\n\n0000005\n" },
  { script: "printf 'ab\\377' | od -An -tx1 -c", stdout: "  61  62  ff\n   a   b 377\n" },
  { script: "printf abcdefgh | od -Ad -j2 -N4 -td2", stdout: "0000002  25699  26213\n0000006\n" },
  {
    script: "printf 'ab\\n' | od -Ax -tx1z",
    stdout: "000000 61 62 0a                                         >ab.<\n000003\n",
  },
  {
    script: "head -c 64 /dev/zero | od -tu8",
    stdout: "0000000                    0                    0\n*\n0000100\n",
  },
  { script: "echo abc | od -tf4", status: 1, stderr: /unsupported type/, differs: "floating-point types are refused" },
  { script: "printf 'a\\0\\177' > a; echo b > b; od -a a b", stdout: "0000000   a nul del   b  nl\n0000005\n" },
]);

testCases("xxd", [
  {
    script: "echo 'héllo, wide world' | xxd",
    stdout:
      "00000000: 68c3 a96c 6c6f 2c20 7769 6465 2077 6f72  h..llo, wide wor\n00000010: 6c64 0a                                  ld.\n",
  },
  { script: "printf 'ab\\377' | xxd -ps -u", stdout: "6162FF\n" },
  { script: "printf abcdef > f; xxd -s -4 -l3 -g1 -c2 f", stdout: "00000002: 63 64  cd\n00000004: 65     e\n" },
  { script: "printf a | xxd -b", stdout: "00000000: 01100001                                               a\n" },
  { script: "echo '61 62 0x63' | xxd -r -p", stdout: "abc" },
  { script: "seq 10 | xxd | xxd -r | paste -sd,", stdout: "1,2,3,4,5,6,7,8,9,10\n" },
]);

testCases("iconv", [
  { script: "printf 'caf\\xe9 \\x80\\n' | iconv -f windows-1252 -t utf-8", stdout: "café €\n" },
  { script: "echo 'Zoë “ß” — 5€ 李… 😀' | iconv -f utf-8 -t ascii//TRANSLIT", stdout: 'Zoe "ss" -- 5EUR ?... ?\n' },
  { script: "echo 'aéb' | iconv -t ascii", stdout: "a", status: 1 },
  { script: "echo 'aéb' | iconv -c -t ascii", stdout: "ab\n" },
  { script: "echo 'aéb' | iconv -t ascii//IGNORE | cat", stdout: "ab\n" },
  { script: "printf 'a\\xffé\\n' | iconv -f utf-8 -t utf-8 -c", stdout: "aé\n" },
  { script: "printf 'a\\xffé\\n' | iconv -f utf-8 -t utf-8", stdout: "a", status: 1 },
  {
    script: "echo é😀 | iconv -t utf-16 | tee f | od -An -tx1; iconv -f utf-16 f",
    stdout: " ff fe e9 00 3d d8 00 de 0a 00\né😀\n",
  },
  {
    script: "echo é | iconv -t UTF-16LE | od -An -tx1; echo é > f; iconv -t latin1 -o g f; od -An -tx1 g",
    stdout: " e9 00 0a 00\n e9 0a\n",
  },
  {
    script:
      "printf '\\xef\\xbb\\xbfa' | iconv -f utf-8 -t utf-8 | od -An -tx1; printf '\\xff\\xfea\\0' | iconv -f utf-16le | od -An -tx1; printf '\\x80\\x9f' | iconv -f ISO-8859-1 | od -An -tx1",
    stdout: " ef bb bf 61\n ef bb bf 61\n c2 80 c2 9f\n",
  },
  { script: "echo a | iconv -f nope", status: 1 },
  { script: "printf '\\xef\\xbf\\xbd\\n' | iconv -t ascii//TRANSLIT", stdout: "?\n" },
]);

testCases("hexdump", [
  {
    script: "printf 'héllo\\r\\n' | hexdump -C",
    stdout: "00000000  68 c3 a9 6c 6c 6f 0d 0a                           |h..llo..|\n00000008\n",
  },
  {
    script: "head -c 50 /dev/zero | hexdump -C; hexdump -C /dev/null; seq 20 > f; hexdump -C -s 2 -n 17 f",
    stdout:
      "00000000  00 00 00 00 00 00 00 00  00 00 00 00 00 00 00 00  |................|\n*\n00000030  00 00                                             |..|\n00000032\n00000002  32 0a 33 0a 34 0a 35 0a  36 0a 37 0a 38 0a 39 0a  |2.3.4.5.6.7.8.9.|\n00000012  31                                                |1|\n00000013\n",
  },
  { script: "echo a | hexdump", status: 1, stderr: /Add -C/, differs: "only -C" },
]);
