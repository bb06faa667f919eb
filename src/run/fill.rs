//! A fill, and which ones are valid.

/// One purchase or sale of a run. A fill with a size of 0 is skipped, whatever its other fields say.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Fill {
    /// The bar within which it dealt, or at whose close. Bars count from 0, and never go down from
    /// one fill to the next.
    pub bar: usize,
    /// The asset, counted from 0.
    pub asset: usize,
    /// The price of one unit, without the fee. It must be finite, and above 0.
    pub price: f64,
    /// The units that were bought, or minus those that were sold. It must be finite.
    pub size: f64,
    /// What the fill cost in fees, in money. It must be finite, and is negative for a rebate.
    pub fee: f64,
}

/// The index of the first fill that a run of so many bars and assets cannot have made.
pub fn first_bad_fill(bars: usize, assets: usize, fills: &[Fill]) -> Option<usize> {
    let mut latest_bar = 0;
    for (index, fill) in fills.iter().enumerate() {
        if fill.size == 0.0 {
            continue;
        }
        let has_a_place = (latest_bar..bars).contains(&fill.bar) && fill.asset < assets;
        let is_finite = fill.price.is_finite() && fill.size.is_finite() && fill.fee.is_finite();
        if !(has_a_place && is_finite && fill.price > 0.0) {
            return Some(index);
        }
        latest_bar = fill.bar;
    }
    None
}
