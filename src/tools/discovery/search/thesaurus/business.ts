/** The things of office work: mail, chat, calendars, documents, people, sales, shops and payments. */
export const business = `
outlook gmail mailbox: mail email message
bcc recipient subject: mail message
junk spam
unsent: draft
autoreply ooo vacation: automatic reply
newsletter mailing: campaign email
sms whatsapp: message text
channel room conversation
thread reply
emoji emoticon thumbs: reaction
presence away online offline: status availability
transcript transcription caption subtitle
call meeting conference
standup webinar interview lunch: meeting event
zoom videoconference: meeting online
attendee participant guest invitee
rsvp: accept decline respond
maybe: tentative
slot opening: availability schedule time
recurring series occurrence instance
reschedule postpone: update event
morning afternoon evening week weekend: calendar time
holiday pto leave absence
utc gmt: timezone
contact addressbook
boss supervisor manager
subordinate: report employee
employee staff worker personnel: user people member
department division: team group organization
avatar headshot: photo profile
candidate applicant
salary wage payroll compensation
tenant workspace organization
note memo notebook
page document article
onenote: note notebook
confluence notion: wiki page
section chapter heading
title name subject
footnote header footer margin: document page
excel xls: workbook spreadsheet
worksheet sheet tab
cell: range
formula vlookup: function range
pivot: table
powerpoint pptx keynote: presentation slide
histogram pie scatter: chart
layout theme design style
shape rectangle arrow circle
signature sign esign
form questionnaire survey
plan planner
goal objective okr target
lead prospect
deal opportunity
crm: contact customer deal
vendor supplier seller merchant
shopper purchaser consumer: buyer customer
helpdesk: support ticket
complaint grievance: dispute case feedback
faq: article knowledge
quote estimate proposal
contract agreement
segment audience cohort
funnel conversion retention engagement: analytics
seo: keyword search ranking
advertise advertising sponsored promoted marketing: ad campaign
store shop storefront
listing offer
sell: listing offer seller
auction bid
sku merchandise: product inventory item
catalog catalogue
taxonomy category
variant variation
restock: inventory quantity
cart basket checkout
shipment shipping fulfillment delivery
postage carrier freight: shipping
tracking: shipment
return refund
markdown sale deal promo rebate: discount promotion
rule policy
reputation testimonial: feedback rating
charge payment transaction
bill invoice
chargeback: dispute payment
payout disbursement settlement withdrawal
revenue earnings income profit proceeds: sales payout transaction finance
balance funds
expense spend cost
subscription membership plan
commission: fee
tax vat gst
ledger bookkeeping: accounting
bank wire: account transfer
visa mastercard: card payment
fraud: risk
compliance violation regulation
`;
