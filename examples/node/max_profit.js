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
});
const plain = library.func("uint64_t max_profit(const uint32_t *, size_t)");
const withRules = library.func(
  "int32_t max_profit_f64(const double *, size_t, const max_profit_rules *, _Out_ double *)",
);
const message = library.func("const char *max_profit_status_message(int32_t)");
const SIZE_MAX = 2n ** BigInt(8 * koffi.sizeof("size_t")) - 1n;

/**
 * The exact profit with no rules. It is a BigInt, since it may pass 2^53.
 * @param {Iterable<number | bigint>} ticks whole numbers from 0 to 2^32 - 1
 * @param {never} [rules]
 * @returns {bigint}
 */
export function maxProfit(ticks, rules) {
  if (rules !== undefined) throw new TypeError("maxProfit() takes no rules: use profit()");
  const array = ticks instanceof Uint32Array ? ticks : Uint32Array.from(list(ticks), tick);
  const total = BigInt(plain(array, array.length));
  if (total === 2n ** 64n - 1n) throw new RangeError("the total does not fit 64 bits");
  return total;
}

/**
 * The profit under rules, which max_profit.h describes.
 * @param {Iterable<number | bigint | null>} prices NaN or null is a missing bar
 * @param {{maxTrades?: number, minGap?: number, fee?: number, feeRate?: number,
 *          allowShort?: boolean, compound?: boolean}} rules
 * @returns {number}
 */
export function profit(prices, rules = {}) {
  if (Object.prototype.toString.call(rules) !== "[object Object]") {
    throw new TypeError("the rules go in one object, such as { fee: 2 } or { maxTrades: 2 }");
  }
  const { maxTrades = Infinity, minGap = 0, fee = 0, feeRate = 0, allowShort, compound, ...unknown } = rules;
  if (Object.keys(unknown).length > 0) throw new TypeError(`unknown rules: ${Object.keys(unknown)}`);
  const array = prices instanceof Float64Array ? prices : Float64Array.from(list(prices), quote);
  const struct = {
    struct_size: koffi.sizeof(Rules),
    max_trades: size("maxTrades", maxTrades),
    min_gap: size("minGap", minGap),
    fee,
    fee_rate: feeRate,
    flags: (allowShort ? 1 : 0) | (compound ? 2 : 0),
  };
  const result = [0];
  const status = withRules(array, array.length, struct, result);
  if (status !== 0) throw new RangeError(message(status));
  return result[0];
}

/** @type {<T>(prices: Iterable<T>) => T[]} Spreading refuses what is no list. */
const list = (prices) => [...prices];

/** @type {(price: number | bigint) => number} A typed array would wrap or truncate it silently. */
function tick(price) {
  const value = typeof price === "bigint" ? quote(price) : price;
  if (Number.isInteger(value) && value >= 0 && value < 2 ** 32) return value;
  throw new RangeError(`${price} is not a whole number from 0 to 4294967295: use profit()`);
}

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
