//! Small differences between the threads, so that each finds what the others pass over.
//!
//! None of these numbers is a tunable, since tuning games are played with one thread.

const LMR_DISCOUNTS: [i32; 5] = [0, 400, -150, 200, 100];
/// So many threads in a row have different aspiration windows.
const ASPIRATION_WIDTHS: usize = 8;

/// How a thread differs from the main one.
#[derive(Clone, Copy)]
pub struct Diversity {
    /// What it takes off every late move reduction, in 1/1024 of a ply.
    pub lmr_discount: i32,
    /// What it adds to the width of its aspiration window.
    pub aspiration_width: i32,
}

impl Diversity {
    pub fn of_thread(thread: usize) -> Self {
        Self {
            lmr_discount: LMR_DISCOUNTS[thread % LMR_DISCOUNTS.len()],
            aspiration_width: (thread % ASPIRATION_WIDTHS) as i32,
        }
    }
}
