//! The order in which commands run, which is the same in both protocols.
//!
//! A script wants every command to wait for the move before it, while a live client wants `quit`
//! and the like obeyed at once. The two look alike at first, so commands jump the queue only once
//! the input has stayed open for a while, and for a moment after the one that started the search.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::event::{Event, Finding, InputLine, SearchId};
use super::input::MAX_LINE_BYTES;
use super::output::Output;
use super::thinker::Thinker;

/// How long the writer of a script has to close it.
const GRACE: Duration = Duration::from_millis(300);
/// What is left of that to a writer who has paused on the way, as a live client does.
const LAST_GRACE: Duration = Duration::from_millis(10);

/// When a command runs that arrives while a move is owed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// At once, or like `Aside` if other commands are waiting.
    Now,
    /// At once for a live client; in a script, in its turn.
    Aside,
    AfterMove,
    /// A live client's command aborts the search; a script's waits.
    Abort,
}

pub trait Protocol {
    fn thinker(&self) -> &Thinker;
    /// Whether a search is running whose move the client awaits.
    fn owes_move(&self) -> bool;
    fn timing(&self, line: &str) -> Timing;
    /// Breaks to end the program.
    fn execute(&mut self, line: &str, received: Instant) -> ControlFlow<()>;
    /// Answers a line that cannot be read at all.
    fn refuse(&mut self, reason: &str);
    fn handle(&mut self, finding: Finding);
    /// Ends the search for a command of `Timing::Abort`.
    fn abort(&mut self);
    /// Ends any search that only further input could end, and starts no pondering.
    fn wind_down(&mut self);
}

pub struct Dialogue<'a, P> {
    protocol: P,
    output: &'a Output,
    waiting: VecDeque<InputLine>,
    /// When the first command arrived.
    opened: Instant,
    /// When the command arrived that started the search.
    search_asked: Instant,
    /// Whether the input has shown itself to be a script, by ending or by its size.
    is_script: bool,
    has_ended: bool,
    /// A decision that an aborting command may yet cancel.
    held: Option<(SearchId, Finding)>,
}

impl<'a, P: Protocol> Dialogue<'a, P> {
    pub fn new(protocol: P, output: &'a Output) -> Self {
        Self {
            protocol,
            output,
            waiting: VecDeque::new(),
            opened: Instant::now(),
            search_asked: Instant::now(),
            is_script: false,
            has_ended: false,
            held: None,
        }
    }

    pub fn run(mut self, first: InputLine, events: &Receiver<Event>) {
        self.accept(Event::Line(first));
        while self.advance().is_continue() && !self.output.is_closed() {
            let grace_left = self.grace_left().filter(|_| !self.waiting.is_empty());
            if let Ok(event) = events.recv_timeout(grace_left.unwrap_or(Duration::MAX)) {
                self.accept(event);
                // `advance` may scan the whole queue, which is too dear for each line of a script.
                events.try_iter().for_each(|event| self.accept(event));
            }
        }
    }

    fn accept(&mut self, event: Event) {
        match event {
            Event::Line(line) => {
                log::debug!("< {}", line.text.as_deref().unwrap_or("(too long)"));
                self.waiting.push_back(line);
            }
            Event::Backlog | Event::InputEnded => {
                self.has_ended = matches!(event, Event::InputEnded);
                self.is_script = true;
            }
            Event::Search(id, finding @ Finding::Decision(_)) => self.held = Some((id, finding)),
            Event::Search(id, finding) => self.deliver(id, finding),
        }
    }

    fn deliver(&mut self, id: SearchId, finding: Finding) {
        if self.protocol.thinker().is_current(id) {
            self.protocol.handle(finding);
        }
    }

    /// Runs every command that can run now.
    fn advance(&mut self) -> ControlFlow<()> {
        loop {
            let is_live = self.grace_left().is_none() && !self.is_script;
            let may_be_live = self.protocol.owes_move() && !self.is_script;
            if let Some(line) = self.next_command(is_live) {
                self.execute(&line)?;
            } else if may_be_live && self.position_of(&[Timing::Abort]).is_some() {
                if !is_live {
                    return ControlFlow::Continue(());
                }
                self.protocol.abort();
            } else if let Some((id, decision)) = self.held.take() {
                self.deliver(id, decision);
            } else {
                break;
            }
        }
        // A script cannot stop an endless search that its next command waits for.
        if self.has_ended || (self.is_script && !self.waiting.is_empty()) {
            self.protocol.wind_down();
        }
        match (self.protocol.owes_move(), self.waiting.is_empty()) {
            (false, false) => self.advance(),
            (false, true) if self.has_ended => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }

    fn next_command(&mut self, is_live: bool) -> Option<InputLine> {
        if !self.protocol.owes_move() || self.timing(self.waiting.front()?) == Timing::Now {
            return self.waiting.pop_front();
        }
        let index =
            is_live.then(|| self.position_of(&[Timing::Now, Timing::Aside, Timing::Abort]))??;
        (self.timing(&self.waiting[index]) != Timing::Abort).then(|| self.waiting.remove(index))?
    }

    fn execute(&mut self, line: &InputLine) -> ControlFlow<()> {
        if !self.protocol.owes_move() {
            self.search_asked = line.received;
        }
        let Some(text) = &line.text else {
            self.protocol.refuse(&format!("a line is longer than {MAX_LINE_BYTES} bytes"));
            return ControlFlow::Continue(());
        };
        // A live client's clock runs from the moment that it sends; a script has no clock.
        let has_queued = line.received.elapsed() > GRACE || self.is_script;
        self.protocol.execute(text, if has_queued { Instant::now() } else { line.received })
    }

    fn timing(&self, line: &InputLine) -> Timing {
        line.text.as_deref().map_or(Timing::AfterMove, |text| self.protocol.timing(text))
    }

    fn position_of(&self, timings: &[Timing]) -> Option<usize> {
        self.waiting.iter().position(|line| timings.contains(&self.timing(line)))
    }

    fn grace_left(&self) -> Option<Duration> {
        let end = (self.opened + GRACE).max(self.search_asked + LAST_GRACE);
        end.checked_duration_since(Instant::now()).filter(|_| !self.is_script)
    }
}
