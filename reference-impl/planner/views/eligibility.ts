/** Whether a view may be used at all. These checks are policy: no result depends on them. */
import { InputError } from "../../../spec/model/errors.js";
import type { MaterializedView } from "../../../spec/model/view.js";
import { isOn } from "../driver/planning.js";

type Options = Readonly<Record<string, string | undefined>>;

/** The present comes from the query alone, never from a clock, so that a plan is the same on every run. */
function nowOf({ nowms }: Options): number | undefined {
  if (nowms === undefined) return undefined;
  if (/^-?\d+$/.test(nowms.trim())) return Number(nowms);
  throw new InputError(`nowMs must be a whole number of milliseconds, but is '${nowms}'`);
}

/** The name of the first check that the view fails. */
export function failedCheck(view: MaterializedView, options: Options): string | undefined {
  const { watermark, stalenessThresholdMs } = view;
  if (!isOn(options.enablematerializedviewrewrite)) return "enableMaterializedViewRewrite";
  const now = nowOf(options);
  if (!view.rewriteEnabled) return "rewriteEnabled";
  if (watermark === undefined) return undefined;
  if (watermark.milliseconds <= 0) return "watermarkAboveZero";
  if (stalenessThresholdMs <= 0) return undefined;
  if (now === undefined) return "stalenessNeedsNowMs";
  return now - watermark.milliseconds <= stalenessThresholdMs ? undefined : "withinStalenessThreshold";
}
