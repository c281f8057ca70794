/** A real MySQL server for a test. Its only listener is one port on loopback. */
import { existsSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { createConnection } from "mysql2/promise";
import { packageFile } from "../../harness/io/package-root.js";
import { LOOPBACK, startServer, type Server } from "./server.js";

/** The program that RELCHECK_MYSQLD names, or the one that .ci/run installs, or the one on the PATH. */
function mysqld(): string {
  const installed = packageFile(".mysql/bin/mysqld");
  return process.env.RELCHECK_MYSQLD || (existsSync(installed) ? installed : "mysqld");
}

/** Its URL names no database. */
export function startMysql(): Promise<Server> {
  return startServer(({ folder, port, password }) => {
    const setPassword = join(folder, "init.sql");
    writeFileSync(setPassword, `ALTER USER root@localhost IDENTIFIED BY '${password}';\n`);
    const common = [
      mysqld(),
      "--no-defaults",
      `--user=${userInfo().username}`,
      `--datadir=${join(folder, "data")}`,
      "--innodb-flush-method=nosync",
      "--innodb-flush-log-at-trx-commit=0",
      "--innodb-doublewrite=OFF",
      "--innodb-redo-log-capacity=16M",
      "--performance-schema=OFF",
      "--skip-log-bin",
    ];
    const listener = [`--bind-address=${LOOPBACK}`, `--port=${port}`, "--socket=", "--mysqlx=OFF"];
    return {
      url: `mysql://root:${password}@${LOOPBACK}:${port}/?allowPublicKeyRetrieval=true`,
      initialize: [...common, "--initialize-insecure"],
      serve: [...common, ...listener, `--init-file=${setPassword}`],
      probe: async (url) => (await createConnection(url)).end(),
    };
  });
}
