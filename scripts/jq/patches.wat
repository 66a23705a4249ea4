;; What we add to jq's binary, in which C's function NAME is `$c.NAME`.
;;   $NAME        takes the place of $c.NAME, in all of the binary.
;;   $NAME.words  does the same work on values that come as two words (see values-in-locals.mjs). It is inlined.
;;   $NAME.inline is a helper, which is inlined too.
;;
;; A value (`jv`) is 16 bytes. Its first word holds the kind (byte 0), an array's offset (bytes 2 and 3) and a size.
;; The second holds a double or, if bit 7 of the kind is set, the address of a block that starts with a reference count.
;; C uses no address below 1024, so those from 512 on are our scratch space.

;;;; jq's calls of these go to the host, which can call the originals.

(import "host" "compile" (func $jq_compile_args (param i32 i32 i32) (result i32)))
(import "host" "parse" (func $jq_parse (param i32 i32) (result i32)))
(import "host" "sort" (func $qsort (param i32 i32 i32 i32)))
(import "host" "strftime" (func $strftime (param i32 i32 i32 i32) (result i32)))
(export "compile" (func $c.jq_compile_args))
(export "parse" (func $c.jq_parse))
(export "sort" (func $c.qsort))
(export "allocate" (func $c.jv_mem_alloc))

;;;; The host sets these. patch.mjs shows where they are read.

(global $reserved (export "reserved") (mut i32) (i32.const 0))
(global $builtinsSize (export "builtinsSize") (mut i32) (i32.const 0))
(global $cFunctionCount (export "cFunctionCount") (mut i32) (i32.const 0))

;;;; The meter, with which the host can end a run on its own thread. A pause comes every few tens of microseconds.
;;;; patch.mjs adds it to each loop of the binary. The loops in this file pay for all their turns at once.

(import "host" "pause" (func $pause))
(global $fuel (mut i32) (i32.const 0))

(func $spend.inline (param $cost i32)
  (global.set $fuel (i32.sub (global.get $fuel) (local.get $cost)))
  (if (i32.lt_s (global.get $fuel) (i32.const 0))
    (then (global.set $fuel (i32.const 20000)) (call $pause))))

;;;; V8 first compiles a function quickly, and uses its optimised code only from the next call on. One call of jq_next
;;;; can be a whole run, so now and then it returns where it would backtrack, which is how its next call starts.

(global $backtracksLeft (mut i32) (i32.const 0))

(func $jq_next (param $result i32) (param $jq i32)
  (loop $again
    (global.set $backtracksLeft (i32.const 1000))
    (call $c.jq_next (local.get $result) (local.get $jq))
    (br_if $again (i32.eqz (global.get $backtracksLeft)))))

(func $shouldReturn.inline (param $jq i32) (result i32)
  ;; A call can start only with no error under way (jq->error is null) and somewhere to go (jq->fork_top).
  (if (i32.ne (i32.load8_u offset=24 (local.get $jq)) (i32.const 1)) (then (return (i32.const 0))))
  (if (i32.eqz (i32.load offset=60 (local.get $jq))) (then (return (i32.const 0))))
  (global.set $backtracksLeft (i32.sub (global.get $backtracksLeft) (i32.const 1)))
  (i32.eqz (global.get $backtracksLeft)))

;;;; A new object had room for eight keys, 392 bytes, which was most of the memory of small records. This one has room
;;;; for two, and still doubles when full.

(func $jv_object (param $result i32)
  (local $object i32)
  (memory.fill (local.tee $object (call $c.jv_mem_alloc (i32.const 104))) (i32.const 0) (i32.const 88))
  ;; One reference.
  (i32.store (local.get $object) (i32.const 1))
  ;; Two slots of 40 bytes: a link to the slot before, a hash, a null key and a null value.
  (i32.store offset=8 (local.get $object) (i32.const -1))
  (i64.store offset=16 (local.get $object) (i64.const 1))
  (i64.store offset=32 (local.get $object) (i64.const 1))
  (i64.store offset=56 (local.get $object) (i64.const 1))
  (i64.store offset=72 (local.get $object) (i64.const 1))
  ;; Four empty buckets.
  (i64.store offset=88 (local.get $object) (i64.const -1))
  (i64.store offset=96 (local.get $object) (i64.const -1))
  (i64.store (local.get $result) (i64.const 0x200000087))
  (i64.store offset=8 (local.get $result) (i64.extend_i32_u (local.get $object))))

;;;; Short cuts. Each leaves all but its common case to the original.

;; The original makes a call for each character, which was a fifth of the time of parsing. This skips the ASCII first.
(func $jvp_utf8_is_valid (param $at i32) (param $end i32) (result i32)
  (call $spend.inline (i32.sub (local.get $end) (local.get $at)))
  (loop $next
    (if (i32.eq (local.get $at) (local.get $end)) (then (return (i32.const 1))))
    (if (i32.ge_s (i32.load8_s (local.get $at)) (i32.const 0))
      (then (local.set $at (i32.add (local.get $at) (i32.const 1))) (br $next))))
  (call $c.jvp_utf8_is_valid (local.get $at) (local.get $end)))

;; Inside a string, the JSON parser takes the plain text that follows in one step, and not a turn of its loop for each
;; character. It has its input (at 0 in jv_parser), that input's length (4) and its position there (8), a buffer for
;; the token (96), the token's length (100), the buffer's size (104), and the column (112).
(func $takePlainText (param $parser i32)
  (local $from i32) (local $to i32) (local $most i32) (local $room i32) (local $count i32) (local $byte i32)
  (local.set $from (i32.add (i32.load (local.get $parser)) (i32.load offset=8 (local.get $parser))))
  (local.set $to (i32.add (i32.load offset=96 (local.get $parser)) (i32.load offset=100 (local.get $parser))))
  (local.set $most (i32.sub (i32.load offset=4 (local.get $parser)) (i32.load offset=8 (local.get $parser))))
  ;; One byte of the buffer stays free for a closing NUL.
  (local.set $room
    (i32.sub (i32.sub (i32.load offset=104 (local.get $parser)) (i32.load offset=100 (local.get $parser))) (i32.const 1)))
  (if (i32.lt_s (local.get $room) (local.get $most)) (then (local.set $most (local.get $room))))
  (block $end
    (loop $next
      (br_if $end (i32.ge_s (local.get $count) (local.get $most)))
      (local.set $byte (i32.load8_u (i32.add (local.get $from) (local.get $count))))
      ;; A control character, a quote or a backslash.
      (br_if $end (i32.lt_u (local.get $byte) (i32.const 0x20)))
      (br_if $end (i32.eq (local.get $byte) (i32.const 0x22)))
      (br_if $end (i32.eq (local.get $byte) (i32.const 0x5c)))
      (i32.store8 (i32.add (local.get $to) (local.get $count)) (local.get $byte))
      (local.set $count (i32.add (local.get $count) (i32.const 1)))
      (br $next)))
  (call $spend.inline (local.get $count))
  (i32.store offset=8 (local.get $parser) (i32.add (i32.load offset=8 (local.get $parser)) (local.get $count)))
  (i32.store offset=100 (local.get $parser) (i32.add (i32.load offset=100 (local.get $parser)) (local.get $count)))
  (i32.store offset=112 (local.get $parser) (i32.add (i32.load offset=112 (local.get $parser)) (local.get $count))))

;; The original prints a character at a time, to the file or else to the string at `text`. Printable ASCII with no quote
;; or backslash goes out in one piece. A string's block has twice its length at 8, and its bytes from 16.
(func $jvp_dump_string (param $string i32) (param $isAsciiOnly i32) (param $file i32) (param $text i32)
  (local $start i32) (local $size i32) (local $at i32) (local $byte i32)
  (local.set $start (i32.add (i32.load offset=8 (local.get $string)) (i32.const 16)))
  (local.set $size (i32.shr_u (i32.load offset=8 (i32.load offset=8 (local.get $string))) (i32.const 1)))
  (call $spend.inline (local.get $size))
  (block $uncommon
    (loop $next
      (if (i32.lt_u (local.get $at) (local.get $size))
        (then
          (local.set $byte (i32.load8_u (i32.add (local.get $start) (local.get $at))))
          (br_if $uncommon (i32.gt_u (i32.sub (local.get $byte) (i32.const 0x20)) (i32.const 0x5e)))
          (br_if $uncommon (i32.eq (local.get $byte) (i32.const 0x22)))
          (br_if $uncommon (i32.eq (local.get $byte) (i32.const 0x5c)))
          (local.set $at (i32.add (local.get $at) (i32.const 1)))
          (br $next))))
    (if (local.get $text)
      (then
        (i32.store8 (i32.const 544) (i32.const 0x22))
        (call $appendText (local.get $text) (i32.const 544) (i32.const 1))
        (call $appendText (local.get $text) (local.get $start) (local.get $size))
        (call $appendText (local.get $text) (i32.const 544) (i32.const 1)))
      (else
        (call $c.fputc (i32.const 0x22) (local.get $file))
        (drop (call $c.fwritex (local.get $start) (local.get $size) (local.get $file)))
        (call $c.fputc (i32.const 0x22) (local.get $file))))
    (return))
  (call $c.jvp_dump_string (local.get $string) (local.get $isAsciiOnly) (local.get $file) (local.get $text)))

(func $appendText (param $text i32) (param $start i32) (param $size i32)
  (i64.store (i32.const 560) (i64.load (local.get $text)))
  (i64.store (i32.const 568) (i64.load offset=8 (local.get $text)))
  (call $c.jv_string_append_buf (local.get $text) (i32.const 560) (local.get $start) (local.get $size)))

(func $jv_copy.words (param $head i64) (param $tail i64) (result i64 i64)
  (local $count i32)
  (if (i32.and (i32.wrap_i64 (local.get $head)) (i32.const 0x80))
    (then
      (local.set $count (i32.wrap_i64 (local.get $tail)))
      (i32.store (local.get $count) (i32.add (i32.load (local.get $count)) (i32.const 1)))))
  (tuple.make 2 (local.get $head) (local.get $tail)))

;; Most calls have nothing to free.
(func $jv_free.words (param $head i64) (param $tail i64)
  (local $count i32)
  (if (i32.and (i32.wrap_i64 (local.get $head)) (i32.const 0x80))
    (then
      (if (i32.gt_s (local.tee $count (i32.load (i32.wrap_i64 (local.get $tail)))) (i32.const 1))
        (then (i32.store (i32.wrap_i64 (local.get $tail)) (i32.sub (local.get $count) (i32.const 1))))
        (else (call $c.jv_free (call $inMemory.inline (local.get $head) (local.get $tail))))))))

(func $jv_array_length.words (param $head i64) (param $tail i64) (result i32)
  (if (i32.ne (i32.and (i32.wrap_i64 (local.get $head)) (i32.const 15)) (i32.const 6))
    (then (return (call $c.jv_array_length (call $inMemory.inline (local.get $head) (local.get $tail))))))
  (call $jv_free.words (local.get $head) (local.get $tail))
  (call $sizeOf.inline (local.get $head)))

;; An array's block holds a reference count, the elements in use, the room that there is, and from 16 the elements.
(func $jv_array_get.words (param $head i64) (param $tail i64) (param $index i32) (result i64 i64)
  (local $element i32) (local $value (tuple i64 i64))
  (if (i32.or
        (i32.ne (i32.and (i32.wrap_i64 (local.get $head)) (i32.const 15)) (i32.const 6))
        (i32.ge_u (local.get $index) (call $sizeOf.inline (local.get $head))))
    (then
      (call $c.jv_array_get
        (i32.const 528) (call $inMemory.inline (local.get $head) (local.get $tail)) (local.get $index))
      (return (tuple.make 2 (i64.load (i32.const 528)) (i64.load (i32.const 536))))))
  (local.set $index (i32.add (local.get $index) (i32.shr_u (i32.wrap_i64 (local.get $head)) (i32.const 16))))
  (local.set $element (i32.add (i32.wrap_i64 (local.get $tail)) (i32.shl (local.get $index) (i32.const 4))))
  (local.set $value
    (call $jv_copy.words (i64.load offset=16 (local.get $element)) (i64.load offset=24 (local.get $element))))
  (call $jv_free.words (local.get $head) (local.get $tail))
  (local.get $value))

;; The common case is an array that has the whole of its block to itself, with room.
(func $jv_array_append (param $result i32) (param $array i32) (param $value i32)
  (local $block i32) (local $size i32) (local $element i32)
  (block $uncommon
    (br_if $uncommon (i32.ne (i32.load (local.get $array)) (i32.const 0x86)))
    (local.set $size (i32.load offset=4 (local.get $array)))
    (local.set $block (i32.load offset=8 (local.get $array)))
    (br_if $uncommon (i32.ne (i32.load (local.get $block)) (i32.const 1)))
    (br_if $uncommon (i32.ne (i32.load offset=4 (local.get $block)) (local.get $size)))
    (br_if $uncommon (i32.le_s (i32.load offset=8 (local.get $block)) (local.get $size)))
    (local.set $element (i32.add (local.get $block) (i32.shl (local.get $size) (i32.const 4))))
    (i64.store offset=16 (local.get $element) (i64.load (local.get $value)))
    (i64.store offset=24 (local.get $element) (i64.load offset=8 (local.get $value)))
    (i32.store offset=4 (local.get $block) (i32.add (local.get $size) (i32.const 1)))
    (i64.store (local.get $result) (i64.add (i64.load (local.get $array)) (i64.const 0x100000000)))
    (i64.store offset=8 (local.get $result) (i64.load offset=8 (local.get $array)))
    (return))
  (call $c.jv_array_append (local.get $result) (local.get $array) (local.get $value)))

;; jq's own stack grows downwards from its end (at 40 in jq_state), through blocks of 24 bytes: a link and a value.
;; The other fields are offsets from that end: of the room that there is (44), the last block (48) and the top value (56).
(func $stack_push.words (param $jq i32) (param $head i64) (param $tail i64)
  (local $top i32) (local $block i32)
  (local.set $top (i32.sub (i32.load offset=48 (local.get $jq)) (i32.const 24)))
  (if (i32.or
        (i32.lt_s (local.get $top) (i32.load offset=44 (local.get $jq)))
        (i32.eqz (i32.and (i32.wrap_i64 (local.get $head)) (i32.const 15))))
    (then (call $c.stack_push (local.get $jq) (call $inMemory.inline (local.get $head) (local.get $tail))) (return)))
  (local.set $block (i32.add (i32.load offset=40 (local.get $jq)) (local.get $top)))
  (i32.store (i32.sub (local.get $block) (i32.const 4)) (i32.load offset=56 (local.get $jq)))
  (i64.store (local.get $block) (local.get $head))
  (i64.store offset=8 (local.get $block) (local.get $tail))
  (i32.store offset=48 (local.get $jq) (local.get $top))
  (i32.store offset=56 (local.get $jq) (local.get $top)))

(func $sizeOf.inline (param $head i64) (result i32)
  (i32.wrap_i64 (i64.shr_u (local.get $head) (i64.const 32))))

;; Gives an original the address that it wants. None of them calls a patch that would write here while it still
;; needs the value.
(func $inMemory.inline (param $head i64) (param $tail i64) (result i32)
  (i64.store (i32.const 512) (local.get $head))
  (i64.store (i32.const 520) (local.get $tail))
  (i32.const 512))
