/** The things of software work: code, trackers, builds, clouds, databases, monitoring, APIs, browsers and files. */
export const software = `
codebase monorepo: repository code
source code
commit changeset revision
diff patch changes
blame: commit history author
rebase squash: merge branch commit
checkout: branch switch
trunk master: branch
gist snippet
release version tag
changelog: release note
contributor collaborator maintainer member
reviewer lgtm: review
stargazer: star
discussion forum thread
function method class symbol identifier: code
library package dependency module sdk framework
npm pypi maven cargo: package registry
react vue angular django rails express nextjs: library framework
python javascript typescript java rust golang: code language
js: javascript
manual guide reference handbook tutorial howto: documentation docs
example sample snippet
template boilerplate blueprint
defect regression glitch problem: issue bug error
story epic backlog: issue
subtask: sub issue task child
sprint iteration cycle milestone
kanban: board project
roadmap: project milestone plan
triage: issue label priority
assignee: assign user
timesheet worklog
pipeline workflow
job run execution
ci cd: pipeline workflow build
artifact artefact asset
runner executor agent worker
coverage junit: test
suite: test collection
leak leaked exposed: secret
sast codeql: code scanning security
malware threat attack breach: security
k8s kube kubectl: kubernetes
pod container
replica autoscale: scale deployment
deployment statefulset daemonset workload ingress configmap: kubernetes resource
manifest: yaml apply resource
helm: chart kubernetes
cordon uncordon drain taint: node
server host machine instance node vm
ec2 droplet: instance server
s3 bucket blob: storage object
lambda serverless: function
volume disk storage
region zone datacenter
dns cname hostname subdomain: domain record
certificate cert ssl tls
firewall vpc subnet: network
tunnel proxy: forward port
cpu ram: resource usage memory metric
iam rbac acl: permission role policy
sso oauth saml mfa: authentication login
staging production prod sandbox: environment
variable var env
parameter param argument arg option
queue topic
webhook hook callback subscription
plugin extension addon integration
postgres postgresql mysql sqlite mongodb redis: database sql
row record entry item
column field property attribute
table collection dataset
ddl migration: schema table
upsert: insert update
truncate: delete table
vacuum: table maintenance
embedding vector
entity node
edge: relation graph
observation fact
trace span
telemetry: metric trace log
alarm alert monitor
oncall pager: incident schedule
postmortem: incident
dashboard panel report
throughput bandwidth: metric traffic
usage consumption utilization
quota limit allowance
sla slo: service level
experiment variant rollout: flag feature
http rest graphql: api request
openapi swagger asyncapi: spec api
payload: body request
xhr ajax: network request
response reply result
chrome firefox safari chromium: browser
webpage: page browser
window viewport screen
button: click element
dropdown combobox picker: select option
checkbox radio textbox textarea: form field input
mouse cursor pointer mouseover tooltip: hover click
keyboard keystroke shortcut hotkey: key press
drag drop
modal alert confirm prompt: dialog
dom html css selector: element page
devtools: console network browser
accessibility a11y aria
cookie localstorage: storage session
spider: crawl
sitemap: map site url
bing duckduckgo: web search
subfolder subdirectory: folder directory
filename pathname: file name path
attachment enclosure: file
wildcard regexp: pattern
content text body
timestamp date time
onedrive dropbox gdrive sharepoint: drive file
recycle: trash deleted
llm gpt ai: model
id identifier
uuid guid: id
num: number
msg: message
img: image
desc: description
cfg conf: config
pkg: package
ns: namespace
svc: service
ctx: context
cmd: command
proj: project
acct: account
addr: address
pwd passwd: password
creds: credential
deps: dependency
perms: permission
vuln: vulnerability
notif: notification
req: request
ws: workspace
admin administrator
`;
