import { broaderWords } from "./broader.js";
import { termsOf } from "./words.js";

/** Everyday words that stand for one another in a request. A word may be in several groups. */
const groups = `
get list find search fetch retrieve read show view lookup query browse see display look
create add new make insert post register open start generate
delete remove erase drop destroy clear discard purge trash forget
update edit modify change set patch alter replace adjust rename
write save store put record remember
run execute exec invoke trigger launch start evaluate
stop cancel end abort terminate halt kill close withdraw
send post submit publish notify announce
compress zip gzip archive
ship deliver dispatch fulfill
discount promotion
monitor watch track alert
reschedule postpone
copy duplicate clone
move transfer relocate
check validate verify test inspect
convert transform translate
compare diff difference
merge combine join
reply respond answer
download export fetch
upload import attach
enable activate resume
disable deactivate pause suspend
approve accept confirm
reject decline deny refuse
retry rerun restart repeat
calculate compute sum count
summary summarize overview digest
recommend suggest advice advise
buy purchase shop order
book reserve schedule
navigate go visit open
click press tap
bulk batch multiple many several
latest recent newest current last
status state health progress
info information detail metadata
folder directory dir
repository repo
document doc documentation
image picture photo pic
audio sound music song
video movie film
email mail inbox
message chat conversation
meeting appointment event calendar
task todo
issue ticket bug
error failure fail crash
user person people member profile account
customer client buyer
company organization org business
team group
setting config configuration preference
database db
spreadsheet sheet workbook
presentation slide deck
chart graph plot diagram
website site webpage web url internet online
link url
location place address nearby
size big large
route direction
price cost fee charge
money finance payment fund
product item goods
job career hire employment
trip travel vacation journey
house home property apartment
car vehicle auto
food meal recipe
course lesson learn tutorial
paper article publication research
news headline
weather forecast
tag label
comment note remark
permission access role
statistics stats metric analytics
environment env
application app
upgrade update bump
uninstall remove
rollback revert restore undo recover
deploy release publish rollout
type enter fill input
select choose pick
wait sleep delay
scrape extract crawl parse
assign delegate
invite add
subscribe follow watch
unsubscribe mute ignore
sort order rank
resize scale
refund reimburse
reaction emoji
review feedback rating
history log activity audit
notification alert reminder
available availability free busy
inventory stock quantity
vulnerability security advisory
secret credential password token key
tree structure hierarchy
relation relationship link connection
connect link associate
advertisement ad campaign
specification spec schema definition
dialog popup
colleague coworker teammate user
me my myself mine own
`;

const related = new Map<string, Set<string>>();

function relate(terms: string[], others: string[]): void {
  for (const term of terms) related.set(term, new Set([...(related.get(term) ?? []), ...others]));
}

for (const group of groups.split("\n")) relate(termsOf(group), termsOf(group));
for (const line of broaderWords.split("\n")) {
  const [particular = "", general = ""] = line.split(":");
  relate(termsOf(particular), termsOf(general));
}

export function synonymsOf(term: string): Iterable<string> {
  return related.get(term) ?? [];
}
