import { register } from "tsx/esm/api";

register();

// Mocha would `require` the tests, and a module that is also imported lazily would then load twice.
Object.defineProperty(process.features, "require_module", { value: false });
