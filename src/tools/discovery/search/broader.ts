/** Particular words, then the general ones that a tool would use for them. It does not hold the other way. */
export const broaderWords = `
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
