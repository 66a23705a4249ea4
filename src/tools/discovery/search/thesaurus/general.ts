/** Words that are common to all fields. */
export const general = `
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
company organization organisation org business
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
png jpg jpeg gif svg webp screenshot photo picture logo icon: image media
mp3 wav podcast recording: audio media
mp4 clip footage: video media
readme changelog license pdf docx txt: file document
csv xlsx cell column row: table spreadsheet
paragraph heading sentence bullet: text block content
bold italic underline typeface: font format
colour color shade highlight: fill format style
disk local: file filesystem directory
mkdir: directory
ls: list directory
cat head tail: read file
rm: delete
mv: move rename
cp: copy
grep glob regex: search pattern
ssh shell terminal bash: exec command
curl wget: fetch download
cron hourly daily nightly weekly periodically recurring: schedule
monday tuesday wednesday thursday friday saturday sunday tomorrow tonight agenda schedule: calendar event
chore checklist errand: task todo
wiki: page document
fact remember recall memorize forget: memory knowledge
cve vulnerable exploit: vulnerability security advisory alert
ci build: pipeline workflow job
cluster pod container namespace: kubernetes docker
stub fake dummy: mock
endpoint: request api route
sql: query database
outage incident uptime downtime: status monitor alert
exception traceback stacktrace: error log
output stdout printed: log
quota throttle allowance: limit usage
spend spending: budget cost
invoice bill receipt: payment billing
coupon voucher: discount promotion
parcel package courier: shipping shipment delivery
visitor impression pageview click: traffic analytics
restaurant cafe hotel shop pharmacy: place
drive walk commute cycle: directions route travel distance
latitude longitude lat lng gps: coordinates geocode
news google: web search
price quote ticker: stock market
bitcoin ethereum: crypto cryptocurrency
dollar euro yen: currency
rain temperature snow wind: weather
flight hotel itinerary: travel trip
resume cv interview salary: job career
dinner lunch cook ingredient: recipe food
workout exercise: fitness
french spanish german japanese chinese: language translate
study arxiv journal preprint: paper research
lawyer contract statute: law legal
plus minus multiply divide: sum calculate
admin owner: role
someone somebody everyone teammate: user member
gz tar: compress archive
unread spam cc sender: mail message
rsvp attendee invitation: event meeting
finish done: complete
privilege rights: permission role
mute silence: ignore unsubscribe
warehouse depot: location inventory
automatically automate: rule workflow
phone: contact
intermittent unreliable: flaky
shrink: compress
appeal: contest dispute
sale sold purchase: order
switch swap: select change
raise lower increase decrease reduce fix correct: update edit
append prepend: add insert
`;
