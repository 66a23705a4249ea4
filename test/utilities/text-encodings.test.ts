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
