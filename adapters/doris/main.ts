/** relcheck's adapter for Doris: it answers with rows from the user's cluster. */
import { flavorAdapter } from "../mysql/session.js";
import { serve } from "../shared/serve.js";
import { DORIS } from "./doris.js";

await serve(flavorAdapter(DORIS));
