//! The stream, in memory that the caller owns.

use super::args::{self, Answer};
use super::guard::guarded;
use super::rules::{self, CRules};
use super::status::Status;
use super::wrappers::{Buffer, PaddedTrade};
use crate::arch::Backend;
use crate::stream::Stream;
use crate::trade::Trade;

/// The state of a live series. You own it: it holds no pointer, needs no freeing and may be
/// copied. Its bytes are not a storage format, and only one thread at a time may push to it.
#[repr(C)]
pub struct CStream {
    /// Private.
    pub opaque: [u64; 32],
}

/// Where a stream stands.
#[repr(C)]
pub struct CProgress {
    /// The best profit of all bars so far.
    pub profit: f64,
    /// The bars pushed so far.
    pub bars: usize,
    /// No later price can change the positions of the first `settled` bars.
    /// The position of the bar after those can still change.
    pub settled: usize,
    /// The last trade of the best plan, if its exit may still move. Otherwise its side is 0.
    pub open: Trade,
}

/// What a `CStream` holds once it is initialised.
#[repr(C)]
struct Tagged {
    tag: u64,
    stream: Stream,
}

const TAG: u64 = u64::from_le_bytes(*b"maxprof1");
const _: () = assert!(size_of::<Tagged>() <= size_of::<CStream>());

/// The stream inside a `CStream`.
///
/// # Safety
/// Unless it is refused, `stream` can be read. If it starts with the tag, this module wrote it.
unsafe fn initialised(stream: *const CStream) -> Result<*const Stream, Status> {
    // SAFETY: the caller's promise. `Tagged` is no larger and no more aligned than `CStream`.
    unsafe {
        match args::input(stream.cast::<u64>(), 1)? {
            [TAG] => Ok(&raw const (*stream.cast::<Tagged>()).stream),
            _ => Err(Status::BAD_STREAM),
        }
    }
}

/// Starts a stream with no bars. It refuses a trade limit, a min_gap, a min_hold, and compounding
/// with shorts. No call on a stream allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_stream_init(
    stream: *mut CStream,
    rules: *const CRules,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract.
        let (whole, start, rules) = unsafe {
            (
                Answer::new(stream)?,
                Answer::new(stream.cast())?,
                rules::read(rules)?,
            )
        };
        let stream = Stream::new(&rules)?;
        whole.set(CStream { opaque: [0; 32] });
        start.set(Tagged { tag: TAG, stream });
        Ok(())
    })
}

/// Takes len more bars, whose prices are as for max_profit_bid_ask(). It writes the trades that
/// these bars make final, and sets *count to their number. Their bars count from the start of the
/// stream. However a series is cut into pushes, its final trades and the open one are together the
/// trades of max_profit_trades_bid_ask().
///
/// A capacity of len is always enough. If it is too small, the call does what
/// max_profit_trades_u32() does. To drop the trades, pass a NULL count and a capacity of 0. A push
/// that fails leaves the stream unchanged, even if only the buffer was short.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_stream_push(
    stream: *mut CStream,
    bid: *const f64,
    ask: *const f64,
    len: usize,
    trades: *mut Trade,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guarded(|| {
        let drops = count.is_null() && capacity == 0;
        // SAFETY: the caller keeps the header's contract.
        let (stream, [bid, ask], slots, count) = unsafe {
            (
                &mut *initialised(stream)?.cast_mut(),
                args::quotes([bid, ask], len)?,
                args::output(trades.cast(), capacity)?,
                if drops {
                    None
                } else {
                    Some(Answer::new(count)?)
                },
            )
        };
        // The buffer may turn out to be short.
        let before = (!drops && capacity < len).then(|| stream.clone());
        let mut buffer = Buffer::new(slots);
        stream.push_on(Backend::best, bid, ask, &mut |trades| buffer.extend(trades))?;
        let written = count.map_or(Ok(()), |count| buffer.finish(count));
        if let (Err(_), Some(before)) = (written, before) {
            *stream = before;
        }
        written
    })
}

/// Sets *progress to where a stream stands. The stream can go on afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_stream_progress(
    stream: *const CStream,
    progress: *mut CProgress,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract. `progress` is checked before its field is.
        let (stream, progress, open_slot) = unsafe {
            (
                &*initialised(stream)?,
                Answer::new(progress)?,
                Answer::<PaddedTrade>::new((&raw mut (*progress).open).cast())?,
            )
        };
        let now = stream.progress();
        let open = now.open.unwrap_or(Trade::NONE);
        progress.set(CProgress {
            profit: now.profit,
            bars: now.bars,
            settled: now.settled,
            open,
        });
        open_slot.set(open.into());
        Ok(())
    })
}
