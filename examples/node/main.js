import { gradeRun, labels, profit, settledAt } from "./max_profit.js";

const prices = [7, 1, 5, 3, 6, 4];
console.log(`profit with fee 2: ${profit(prices, { fee: 2 })}`);
console.log(`labels: ${labels(prices, { fee: 2 })}`);
console.log(`final on bars: ${settledAt(prices, { fee: 2 })}`);

const fills = [
  { bar: 3, price: 3, size: 10 },
  { bar: 4, price: 6, size: -10 },
];
console.log(`the run captured ${gradeRun(prices, fills, { cash: 30 }).capture.toFixed(2)}`);
