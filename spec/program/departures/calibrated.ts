export const CALIBRATED = { standard: "", calcite: "", pinot: "", mysql: "", doris: "" };
