//! The progress bar of long jobs.

use indicatif::{ProgressBar, ProgressStyle};

pub fn progress_bar(done: u64, total: u64) -> ProgressBar {
    let template = "{bar:30} {human_pos}/{human_len} positions, {eta} left {msg}";
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    let bar = ProgressBar::new(total).with_style(style).with_position(done);
    bar.reset_eta();
    bar
}
