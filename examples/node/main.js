import { labels, profit } from "./max_profit.js";

const prices = [7, 1, 5, 3, 6, 4];
console.log(`profit with fee 2: ${profit(prices, { fee: 2 })}`);
console.log(`labels: ${labels(prices, { fee: 2 })}`);
