/** The address of the user's server. It may hold a password, so no message repeats it. */
import { unescape } from "node:querystring";

const passwords = new Set<string>();

/** Reads the URL in an environment variable. There is no default server. */
export function serverUrl(variable: string, schemes: readonly string[], example: string): URL {
  const text = process.env[variable]?.trim() ?? "";
  if (text === "") throw new Error(`Set ${variable} to the server's address, such as ${example}`);
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const namesServer = url?.hostname || ["host", "socketPath"].some((name) => url?.searchParams.has(name));
  // A bare / ? or # in a password moves the rest of it, and the host, into another part of the URL.
  const spilled = url?.username === "" && /^[^=]*@/.test(url.pathname + url.search + url.hash);
  if (!url || !schemes.includes(url.protocol.slice(0, -1)) || !namesServer || spilled || url.hash !== "") {
    throw new Error(
      `${variable} is not a URL such as ${example}. Percent-encode any @ : / ? or # in its password`,
    );
  }
  const given = [
    url.password,
    unescape(url.password),
    url.searchParams.get("password"),
    process.env.PGPASSWORD,
  ];
  for (const password of given) if (password) passwords.add(password);
  return url;
}

export function withoutPasswords(message: string): string {
  return [...passwords].reduce((text, password) => text.replaceAll(password, "***"), message);
}
