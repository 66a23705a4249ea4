/** English idioms, by their dictionary meaning. A verb's object may stand before its particle, as in "turn it off". */
const idioms = `
sign in, log in, sign on, log on: login
sign out, log out, log off: logout
sign up: register
set up, spin up, put together, draw up: create
get rid of, throw away, throw out, clean up, take down, tear down, kick out, take off: delete remove
turn on, switch on: enable
turn off, switch off: disable
look for, look up, track down, dig up: search
roll back, put back, bring back: revert restore
roll out: deploy
kick off, fire off: run trigger
call off, shut down, back out: cancel stop
on hold: pause
carry on: resume
put off: postpone reschedule
turn down: decline
sign off: approve
look over, go over: review
tick off, check off, cross off, wrap up: complete
write down, jot down: note
write back, get back to: reply
pass on, pass along: forward
hand over: transfer assign
pull out: extract
fill in, fill out: form
keep an eye, keep track: monitor
up to date: update sync
pay back, money back: refund
add up: sum
sum up: summary
back up: backup
try again, start over: retry
how many: count
`;

function idiomPattern(phrases: string): RegExp {
  const forms = phrases
    .split(", ")
    .map((phrase) => phrase.replace(" ", "(?:s|g?ed|g?ing)? (?:(?:it|them|(?:the|this|that|my|an?) \\w+) )?"));
  return new RegExp(`\\b(?:${forms.join("|")})\\b`, "i");
}

/** Idioms, short forms and notations, with the words that a tool would use for them. */
const paraphrases: [RegExp, string][] = [
  ...idioms
    .trim()
    .split("\n")
    .map((line) => line.split(": ") as [string, string])
    .map(([phrases, words]): [RegExp, string] => [idiomPattern(phrases), words]),
  [/\bto-dos?\b/i, "todo"],
  [/\bwho ?am ?i\b/i, "current authenticated user"],
  [/\bPRs?\b/i, "pull request"],
  [/\bMRs?\b/, "merge request"],
  [/\bDMs?\b/i, "direct message"],
  [/\bk8s\b/i, "kubernetes"],
  [/(^|\s)#[a-z]/i, "channel"],
  [/\bhttps?:\/\//, "url"],
  [/\w\.(pdf|txt|md|csv|json|ya?ml|docx?|xlsx?|log)\b/i, "file"],
];

/** The query, followed by plainer words for what it says in other ways. */
export function paraphrase(query: string): string {
  return [query, ...paraphrases.filter(([phrase]) => phrase.test(query)).map(([, words]) => words)].join(" ");
}
