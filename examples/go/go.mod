module example/maxprofit

go 1.19
