/** English idioms and compounds, by their dictionary meaning. A verb's object may stand before its particle, as in "turn it off". */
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
take out, take away, weed out, clear out, wipe out, do away: delete remove
write up, come up, whip up, stand up: create
bring up, pull up, call up: show open
find out, figure out, look into, read up: search research
go through, look through, comb through: search list
go back: back previous revert
go to, head to: navigate
go live, make public, put online: publish
go out, send out, send off: send
go wrong, went wrong, fall over: error failure
push back, move up, bring forward: reschedule update
speed up: performance
scale up, scale down: scale replica
boot up, start up, fire up: start
hook up, wire up, plug in: connect
lock down: restrict permission
opt in: subscribe enable
opt out: unsubscribe disable
drop out, bow out: decline leave
say yes: accept
say no: decline
give up: cancel
hold on, hold off: wait pause
check on, follow up: status
reach out, get in touch: contact message
hear back: reply
loop in: add invite
block out, block off, pencil in: schedule event
catch up: update sync
swap out, switch out: replace
break down: analyze report
break up, split up: split
narrow down: filter
put away, file away: archive move
set aside: reserve
key in, punch in: type
sell out, sold out, run out, in stock, out of stock: inventory quantity
for sale: listing offer
send back: return
mark down: discount
pay out: payout
work out: calculate
lay out, laid out: structure
how much: amount cost
how long: duration
how far: distance
how big, how large: size
how high: elevation height
how often: frequency
at once, in one go, in bulk: multiple batch
address book: contact
out of office: automatic reply
time off, day off: leave absence
free time: availability
hard drive: disk file
home page, landing page: website page
web page: url
source code: repository file
code review: pull request review
release notes: changelog release
api key, access key: token credential
user name: login user
zip code, postal code: address
opening hours, business hours: place details
public transport: transit directions
credit card: payment
promo code, discount code: coupon
real estate: property
dark mode: color scheme theme
`;

const meanings = idioms
  .trim()
  .split("\n")
  .flatMap((line) => {
    const [phrases, words] = line.split(": ") as [string, string];
    return phrases.split(", ").map((idiom) => ({ idiom, words }));
  });

function hasIdiom(query: string, idiom: string): boolean {
  // Compiling a pattern for every idiom would slow the first search.
  if (!idiom.split(" ").every((word) => query.includes(word))) return false;
  const forms = idiom.replace(" ", "(?:s|g?ed|g?ing)? (?:(?:it|them|(?:the|this|that|my|an?) \\w+) )?");
  return new RegExp(`\\b${forms}\\b`).test(query);
}

/** Turns of speech, short forms and notations, with the words that a tool would use for them. */
const patterns: [RegExp, string][] = [
  [/\bto-dos?\b/i, "todo"],
  [/\bwho ?am ?i\b/i, "current authenticated user"],
  [/\bPRs?\b/i, "pull request"],
  [/\bMRs?\b/, "merge request"],
  [/\bDMs?\b/i, "direct message"],
  [/\bk8s\b/i, "kubernetes"],
  [/(^|\s)#[a-z]/i, "channel"],
  [/\b(?:tell (?!me|us)|let (?!me|us)(?:\w+ ){1,8}know\b)/i, "send message comment"],
  [/\b(?:who can|let (?!me|us)(?:\w+ ){1,3}(?:see|view|read|edit|use))\b/i, "permission share"],
  [/^who\b/i, "user"],
  [/\b(?:logged|signed) in as\b/i, "current authenticated user"],
  [/\bwhat(?:'s| is) in(?:side)?\b/i, "list content"],
  [/\b(?:every|each|once an?) (?:\d+ )?(?:minute|hour|day|night|morning|week|month)/i, "schedule"],
  [/\b\d{1,2}(?::\d\d)? ?[ap]m\b/i, "calendar event"],
  [/\w@\w+\.\w/, "email"],
  [/[$€£]\d/, "price"],
  [/\b[A-Z]{1,2}\d+:[A-Z]{1,2}\d+\b/, "range"],
  [/\w\.(?:com|org|net|io|dev)\b/, "url website"],
  [/(?:^|\s)[.~]?\/\w/, "path file directory"],
  [/\bhttps?:\/\//, "url"],
  [/\w\.(pdf|txt|md|csv|json|ya?ml|docx?|xlsx?|log)\b/i, "file"],
];

/** The query, followed by plainer words for what it says in other ways. */
export function paraphrase(query: string): string {
  const lowered = query.toLowerCase();
  return [
    query,
    ...meanings.filter(({ idiom }) => hasIdiom(lowered, idiom)).map(({ words }) => words),
    ...patterns.filter(([pattern]) => pattern.test(query)).map(([, words]) => words),
  ].join(" ");
}
