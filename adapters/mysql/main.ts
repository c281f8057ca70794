/** relcheck's adapter for MySQL: it answers with rows from the user's server. */
import { serve } from "../shared/serve.js";
import { MYSQL } from "./mysql.js";
import { flavorAdapter } from "./session.js";

await serve(flavorAdapter(MYSQL));
