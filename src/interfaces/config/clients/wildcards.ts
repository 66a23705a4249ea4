// Compares patterns that have `*` and `?` with each other. Matching a name is done elsewhere.

/** The places in the pattern that can be reached from these without reading a character. */
function closure(pattern: string, places: number[]): number[] {
  const reached = new Set(places);
  for (const place of reached) if (pattern[place] === "*") reached.add(place + 1);
  return [...reached];
}

/** The places in the pattern after reading the text. A wildcard in the text needs one at least as wide. */
function placesAfter(pattern: string, text: string): number[] {
  const step = (place: number, character: string): number[] => {
    if (pattern[place] === "*") return [place];
    return pattern[place] === character || (pattern[place] === "?" && character !== "*") ? [place + 1] : [];
  };
  let places = closure(pattern, [0]);
  for (const character of text.split("")) {
    places = closure(
      pattern,
      places.flatMap((place) => step(place, character)),
    );
  }
  return places;
}

/** Whether every name that matches `inner` matches `outer`. */
export function covers(outer: string, inner: string): boolean {
  return placesAfter(outer, inner).includes(outer.length);
}

/** What is left of a pattern to match the rest of a name that starts with the prefix. */
export function remainders(pattern: string, prefix: string): string[] {
  const tails = placesAfter(pattern, prefix).map((place) => pattern.slice(place));
  return tails.filter((tail, index) => tail !== "" && !tails.slice(0, index).some((other) => covers(other, tail)));
}

/** Whether a name could match both. Of two patterns with stars, only their fixed ends are compared. */
export function overlaps(one: string, other: string): boolean {
  if (!/[*?]/.test(one)) return covers(other, one);
  if (!/[*?]/.test(other)) return covers(one, other);
  const [parts, others] = [one.split(/[*?]/), other.split(/[*?]/)];
  const agree = (at: number, test: "startsWith" | "endsWith"): boolean => {
    const [mine = "", theirs = ""] = [parts.at(at), others.at(at)];
    return mine[test](theirs) || theirs[test](mine);
  };
  return agree(0, "startsWith") && agree(-1, "endsWith");
}

/** Patterns for names that match both lists. Where two patterns only cross, their common names are lost. */
export function intersection(one: string[], other: string[]): string[] {
  const within = (inner: string[], outer: string[]): string[] =>
    inner.filter((pattern) => outer.some((wide) => covers(wide, pattern)));
  return [...new Set([...within(one, other), ...within(other, one)])];
}
