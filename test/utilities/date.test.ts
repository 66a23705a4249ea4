import { testCases } from "../support/cases.js";

testCases("date", [
  {
    script: "date -d @1710513000; date -u -d @-1.5 '+%F %T.%3N'; date -d @1700000000.123456789 +%s%N",
    stdout: "Fri Mar 15 14:30:00 UTC 2024\n1969-12-31 23:59:58.500\n1700000000123456789\n",
  },
  {
    script:
      'd=\'2024-03-05 04:07:09.5\'; date -d "$d" -I; date -d "$d" -Iminutes; date -d "$d" -Iseconds; date -d "$d" --iso-8601=ns; date -d "$d" -R; date -d "$d" --rfc-3339=seconds',
    stdout:
      "2024-03-05\n2024-03-05T04:07+00:00\n2024-03-05T04:07:09+00:00\n2024-03-05T04:07:09,500000000+00:00\nTue, 05 Mar 2024 04:07:09 +0000\n2024-03-05 04:07:09+00:00\n",
  },
  {
    script: "date -d '2024-03-05 16:07:09' '+%a %A %b %B %c|%C %D %e %I %j %k %l %p %P %q %r %u %w %x %y %%'",
    stdout:
      "Tue Tuesday Mar March Tue Mar  5 16:07:09 2024|20 03/05/24  5 04 065 16  4 PM pm 1 04:07:09 PM 2 2 03/05/24 24 %\n",
  },
  {
    script: "date -d '2024-03-05 04:07' '+%-d %_m %^b %#Z %10A %06Y %-I:%M %3N %:z %::z %:::z %J'",
    stdout: "5  3 MAR utc    Tuesday 002024 4:07 000 +00:00 +00:00:00 +00 %J\n",
  },
  {
    script: "for d in 2021-01-03 2024-12-30 2023-01-01 2020-12-31; do date -d $d '+%G-W%V %g %U %W'; done",
    stdout: "2020-W53 20 01 00\n2025-W01 25 52 53\n2022-W52 22 01 00\n2020-W53 20 52 52\n",
  },
  {
    script:
      "for d in 2024-03-15T10:30:00Z 2024-03-15T10:30:00.123+05:30 '2024-03-15 10:30 -0800' '2024-03-15 3pm EST' '2024-03-15 12:00 am UTC+2' 'Fri, 15 Mar 2024 10:30:00 GMT' 'Fri Mar 15 10:30:00 PDT 2024'; do date -d \"$d\" '+%F %T'; done",
    stdout:
      "2024-03-15 10:30:00\n2024-03-15 05:00:00\n2024-03-15 18:30:00\n2024-03-15 20:00:00\n2024-03-14 22:00:00\n2024-03-15 10:30:00\n2024-03-15 17:30:00\n",
  },
  {
    script:
      "for d in 20240315 3/15/2024 03/15/24 2024/3/15 'March 15, 2024' '15 mar 2024' 15-Mar-2024 Mar-15-2024 '20240315 0930'; do date -d \"$d\" '+%F %R'; done",
    stdout:
      "2024-03-15 00:00\n2024-03-15 00:00\n2024-03-15 00:00\n2024-03-15 00:00\n2024-03-15 00:00\n2024-03-15 00:00\n2024-03-15 00:00\n2024-03-15 00:00\n2024-03-15 09:30\n",
  },
  {
    script:
      "for r in '+1 month' '+1 month -1 day' '1 year ago' '2 weeks 3 days ago' 'next month' yesterday '- 90 minutes' '+1 fortnight' '1.5 sec ago'; do date -d \"2024-01-31 $r\" '+%F %T'; done; date -d '2024-02-29 +1 year' +%F",
    stdout:
      "2024-03-02 00:00:00\n2024-03-01 00:00:00\n2023-01-31 00:00:00\n2024-02-11 00:00:00\n2024-03-02 00:00:00\n2024-01-30 00:00:00\n2024-01-30 22:30:00\n2024-02-14 00:00:00\n2024-01-30 23:59:58\n2025-03-01\n",
  },
  {
    script:
      "date -d '2024-03-15 10:00 +2 hours' +%R; date -d '2024-03-15 10:00 UTC +2 hours' +%R; date -d '2024-03-15T10:00:00Z + 1 day' '+%F %R'",
    stdout: "09:00\n12:00\n2024-03-16 10:00\n",
  },
  {
    script:
      "touch -d '2024-03-15 10:30' f; for r in friday 'next friday' 'last friday' 'next monday' 'last mon' 'third sat' '3 days ago' 'tomorrow 9am' '' 'dec 25'; do touch -r f -d \"$r\" g; date -r g '+%F %R'; done",
    stdout:
      "2024-03-15 00:00\n2024-03-22 00:00\n2024-03-08 00:00\n2024-03-18 00:00\n2024-03-11 00:00\n2024-03-30 00:00\n2024-03-12 10:30\n2024-03-16 09:00\n2024-03-15 00:00\n2024-12-25 00:00\n",
  },
  {
    script:
      "for d in 2023-02-29 2024-13-01 15/03/2024 24:00 13pm noon 'March 15th, 2024' 'in 2 days' '1.5 hours ago' 1700000000 2024-03 '@12 +1 day' '2024-01-01 2024-01-02' null; do date -d \"$d\" || echo \"invalid: $d\"; done",
    stdout:
      "invalid: 2023-02-29\ninvalid: 2024-13-01\ninvalid: 15/03/2024\ninvalid: 24:00\ninvalid: 13pm\ninvalid: noon\ninvalid: March 15th, 2024\ninvalid: in 2 days\ninvalid: 1.5 hours ago\ninvalid: 1700000000\ninvalid: 2024-03\ninvalid: @12 +1 day\ninvalid: 2024-01-01 2024-01-02\ninvalid: null\n",
  },
  {
    script:
      "for z in America/New_York Europe/London Europe/Berlin Asia/Kolkata Asia/Tokyo Australia/Sydney America/Sao_Paulo Asia/Kathmandu US/Pacific GMT; do TZ=$z date -d @1705320000 '+%R %z %Z'; TZ=$z date -d @1721044800 '+%R %z %Z'; done",
    stdout:
      "07:00 -0500 EST\n08:00 -0400 EDT\n12:00 +0000 GMT\n13:00 +0100 BST\n13:00 +0100 CET\n14:00 +0200 CEST\n17:30 +0530 IST\n17:30 +0530 IST\n21:00 +0900 JST\n21:00 +0900 JST\n23:00 +1100 AEDT\n22:00 +1000 AEST\n09:00 -0300 -03\n09:00 -0300 -03\n17:45 +0545 +0545\n17:45 +0545 +0545\n04:00 -0800 PST\n05:00 -0700 PDT\n12:00 +0000 GMT\n12:00 +0000 GMT\n",
  },
  {
    script:
      "for z in UTC+3 '<+0530>-5:30' EST5EDT CET-1CEST,M3.5.0,M10.5.0/3 AEST-10AEDT,M10.1.0,M4.1.0/3 AAA3BBB,J100,200 ''; do TZ=$z date -d @1721044800 '+%R %z %Z'; done",
    stdout:
      "09:00 -0300 UTC\n17:30 +0530 +0530\n08:00 -0400 EDT\n14:00 +0200 CEST\n22:00 +1000 AEST\n10:00 -0200 BBB\n12:00 +0000 UTC\n",
  },
  {
    script:
      "export TZ=America/New_York; date -d '2024-03-09 12:00 1 day' -Iminutes; date -d '2024-03-09 12:00 24 hours' -Iminutes; date -d '2024-11-03 01:30' +%Z; date -d '2024-11-03 01:30 EST' +%s; date -u -d '2024-01-01 00:00' +%s; date -d '2024-03-10 02:30'",
    stdout: "2024-03-10T12:00-04:00\n2024-03-10T13:00-04:00\nEDT\n1730615400\n1704067200\n",
    status: 1,
  },
  {
    script: "TZ=Asia/Tokyo date -d 'TZ=\"Europe/Paris\" 2024-07-01 09:00' '+%F %R %Z'",
    stdout: "2024-07-01 16:00 JST\n",
  },
  { script: "printf '2024-01-01\\nbad\\n@86400\\n' | date -f - +%s", stdout: "1704067200\n86400\n", status: 1 },
  {
    script: "date -I +%s; echo $?; date %s; echo $?; date +%F %T; echo $?; date -r nope; echo $?; date -Iyears",
    stdout: "1\n1\n1\n1\n",
    status: 1,
  },
  {
    script: "date --version > /dev/null && date -d 'next monday' +%a%T && [ $(date +%s%N | wc -c) = 20 ]",
    stdout: "Mon00:00:00\n",
  },
  { script: "TZ=BST date", status: 1, stderr: /unknown time zone/, differs: "GNU uses UTC in silence" },
  { script: "TZ=Mars/Olympus date", status: 1, stderr: /unknown time zone/, differs: "GNU uses UTC in silence" },
]);
