//! The time that the clock of a game goes by.

use std::time::{Duration, Instant};

pub struct Stopwatch {
    started: Instant,
    /// Once a test has set the time, only the test moves it on.
    injected: Option<Duration>,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { started: Instant::now(), injected: None }
    }

    pub fn elapsed(&self) -> Duration {
        self.injected.unwrap_or_else(|| self.started.elapsed())
    }

    /// In a build for the tests, the comment `# wait 90` lets 90 seconds pass.
    pub fn obey_comment(&mut self, line: &str) {
        let seconds = line.strip_prefix("# wait ").and_then(|seconds| seconds.parse().ok());
        if let Some(seconds) = seconds.filter(|_| cfg!(feature = "internals")) {
            self.injected = Some(self.elapsed() + Duration::from_secs(seconds));
        }
    }
}
