import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import process from "node:process";
import test from "node:test";
import { gradeRun, labels, profit, settledAt } from "./max_profit.js";

const WEEK = [7, 1, 5, 3, 6, 4];
const near = (found, expected) => assert.ok(Math.abs(found - expected) < 1e-9, `${found}`);

test("the example prints its answers", () => {
  const lines = ["profit with fee 2: 3", "labels: 0,1,1,1,0,0", "final on bars: 1,2,4,4,6,6", "the run captured 0.39", ""];
  assert.equal(execFileSync(process.execPath, ["main.js"]).toString(), lines.join("\n"));
});

test("any array gives its own values", () => {
  for (const Type of [Array, Uint32Array, Int16Array, Float32Array, Float64Array]) {
    assert.deepEqual([`${labels(Type.from(WEEK))}`, profit(Type.from(WEEK))], ["0,1,0,1,0,0", 7]);
    assert.deepEqual([labels(new Type(0)).length, profit(new Type(0))], [0, 0]);
  }
  assert.equal(profit(Float64Array.from(WEEK).subarray(2)), 3);
});

test("nothing is wrapped or truncated", () => {
  for (const bad of [-1, 1.5, NaN]) {
    assert.throws(() => profit(WEEK, { maxTrades: bad }), /maxTrades/);
    assert.throws(() => profit(WEEK, { minGap: bad }), /minGap/);
  }
  assert.throws(() => profit(["1", 2]), TypeError);
  assert.throws(() => labels(7), TypeError);
  near(profit([1.13, 8.2]), 7.07);
  assert.equal(profit([-1, 2 ** 32]), 2 ** 32 + 1);
  assert.equal(profit([null, 1, NaN, undefined, 4]), 3);
});

test("rules reach the library", () => {
  assert.equal(profit(WEEK, { maxTrades: 1 }), 5);
  assert.equal(profit(WEEK, { minHold: 4 }), 3);
  assert.deepEqual([settledAt(WEEK, { minHold: 9 }).length, settledAt([])], [6, []]);
  assert.equal(profit(WEEK, { minGap: 2 ** 64 }), 5);
  assert.equal(profit(WEEK, { allowShort: true, minGap: 1 }), 10);
  assert.deepEqual([...labels([100, 50, 50, 25], { allowShort: true, compound: true })], [-1, 0, -1, 0]);
  near(profit(WEEK, { feeRate: 0.01 }), 6.85);
  near(profit(WEEK, { compound: true }), Math.log(10));
  assert.throws(() => profit(WEEK, { fee: -1 }), /fee must be a finite number/);
  assert.throws(() => profit(WEEK, { max_trades: 1 }), /unknown rules: max_trades/);
});

test("rules that would be ignored are refused", () => {
  for (const rules of [2, "fee", true, null, [], new Map([["fee", 2]])]) {
    assert.throws(() => profit(WEEK, rules), /one object, such as/);
  }
});

test("BigInts give their values, unless those would be rounded", () => {
  for (const Type of [Array, BigInt64Array, BigUint64Array]) {
    const week = Type.from(WEEK, BigInt);
    assert.equal(profit(week, { fee: 2 }), 3);
  }
  assert.equal(profit(BigInt64Array.of(-5n, 2n ** 40n)), 2 ** 40 + 5);
  for (const call of [labels, profit]) assert.throws(() => call([2n ** 53n + 1n]), /would be rounded/);
});

test("a run's structs reach the library", () => {
  const closes = [100, 120, 100, 110, 100];
  const fills = [10, -10, 6, 0, -6].map((size, bar) => ({ bar, price: closes[bar], size }));
  const plain = gradeRun(closes, fills, { cash: 1000 });
  near(plain.fair_ceiling, Math.log(1.26));
  const paid = fills.map((fill) => ({ ...fill, fee: fill.size ? 5 : 0 }));
  near(gradeRun(closes, paid, { cash: 1000 }).earned, Math.log(1.18));
  near(gradeRun(closes, paid, { cash: 1000, feeRate: 0 }).earned, Math.log(1195 / 995));
  assert.ok(gradeRun(closes, fills, { cash: 1000, allowShort: true }).ceiling > plain.ceiling);
  near(gradeRun(closes, fills.slice(2), { cash: 600, warmUp: 2 }).ceiling, Math.log(1.1));
  assert.equal(gradeRun(closes, [], { cash: 1 }).trades, 0);
  assert.throws(() => gradeRun(closes, fills, {}), /cash must be/);
  assert.throws(() => gradeRun(closes, [{ bar: 0, price: 100 }], { cash: 1 }), /a fill needs/);
  assert.throws(() => gradeRun(closes, [{ ...fills[0], side: "sell" }], { cash: 1 }), /fields of a fill: side/);
});
