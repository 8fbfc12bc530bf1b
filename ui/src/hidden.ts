// Finds the characters that cannot be seen, or that move others: controls, direction marks, fillers and tags.

/** Text that shows as it is, and the hidden characters that follow it. */
interface Piece {
  text: string;
  hidden: string;
}

const HIDDEN = String.raw`[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800\uFFFC]`;
/** A lone selector or joiner that shapes an emoji or an Arabic word is seen in that shape. */
const SHAPED = [
  String.raw`\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?(?:\u200D(?=\p{Extended_Pictographic}))?`,
  String.raw`\p{Script=Arabic}(?<=\p{L})\u200C(?=\p{Script=Arabic})`,
];
const IN_LINE = new RegExp(`${SHAPED.join('|')}|(${HIDDEN}+)`, 'gu');
const IN_LINES = new RegExp(String.raw`${SHAPED.join('|')}|((?:(?!\r?\n|\t)${HIDDEN})+)`, 'gu');

/** Cuts text after each run of hidden characters. Line ends and tabs count as hidden unless it is `multiline`. */
export function split(text: string, multiline: boolean): Piece[] {
  const pieces: Piece[] = [];
  let start = 0;
  for (const { 1: hidden, index } of text.matchAll(multiline ? IN_LINES : IN_LINE)) {
    if (hidden === undefined) continue;
    pieces.push({ text: text.slice(start, index), hidden });
    start = index + hidden.length;
  }
  return [...pieces, { text: text.slice(start), hidden: '' }];
}

/** The text without its hidden characters, for a field that could not show them. */
export function withoutHidden(text: string, multiline: boolean): string {
  return split(text, multiline)
    .map((piece) => piece.text)
    .join('');
}

/** Each character as `U+202E`. */
export function codePoints(text: string): string[] {
  return Array.from(
    text,
    (character) => `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`,
  );
}
