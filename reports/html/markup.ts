/** HTML built so that text stays text: whatever is interpolated is escaped, unless `markup` made it. */
import { escapeMarkup } from "../parts/text.js";

export class Markup {
  constructor(readonly source: string) {}
}

/** `false` and `undefined` leave nothing, so that a part can be written as `condition && markup`. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === undefined) return "";
  return typeof content === "object" ? content.map(sourceOf).join("") : escapeMarkup(String(content));
}

/** A line break in the template, with the indentation after it, is only layout of the source. */
export function markup(template: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(template.map((part, i) => part.replace(/\n */g, "") + sourceOf(contents[i])).join(""));
}
