//! The five numbers that hold a strategy against its ceilings.

/// What a strategy earned, beside what could have been earned. The three amounts are in price
/// units, or are natural logs of a multiple of wealth when compounding and for a run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Summary {
    /// The trades that the strategy made. Part of a trade counts as a fraction.
    pub trades: f64,
    /// What it earned after its fees. Ruin is minus infinity.
    pub earned: f64,
    /// The best with any number of trades. It is never below `earned`.
    pub ceiling: f64,
    /// The best with the strategy's own number of trades. It is never below `earned`.
    pub fair_ceiling: f64,
    /// `earned / fair_ceiling`, or NaN if `fair_ceiling` is 0. It says how much room is left. It
    /// does not rank strategies, since few trades score well by luck.
    pub capture: f64,
}

impl Summary {
    /// Rounding, or a position that is resized, can pass a ceiling, and then raises it.
    pub(crate) fn new(trades: f64, earned: f64, ceiling: f64, fair_ceiling: f64) -> Self {
        let fair_ceiling = fair_ceiling.max(earned);
        Self {
            trades,
            earned,
            ceiling: ceiling.max(earned),
            fair_ceiling,
            capture: match fair_ceiling > 0.0 {
                true => earned / fair_ceiling,
                false => f64::NAN,
            },
        }
    }
}
