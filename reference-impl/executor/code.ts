/** Builds the source of a compiled plan. Nothing of the user's is written into it: see `constant`. */
export class Code {
  private readonly constants: unknown[] = [];
  private readonly declarations: string[] = [];
  private lines: string[] = [];
  private temporaries: string[] = [];
  private names = 0;

  name(prefix: string): string {
    return `${prefix}${this.names++}`;
  }

  /** The name under which the code sees this value, function or buffer. */
  constant(value: unknown): string {
    if (value === null || typeof value === "boolean") return String(value);
    const known = this.constants.indexOf(value);
    return `k${known >= 0 ? known : this.constants.push(value) - 1}`;
  }

  /** A variable that all functions share. */
  shared(prefix: string): string {
    const name = this.name(prefix);
    this.declarations.push(`var ${name};`);
    return name;
  }

  /** A variable of the current function, to assign within an expression. */
  temporary(): string {
    const name = this.name("t");
    this.temporaries.push(name);
    return name;
  }

  line(text: string): void {
    this.lines.push(text);
  }

  /** Declares a local variable here, and returns its name. */
  local(initial: string): string {
    const name = this.name("v");
    this.line(`let ${name} = ${initial};`);
    return name;
  }

  block(head: string, body: () => void): void {
    this.line(`${head} {`);
    body();
    this.line("}");
  }

  /** The body runs if the condition holds, or if there is none. */
  when(condition: string | undefined, body: () => void): void {
    if (condition === undefined) body();
    else this.block(`if (${condition})`, body);
  }

  /** Defines a function, and returns its name. */
  define(parameters: readonly string[], body: () => void): string {
    const outer = [this.lines, this.temporaries];
    [this.lines, this.temporaries] = [[], []];
    body();
    const name = this.name("f");
    const temporaries = this.temporaries.length > 0 ? `let ${this.temporaries.join(", ")};\n` : "";
    // V8 compiles a function in parentheses at once, where it would otherwise parse it twice.
    this.declarations.push(
      `const ${name} = (function (${parameters.join(", ")}) {\n${temporaries}${this.lines.join("\n")}\n});`,
    );
    [this.lines, this.temporaries] = outer;
    return name;
  }

  /** Compiles everything, and returns the function of this name. */
  instantiate<F>(entry: string): F {
    // Parameters, unlike `const`, need no check for use before initialisation inside nested functions.
    const parameters = this.constants.map((_, index) => `k${index}`);
    const source = `"use strict";\n${this.declarations.join("\n")}\nreturn ${entry};`;
    return (new Function(...parameters, source) as (...constants: unknown[]) => F)(...this.constants);
  }
}
