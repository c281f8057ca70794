/** A real PostgreSQL server for a test. Its only listener is one port on loopback. */
import { chownSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { LOOPBACK, startServer, type Server } from "./server.js";

/** Debian keeps the server's programs off the PATH. */
const DEBIAN = "/usr/lib/postgresql";
const NOBODY = 65534;

function program(name: string): string {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  return versions.map((version) => join(DEBIAN, version, "bin", name)).find(existsSync) ?? name;
}

export function startPostgres(): Promise<Server> {
  return startServer(({ folder, port, password }) => {
    // PostgreSQL refuses to run as root.
    const isRoot = process.getuid?.() === 0;
    const user = isRoot ? ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"] : [];
    if (isRoot) chownSync(folder, NOBODY, NOBODY);
    writeFileSync(join(folder, "password"), password);
    const account = ["--username=postgres", "--auth=scram-sha-256", "--pwfile=password"];
    const settings = [
      `listen_addresses=${LOOPBACK}`,
      `port=${port}`,
      "unix_socket_directories=",
      "fsync=off",
    ];
    return {
      url: `postgres://postgres:${password}@${LOOPBACK}:${port}/postgres`,
      initialize: [
        ...user,
        program("initdb"),
        "-D",
        "data",
        "--no-sync",
        "--encoding=UTF8",
        "--no-locale",
        ...account,
      ],
      serve: [...user, program("postgres"), "-D", "data", ...settings.flatMap((setting) => ["-c", setting])],
      probe: async (url) => {
        const client = new pg.Client(url);
        await client.connect();
        await client.end();
      },
    };
  });
}
