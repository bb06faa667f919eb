import { maxProfit, profit } from "./max_profit.js";

const prices = [7, 1, 5, 3, 6, 4];
console.log(`no rules: ${maxProfit(prices)}`);
console.log(`fee 2: ${profit(prices, { fee: 2 })}`);
