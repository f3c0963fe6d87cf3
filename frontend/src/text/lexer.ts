import {
  Lexer,
  Marked,
  type MarkedToken,
  type Token,
  type TokenizerExtension,
  type TokensList,
} from "marked";
import cjkFriendly from "marked-cjk-friendly";

export interface Formula {
  type: "formula";
  raw: string;
  text: string;
  display: boolean;
}

export type Piece = MarkedToken | Formula;

const LONGEST_MARKDOWN = 500_000;
const LONGEST_PARAGRAPH = 10_000;
const MAX_LEVELS = 64;

// \[1\] is a number in brackets.
const DISPLAYED = /^(?:\$\$([^$]+)\$\$|\\\[((?=[^\]]*?(?:[ \n^_=]|\\\w))[^]+?)\\\])/;
// A lone $ must hug its formula on both sides, so that "$5 and $10" and "$HOME/$USER" stay as they are.
const IN_LINE = /^(?:\$(?!\s)([^$`\n]+)(?<![\s\\])\$(?![\w{(])|\\\((.+?)\\\))/;

function formula(source: string, pattern: RegExp): Formula | undefined {
  const found = pattern.exec(source);
  if (!found) return undefined;
  return { type: "formula", raw: found[0], text: found[1] ?? found[2] ?? "", display: pattern === DISPLAYED };
}

const FORMULAS: TokenizerExtension[] = [
  { name: "formula", level: "block", tokenizer: (source) => formula(source, DISPLAYED) },
  {
    name: "formula",
    level: "inline",
    start: (source) => /\$|\\[([]/.exec(source)?.index,
    tokenizer: (source) => formula(source, DISPLAYED) ?? formula(source, IN_LINE),
  },
];

const marked = new Marked({ gfm: true, breaks: true }, cjkFriendly(), { extensions: FORMULAS });

function literal(text: string, block: boolean): Piece {
  return { type: "html", raw: text, text, pre: false, block };
}

class BoundedLexer extends Lexer {
  #level = 0;

  override blockTokens(source: string, tokens?: Token[], isClipped?: boolean): Token[];
  override blockTokens(source: string, tokens?: TokensList, isClipped?: boolean): TokensList;
  override blockTokens(source: string, tokens?: Token[], isClipped?: boolean): Token[] {
    return this.#deeper(() => super.blockTokens(source, tokens, isClipped));
  }

  /** Marks that are never closed take quadratic time, so a paragraph longer than any prose is left as it is. */
  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    if (source.length <= LONGEST_PARAGRAPH) return this.#deeper(() => super.inlineTokens(source, tokens));
    tokens.push(literal(source, false));
    return tokens;
  }

  /** The views recurse as deeply as the tokens nest. */
  #deeper(lex: () => Token[]): Token[] {
    if (++this.#level > MAX_LEVELS) throw new RangeError("nested too deeply");
    const tokens = lex();
    this.#level--;
    return tokens;
  }
}

export function piecesOf(tokens: Token[]): Piece[] {
  return tokens as Piece[]; // The library's type also admits extensions that we do not have.
}

/** Text that is too long, or nested too deeply, comes back as one literal piece. */
export function lex(text: string): Piece[] {
  if (text.length > LONGEST_MARKDOWN) return [literal(text, true)];
  try {
    return piecesOf(new BoundedLexer(marked.defaults).lex(text));
  } catch {
    return [literal(text, true)];
  }
}

/** Lexes a text that grows at its end. Blocks that more text cannot change are lexed once, and reused. */
export class GrowingText {
  #settledText = "";
  #settled: Piece[] = [];

  lex(text: string): Piece[] {
    if (!text.startsWith(this.#settledText)) [this.#settledText, this.#settled] = ["", []];
    const rest = text.slice(this.#settledText.length);
    const fresh = lex(rest);
    const all = [...this.#settled, ...fresh];

    // The last block may yet turn out to continue the one before it, as "2" does when it becomes "2. Item".
    const starts = fresh.flatMap(({ type }, index) => (type === "space" ? [] : [index]));
    const done = fresh.slice(0, starts.at(-2) ?? 0);
    const doneText = done.map(({ raw }) => raw).join("");
    if (rest.startsWith(doneText)) {
      this.#settledText += doneText;
      this.#settled.push(...done);
    }
    return all;
  }
}
