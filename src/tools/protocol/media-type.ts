/** Every signature that we look for is within this many characters of base64. */
const headLength = 512;

/** The type that an image's bytes show, else its label. Providers refuse a whole conversation for one wrong label. */
export async function imageTypeOf(base64: string, label: string): Promise<string> {
  const { filetypemime } = await import("magic-bytes.js");
  const types = filetypemime(Buffer.from(base64.slice(0, headLength), "base64"));
  return types.includes(label) ? label : (types.find((type) => /^image\/|\/pdf$/.test(type)) ?? label);
}
