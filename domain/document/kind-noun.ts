// The dashboard bundles this file, so it imports nothing.

/** A kind's name as it stands in a sentence: `security-adr` gives "Security ADR". */
export function kindNoun(name: string): string {
  const noun = name
    .split(/[-_]/)
    .map((word) => (word.length <= 3 ? word.toUpperCase() : word))
    .join(' ');
  return noun.charAt(0).toUpperCase() + noun.slice(1);
}
