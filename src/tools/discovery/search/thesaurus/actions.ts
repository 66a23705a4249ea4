/** Verbs and qualities, with the plainer ones that tools are named by. */
export const actions = `
enumerate browse overview: list
locate seek hunt discover lookup: search find
obtain grab pull load: get fetch
print dump reveal peek preview examine inspect check: get show read describe
explain: describe
compose author draft produce establish provision scaffold initialize init instantiate define build: create
file raise submit log lodge: create
put place stick include attach: add
wipe prune nuke eliminate scrap ditch expunge bin flush cleanup evict unlink: delete remove
revoke rescind retract invalidate void: cancel delete remove
kick ban expel: remove block
detach disconnect unlink unassign dissociate: remove
amend revise tweak rewrite reword rephrase overwrite customize configure toggle extend shorten: update edit set
retitle: rename title update
substitute: replace
reassign: assign update
reopen unarchive: restore state update
undelete reinstate: restore
flag star pin bookmark favorite
mark: update set
resolve close complete finish
dismiss acknowledge ack clear
mute snooze silence suppress
reboot bounce relaunch recycle: restart
redo reattempt requeue replay: retry rerun
reload refresh
quit exit shutdown: close stop
interrupt: stop cancel
begin initiate commence kickoff: start create run
perform call: run execute
deploy install apply
promote: deploy release
ship: release deploy
downgrade: rollback
replicate mirror fork: copy duplicate
migrate shift: move transfer
sync synchronize
share invite grant
allow permit authorize grant
block deny forbid restrict ban
lock protect freeze
unlock unblock unfreeze
hide conceal
ping message notify
dm text: message send
broadcast announce: post send message
remind: reminder
ask inquire: question query
react upvote: reaction
annotate: comment note
vote poll survey
rate score grade
tally: count total
total sum aggregate
average mean
estimate predict forecast
analyze analysis assess evaluate
investigate research explore
diagnose troubleshoot debug
lint: validate check
valid invalid correct malformed: validate
confirm ensure assert: verify check
benchmark profile measure
scan audit
summarize recap condense tldr gist: summary
categorize classify: category label tag
organize arrange reorder: sort move order
narrow: filter
split separate divide
concatenate consolidate: merge combine
unzip unpack decompress: extract
encode decode: convert
encrypt decrypt cipher
render draw visualize plot
capture snapshot screenshot
store persist keep retain: save
backup snapshot dump
login signin authenticate auth
logout signout
enroll signup join: register add
leave quit: remove
listen observe: monitor watch
stream tail follow
simulate emulate mock
think reason reflect ponder brainstorm deliberate
echo repeat
undo reset revert
renew rotate regenerate refresh
expire expiry expiration
old previous earlier past former prior: history
upcoming future scheduled planned
pending outstanding waiting awaiting unresolved open
ongoing active running live
broken break crash failing: failure error
slow sluggish lag latency: performance duration
unused idle underused stale
similar related alike
popular trending top
cheap expensive afford: price cost
huge heavy biggest largest smallest: size
entire whole full complete
single individual specific
nested recursive tree
healthy alive reachable: health status
allowed eligible entitled: permission eligibility
deadline overdue due
urgent important critical: priority severity importance
owner author creator
modified changed edited updated
kind type category
`;
