// jq-wasm strips its binary of names. These hold for the pinned version alone: `wasm-dis` and the `wasmImports`
// table in that package's glue show them for another.

export const fileSize = 928_824;

/** The length of the text of the builtins that are written in jq. */
export const builtinsSize = 9631;

/** The imports, in order. src/bash/utilities/jq/machine.ts serves them. */
export const imports = `assertFail exit close write fcntl openat now read ioctl environ resizeHeap environSizes
  readlinkat getcwd signal procExit clearKeepalive gmtime localtime mktime timegm tzset strptime seek fdstat random
  lstat fstatat stat fstat abort`.split(/\s+/);

export const exports = { F: "memory", G: "runConstructors", H: "main", I: "functionPointers", J: "setStackPointer" };

/** C's names for the functions that the patches need, by the number that `wasm-dis` gives them. */
export const functions = {
  0: "jv_free",
  1: "jv_copy",
  5: "jv_mem_alloc",
  12: "jv_array_append",
  13: "jv_array_length",
  15: "jv_array_get",
  21: "jv_string_append_buf",
  29: "fputc",
  30: "stack_push",
  31: "jv_object",
  38: "jq_next",
  46: "jvp_utf8_is_valid",
  133: "jv_parser_next",
  142: "sbrk",
  188: "jvp_dump_string",
  199: "jq_compile_args",
  317: "stack_restore",
  331: "strftime",
  339: "qsort",
  349: "fwritex",
  412: "jq_parse",
};
