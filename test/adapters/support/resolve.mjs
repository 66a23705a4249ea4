// The adapters and examples lie outside this folder, but their frameworks are installed in it.
const here = new URL("../package.json", import.meta.url).href;
const source = new URL("../../../src/", import.meta.url);
const framework = /^(ai|openai|langchain|@(ai-sdk|anthropic-ai|langchain|mastra|openai))($|\/)/;

export function resolve(specifier, context, next) {
  if (context.parentURL?.includes("/node_modules/")) return next(specifier, context);
  const [, entry] = /^mcpsh\/(.*)/.exec(specifier) ?? [];
  if (entry) return next(new URL(`interfaces/adapters/entries/${entry}.ts`, source).href, context);
  if (specifier === "mcpsh") return next(new URL("index.ts", source).href, context);
  return next(specifier, framework.test(specifier) ? { ...context, parentURL: here } : context);
}
