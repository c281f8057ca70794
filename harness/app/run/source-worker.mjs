// The entry of a worker thread when relcheck runs from its TypeScript sources.
import { register } from "tsx/esm/api";

register();

export default (await import("./worker.js")).default;
