// The scripts of the sweep. The value is in the file `f` and in `$x`; `${w[@]}` is a great many words.
import { findShellCommand, shellCommandNames } from "../../src/bash/interpreter/commands.js";

/** What a command needs before its input, where that is more than nothing. Any other gets its flags from its help. */
const usual: Record<string, string[]> = {
  awk: [
    "1",
    "'{print NF}'",
    "-F, '{print $2}'",
    "-F '[,b]' '{print NF}'",
    "-v FS= '{print NF}'",
    "'{$2=1; print}'",
    "'{print length(), index($0,\"z\"), substr($0,9,9), substr($0,length()-2)}'",
    "'{print toupper($0)}'",
    "'{print gsub(/[a1 ]/,\"&&\")}'",
    '\'{print gensub(/(.)/,"\\\\1","g")}\'',
    "'{print split($0,p,\"a\")}'",
    "'{print split($0,p,\"\")}'",
    "'{print match($0,/z$/)}'",
    "'{printf $0}'",
    "'{printf \"%5s %d %c %.3s\", $0, $0, $0, $0}'",
    "'{n[$0]++; s+=$0} END {for (k in n) print k}'",
    '\'{print "a" ~ $0, $0 < $0 "a"}\'',
    "'{sub(/a/,$0); print}'",
    "'{print strftime($0), mktime($0), strtonum($0)}'",
    "-v RS= '{print NF}'",
    "-v RS='[ab]+' 'END {print NR}'",
    "--csv '{print NF}'",
    "-f f",
    '-v v="$x" 1',
  ],
  cut: ["-c 2-", "-b 2-9", "-d , -f 2-"],
  grep: ["'[a-z1]'", "-o '[a-z1 ]'", "-F ab", "-f f"],
  sed: ["'s/[a1 ]/&&/g'", "y/ab/ba/", "-n l", "'s/.*/\\U&/'", "'H;$!d;x'", "-f f"],
  tr: ["a-z A-Z <", "-d a <", "-s ' a' <", "-c a b <"],
  jq: [".", "-R length", "-Rs .", "-n --rawfile v f '$v|length'", '-n --arg v "$x" 1', "-f f"],
  iconv: ["-f utf-8 -t utf-16", "-f latin1 -t utf-8", "-c -f utf-8 -t ascii//TRANSLIT"],
  xargs: ["echo <", "-I{} echo {}{} <"],
  comm: ["f"],
  cmp: ["f"],
  join: ["f"],
  diff: ["<(cat f; echo z)"],
  paste: ["f"],
  read: ["a b <"],
  mapfile: ["<"],
  rg: ["'[a-z1]'"],
  yq: [".", "-p xml .", "-p csv .", "-p toml ."],
  htmlq: ["a <"],
  sqlite3: [":memory: <", ":memory: '.import --csv f t' <"],
  tar: ["-cf t", "-czf t", "-tf"],
};

/** These are another command under a second name, so their flags are not tried again. */
const aliases = new Set(["gawk", "egrep", "fgrep", "readarray", "typeset", "sha1sum", "sha384sum", "sha512sum"]);

const expansions = [
  ...["", "#*b", "##*b", "%a*", "%%a*", "#$x", "/a/b", "//a/bb", "//[a1 ]/&&", "//?/", "/#a/b", "/%b/c", "/a/$x"],
  ...["^", "^^", ",,", "^^[a-c]", ":5:9", ": -9", ":9", ":-y", "@Q", "@E", "@U", "@L", "@u", "@A", "@K", "@P"],
].flatMap((operator) => [`: "\${x${operator}}"`, `: "\${w[@]${operator}}"`]);

const language = String.raw`
: §{#x}
: §{!x}
: $x
: "$x"*
: "$x"{a,b}
: §{y:?$x}
y=a; : "§{y/"$x"/b}" "§{y/a/"$x"}" "§{y#"$x"}"
IFS=, ; : $x
IFS=$x; y='a b'; : $y
LC_ALL=C; : §{#x} "§{x:5:9}"
export LC_ALL=C; grep -c 'é' f; sed s/é/e/ f
export x; env; printenv x; bash -c :; awk 'BEGIN {print length(ENVIRON["x"])}'; jq -n 1
export x; echo '$x' | envsubst
TZ=$x date
PATH=$x; nothing
HOME=$x; cd; : ~
PS4=$x; set -x; :
set -x; : "$x"
set -x; y=$x
set -x; : "§{w[@]}"
set
set -- "§{w[@]}"; shift; : "$*" $@
declare -p x
declare -p w
export x; export -p
declare -u y=$x
declare -i y=$x
declare -n y=$x; : $y
declare -a y="($x)"
declare -A m; m[$x]=1; : "§{!m[@]}"; declare -p m
declare -A m=("§{w[@]}"); : "§{!m[@]}"
y[$x]=1
y=($x)
y=("§{w[@]}"); unset 'y[5]'; : "§{y[@]}" "§{!y[@]}"
y=$x; y+=z; [[ $y == *z ]]
: $((x))
: $(($x))
[[ $x == *z* ]]
[[ $x == $x ]]
[[ $x == "$x" ]]
[[ $x < §{x}a ]]
[[ $x =~ (a|1)+z ]]
[[ $x =~ ^(.*)$ ]]
[[ a =~ $x ]]
[[ a =~ "$x" ]]
[[ $x -eq 1 ]]
[[ -f $x || -v $x ]]
shopt -s nocasematch; [[ $x == *Z ]]
[ "$x" = "$x" ]; [ "$x" -gt 1 ]
case $x in *z) ;; ?*a?) ;; esac
for i in $x; do :; done
cat <<< "$x"
cat <<E¶$x¶E
: > "$x"
: < "$x"
: >&"$x"
"$x"
g() { local y=$1; }; g "$x"
y=$(cat f)
y=$(<f)
while read -r line; do :; done < f
echo -e "$x"
printf %q "$x"
printf %b "$x"
printf '%d %f %x %c %.5s %99999999s' "$x" "$x" "$x" "$x" "$x" "$x"
printf '%.90000000s' "$x"
printf "%($x)T"
printf -v y %s "$x"
printf '%s\n' "§{w[@]}"
trap "$x" EXIT; trap -p
getopts "$x" y -a
getopts a y "-$x"
expr length "$x"; expr "$x" : '.*'; expr index "$x" z
cat f >&2
cat f | cat | tee g | wc
cat f >&3
help "$x"
search "$x"
take --text "$x"
take --text - < f
take --number "$x"
take --list "$x"
take "$x"
take "--$x"
take < f
give | wc -c
`
  .trim()
  .split("\n")
  .map((line) => line.replaceAll("§", "$").replaceAll("¶", "\n"));

/** The hardest kinds, by shape. Every sample has them. */
export const hardest = [
  ["one word", "grep -o '[a-z]' f | wc -l"],
  ["quotes", 'printf %q "$x"'],
  ["quotes", "declare -p x"],
  ["quotes", ': "${x@Q}"'],
  ["escapes", 'echo -e "$x"'],
  ["escapes", 'printf "$x"'],
];

/** Each flag in a help page, with a small value and with the large one if it takes any. */
function flagsOf(help: string): string[] {
  return [...help.matchAll(/^ {2}(-[\w-]+)(?:, -[\w-]+)*( [A-Z]\S*)?/gm)].flatMap(([, flag, value]) =>
    value ? [`${flag} 2`, `${flag} "$x"`] : [flag],
  );
}

async function casesOf(name: string): Promise<string[]> {
  const forms = usual[name] ?? [""];
  const flags = aliases.has(name) ? [] : flagsOf((await findShellCommand(name))?.help() ?? "");
  const general = ["< f", '"$x"', '"$x" f', 'a "$x"', '"-$x"', '"${w[@]}"'];
  return [...general, ...forms.map((form) => `${form} f`), ...flags.map((flag) => `${flag} ${forms[0]} f`)].map(
    (rest) => `${name} ${rest}`.replace(/ +/g, " "),
  );
}

export async function allCases(): Promise<string[]> {
  return [...expansions, ...language, ...(await Promise.all(shellCommandNames.map(casesOf))).flat()];
}
