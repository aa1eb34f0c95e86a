//! Delays Ctrl-C and other requests to end the process while a named temporary file exists.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

/// What the signal handlers read and write. They stay installed once they have been needed.
#[derive(Default)]
struct Flags {
    /// While this is set, a signal ends the process as it would without a handler.
    acts_at_once: Arc<AtomicBool>,
    /// The number of the signal that has arrived, or 0.
    signal: Arc<AtomicUsize>,
}

static FLAGS: LazyLock<io::Result<Flags>> = LazyLock::new(|| {
    let flags = Flags::default();
    for &signal in TERM_SIGNALS {
        flag::register_usize(signal, Arc::clone(&flags.signal), signal as usize)?;
        flag::register_conditional_default(signal, Arc::clone(&flags.acts_at_once))?;
    }
    Ok(flags)
});

/// While this lives, a signal to end the process is only recorded. It takes effect when this is
/// dropped.
pub struct HeldInterrupts(&'static Flags);

impl HeldInterrupts {
    pub fn hold() -> io::Result<Self> {
        let flags = FLAGS.as_ref().map_err(io::Error::other)?;
        flags.acts_at_once.store(false, SeqCst);
        Ok(Self(flags))
    }

    pub fn has_arrived(&self) -> bool {
        self.0.signal.load(SeqCst) != 0
    }
}

impl Drop for HeldInterrupts {
    fn drop(&mut self) {
        self.0.acts_at_once.store(true, SeqCst);
        if self.has_arrived() {
            // It fails only for a signal that it does not know.
            let _ = low_level::emulate_default_handler(self.0.signal.load(SeqCst) as i32);
        }
    }
}
