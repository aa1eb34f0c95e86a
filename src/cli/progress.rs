//! The progress bar of the commands that work through a file of games.

use indicatif::{ProgressBar, ProgressStyle};

use super::source::Sources;

/// A bar that counts the bytes of one of the `shards` of the `sources`, or a spinner if the size is
/// unknown. It is drawn on stderr, and only if that is a terminal.
pub fn progress_bar(sources: &Sources, shards: u64) -> ProgressBar {
    let (bar, template) = match sources.size() {
        Some(size) => (ProgressBar::new(size / shards), "{bar:30} {msg}, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {msg}"),
    };
    bar.set_style(ProgressStyle::with_template(template).expect("the template is well formed"));
    bar.set_message("0 games");
    bar
}
