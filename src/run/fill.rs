//! A fill, and which ones are valid.

/// One purchase or sale of a run.
///
/// With a size of 0 and a finite fee other than 0, it is a payment, such as funding, a borrowing cost
/// or a dividend. Its bar and its asset must then be valid, and its price is not read. Any other fill
/// with a size of 0 is skipped, whatever its other fields say.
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
    /// What the fill cost in fees, in money. It must be finite, and is negative for a rebate or for
    /// a payment that was received.
    pub fee: f64,
}

impl Fill {
    pub(super) fn is_deal(&self) -> bool {
        self.size != 0.0
    }

    pub(super) fn is_payment(&self) -> bool {
        self.size == 0.0 && self.fee.is_finite() && self.fee != 0.0
    }
}

/// The index of the first fill that a run of so many bars and assets cannot have made.
pub fn first_bad_fill(bars: usize, assets: usize, fills: &[Fill]) -> Option<usize> {
    let mut latest_bar = 0;
    for (index, fill) in fills.iter().enumerate() {
        if fill.is_deal() {
            let is_finite = fill.price.is_finite() && fill.size.is_finite() && fill.fee.is_finite();
            if !(is_finite && fill.price > 0.0) {
                return Some(index);
            }
        } else if !fill.is_payment() {
            continue;
        }
        if !((latest_bar..bars).contains(&fill.bar) && fill.asset < assets) {
            return Some(index);
        }
        latest_bar = fill.bar;
    }
    None
}
