// max_profit through koffi. Copy this file into your project.
import process from "node:process";
import koffi from "koffi";

function load() {
  const name = process.platform === "darwin" ? "libmax_profit.1.dylib" : "libmax_profit.so.1";
  try {
    return koffi.load(process.env.MAX_PROFIT_LIBRARY || name);
  } catch (cause) {
    const fix = `run "make install", or set MAX_PROFIT_LIBRARY to the path of ${name}`;
    throw new Error(`cannot load max_profit: ${fix}`, { cause });
  }
}

const library = load();
const Rules = koffi.struct("max_profit_rules", {
  struct_size: "size_t",
  max_trades: "size_t",
  min_gap: "size_t",
  fee: "double",
  fee_rate: "double",
  flags: "uint64_t",
  min_hold: "size_t",
  set_up: "uint64_t",
});
koffi.struct("max_profit_fill", { bar: "size_t", asset: "size_t", price: "double", size: "double", fee: "double" });
const Account = koffi.struct("max_profit_account", {
  struct_size: "size_t",
  cash: "double",
  fee_rate: "double",
  warm_up: "size_t",
  flags: "uint64_t",
});
koffi.struct("max_profit_summary", {
  trades: "double",
  earned: "double",
  ceiling: "double",
  fair_ceiling: "double",
  capture: "double",
});
const cRulesInit = library.func("int32_t max_profit_rules_init(_Out_ max_profit_rules *, size_t)");
const cProfit = library.func(
  "int32_t max_profit_f64(const double *, size_t, const max_profit_rules *, _Out_ double *)",
);
const cLabels = library.func(
  "int32_t max_profit_labels(const double *, const double *, size_t, const max_profit_rules *, _Out_ int8_t *)",
);
const cSettledAt = library.func(
  "int32_t max_profit_settled_at(const double *, const double *, size_t, const max_profit_rules *, _Out_ size_t *)",
);
const cGradeRun = library.func(
  "int32_t max_profit_grade_run(const double *, size_t, size_t, const max_profit_fill *, size_t, " +
    "const max_profit_account *, _Out_ max_profit_summary *)",
);
const message = library.func("const char *max_profit_status_message(int32_t)");
const SIZE_MAX = 2n ** BigInt(8 * koffi.sizeof("size_t")) - 1n;

/**
 * @typedef {Iterable<number | bigint | null>} Prices NaN or null is a missing bar
 * @typedef {{maxTrades?: number, minGap?: number, minHold?: number, fee?: number, feeRate?: number,
 *            allowShort?: boolean, compound?: boolean}} Options the rules of max_profit.h
 * @typedef {{bar: number, price: number, size: number, fee?: number}} Fill a sale has a negative size
 * @typedef {{cash: number, feeRate?: number, warmUp?: number, allowShort?: boolean}} AccountOptions
 *   a feeRate replaces the fees of the fills
 */

/** @type {(prices: Prices, rules?: Options) => number} The most that the prices could have earned. */
export function profit(prices, rules = {}) {
  const [array, result] = [doubles(prices), [0]];
  check(cProfit(array, array.length, struct(rules), result));
  return result[0];
}

/** @type {(prices: Prices, rules?: Options) => Int8Array} What is held from each bar to the next. */
export function labels(prices, rules = {}) {
  const array = doubles(prices);
  const held = new Int8Array(array.length);
  check(cLabels(array, array, array.length, struct(rules), held));
  return held;
}

/**
 * The bar on which each label became final, or the number of bars if it has not yet.
 * @type {(prices: Prices, rules?: Options) => number[]}
 */
export function settledAt(prices, rules = {}) {
  const array = doubles(prices);
  const bars = koffi.sizeof("size_t") === 8 ? new BigUint64Array(array.length) : new Uint32Array(array.length);
  check(cSettledAt(array, array, array.length, struct(rules), bars));
  return Array.from(bars, Number);
}

/**
 * The grade of a finished run on one asset, with the fields of max_profit_summary.
 * @type {(closes: Prices, fills: Iterable<Fill>, account: AccountOptions) => Record<string, number>}
 */
export function gradeRun(closes, fills, { cash, feeRate, warmUp = 0, allowShort, ...unknown }) {
  refuseUnknown("fields of the account", unknown);
  const account = {
    struct_size: koffi.sizeof(Account),
    cash: cash ?? NaN,
    fee_rate: feeRate ?? 0,
    warm_up: size("warmUp", warmUp),
    flags: (allowShort ? 1 : 0) | (feeRate == null ? 0 : 4),
  };
  const [array, structs] = [doubles(closes), [...fills].map(fillStruct)];
  /** @type {Record<string, number>} */
  const summary = {};
  check(cGradeRun(array, array.length, 1, structs, structs.length, account, summary));
  return summary;
}

/** @type {(fill: Fill) => object} A price or a size that is missing is NaN, which the library refuses. */
function fillStruct({ bar, price, size: units, fee = 0, ...unknown }) {
  refuseUnknown("fields of a fill", unknown);
  return { bar: size("bar", bar), asset: 0, price: quote(price), size: quote(units), fee: quote(fee) };
}

/** @type {(what: string, unknown: object) => void} */
function refuseUnknown(what, unknown) {
  if (Object.keys(unknown).length > 0) throw new TypeError(`unknown ${what}: ${Object.keys(unknown)}`);
}

/** @type {(status: number) => void} */
function check(status) {
  if (status !== 0) throw new RangeError(message(status));
}

/** @type {(rules: Options) => object} */
function struct(rules) {
  if (Object.prototype.toString.call(rules) !== "[object Object]") {
    throw new TypeError("the rules go in one object, such as { fee: 2 } or { maxTrades: 2 }");
  }
  const { maxTrades = Infinity, minGap = 0, minHold = 0, fee = 0, feeRate = 0, allowShort, compound, ...unknown } = rules;
  refuseUnknown("rules", unknown);
  const defaults = {};
  check(cRulesInit(defaults, koffi.sizeof(Rules)));
  return {
    ...defaults,
    max_trades: size("maxTrades", maxTrades),
    min_gap: size("minGap", minGap),
    min_hold: size("minHold", minHold),
    fee,
    fee_rate: feeRate,
    flags: (allowShort ? 1 : 0) | (compound ? 2 : 0),
  };
}

/** @type {(prices: Prices) => Float64Array} Spreading refuses what is no list. */
const doubles = (prices) => (prices instanceof Float64Array ? prices : Float64Array.from([...prices], quote));

/** @type {(price: number | bigint | null) => number} */
function quote(price) {
  if (price == null || typeof price === "number") return price ?? NaN;
  if (typeof price !== "bigint") throw new TypeError(`${price} is a ${typeof price}, not a number`);
  if (Number.isSafeInteger(Number(price))) return Number(price);
  throw new RangeError(`${price} is past 2^53 and would be rounded: subtract a base price first`);
}

/** @type {(name: string, value: number) => bigint} */
function size(name, value) {
  if (value >= SIZE_MAX) return SIZE_MAX;
  if (Number.isInteger(value) && value >= 0) return BigInt(value);
  throw new RangeError(`${name} must be a whole number, 0 or more, not ${value}`);
}
