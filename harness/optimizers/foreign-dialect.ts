/** An optimizer that always means its own dialect is not wrong for answering a case of another in it. */
import { LocatedError } from "../../spec/model/errors.js";
import type { CaseDoubt, Original } from "../verifier/index.js";
import { OptimizerError, type OptimizeRequest, type Optimizer } from "./types.js";

/** `readNatively` gives the case as the optimizer's own dialect has it. */
export async function dialectDoubts(
  optimizer: Optimizer,
  { dialect }: OptimizeRequest,
  readNatively: () => Promise<Original>,
): Promise<CaseDoubt[]> {
  if (!optimizer.fixedDialect || dialect === optimizer.dialect) return [];
  const spoken = `${optimizer.dialect.name}, which ${optimizer.name} speaks`;
  const doubt = {
    assumption: `the query means the same in the ${dialect.name} dialect as in ${spoken}`,
    verdict: "unsupported",
  } as const;
  try {
    const reason = `the query means one thing in the ${dialect.name} dialect and another in ${spoken}`;
    return [{ ...doubt, reason, readings: [await readNatively()] }];
  } catch (error) {
    if (!(error instanceof LocatedError || error instanceof OptimizerError)) throw error;
    const reason = `the results differ in the ${dialect.name} dialect, and cannot be checked in ${spoken}: ${error.message}`;
    return [{ ...doubt, reason }];
  }
}
