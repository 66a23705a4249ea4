const forData = "For data, use jq, yq (YAML, CSV, XML, TOML), sqlite3 or awk.";

/** Programs that a model may expect, and that only a real machine has. */
const hostPrograms =
  /^(curl|wget|pip3?|npm|npx|uvx?|go|java|gcc|make|git|gh|ssh|scp|rsync|nc|ping|dig|nslookup|docker|kubectl|aws|gcloud|az|sudo|apt|apt-get|brew|psql|mysql|ps|top|uname|hostname|open|vim?|nano)$/;

/** What to type in place of a command that is left out. */
const substitutes: [names: RegExp, advice: string][] = [
  [hostPrograms, `This shell has no host access or network. Find a tool with: search WORDS. ${forData}`],
  [
    /^(python[\d.]*|node|nodejs|deno|bun|ruby|perl|php)$/,
    `This shell has no host access or network, and runs no other language. ${forData} For example: yq -p csv -o json FILE | jq 'map(.total) | add'. yq -p python reads printed literals.`,
  ],
  [
    /^(mlr|xsv|qsv|xan|csvtk|csvq|csv(cut|grep|json|look|sort|stat|format|tool)|in2csv)$/,
    `Try: yq -p csv -o csv 'map(select(.total > 5) | pick(["id", "total"])) | sort_by(.total)' FILE. For JSON, use -o json.`,
  ],
  [
    /^(csvsql|csvjoin|duckdb|datamash)$/,
    "Try: sqlite3 -header -csv :memory: '.import --csv FILE t' 'select count(*) from t'",
  ],
  [
    /^(xmllint|xmlstarlet|xq|xpath|xml2json)$/,
    "Try: yq -p xml -o json '.root.item[].+@id' FILE. +@ marks an attribute. For HTML, use htmlq.",
  ],
  [
    /^(pup|xidel|hxselect)$/,
    "Try: htmlq --text 'div.item' < FILE, or htmlq --attribute href a. For tables: yq -p html -o json",
  ],
  [/^(lynx|w3m|e?links|pandoc|html2markdown|markitdown)$/, "For HTML as text with its links, try: html2text FILE"],
  [/^(tomlq|dasel|yaml2json|yamllint)$/, "Try: yq -o json FILE. -p names the format of the input."],
  [/^alias$/, `Define a function: name() { command "$@"; }`],
  [/^(cksum|sum|crc32|b2sum|md5)$/, "Try: md5sum FILE, or sha256sum FILE"],
  [/^compgen$/, "For variables, try: echo ${!PREFIX@}. For functions: declare -F. For commands: help"],
  [/^csplit$/, `Try: awk '/PATTERN/ {n++} {print > ("part" n+0)}' FILE`],
  [/^dd$/, "Try: tail -c +START FILE | head -c COUNT"],
  [/^dos2unix$/, "Try: sed -i 's/\\r$//' FILE"],
  [/^getopt$/, "Use getopts, or for long options: while (($#)); do case $1 in ...; esac; shift; done"],
  [/^install$/, "Use mkdir -p, cp and chmod."],
  [/^mkfifo$/, "Use a pipe or <(...). To limit jobs, use xargs -P or wait -n."],
  [/^pr$/, "Try: paste - - - | column -t"],
  [/^sdiff$/, "Try: diff -y FILE1 FILE2"],
  [/^strings$/, "Try: LC_ALL=C grep -aoE '[[:print:]]{4,}' FILE"],
  [/^umask$/, "Use chmod."],
  [/^unexpand$/, "Try: sed -E ':a; s/^(\\t*) {4}/\\1\\t/; ta' FILE"],
];

export function substituteFor(name: string): string | undefined {
  return substitutes.find(([names]) => names.test(name))?.[1];
}
