/** relcheck's adapter for PostgreSQL: it answers with rows, from PGlite or from the user's server. */
import type { ScratchServer } from "../shared/scratch.js";
import { scratchAdapter } from "../shared/scratch-adapter.js";
import { serve } from "../shared/serve.js";
import { serverUrl } from "../shared/server-url.js";
import { embeddedPostgres, postgresServer, type Link } from "./link.js";
import { Session } from "./session.js";

function findServer(): ScratchServer<Link> {
  if (!process.env.RELCHECK_POSTGRES_URL) return embeddedPostgres();
  const example = "postgres://user:password@host:5432/postgres";
  return postgresServer(serverUrl("RELCHECK_POSTGRES_URL", ["postgres", "postgresql"], example));
}

await serve(scratchAdapter(findServer, Session.open));
