// WebAssembly's text format as nested arrays: `(i32.add (local.get $0) (i32.const 8))` is
// `["i32.add", ["local.get", "$0"], ["i32.const", "8"]]`.

/** Gives the list of expressions in the text. */
export function parse(text) {
  const open = [[]];
  for (const token of text.match(/"(?:[^"\\]|\\.)*"|;;.*|[()]|[^\s()]+/g)) {
    if (token === "(") open.push([]);
    else if (token === ")") open.at(-2).push(open.pop());
    else if (!token.startsWith(";;")) open.at(-1).push(token);
  }
  return open[0];
}

export const print = (node) => (Array.isArray(node) ? `(${node.map(print).join(" ")})` : node);

/** Copies an expression, with `change` applied to each list in it, the inner ones first. */
export function rewrite(node, change) {
  return Array.isArray(node) ? change(node.map((child) => rewrite(child, change))) : node;
}

/** Calls `visit` on each list in an expression, the outer ones first. It gives false to skip the inner ones. */
export function walk(node, visit) {
  if (Array.isArray(node) && visit(node) !== false) for (const child of node) walk(child, visit);
}

/** The items of one kind in a module or a function, such as each `func` or `param`. */
export const itemsOf = (node, kind) => node.filter((item) => Array.isArray(item) && item[0] === kind);
