//! From a request to a move: the level, the book, what is known of the ending, and the search.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::line::LineMaker;
use super::resources::Engine;
use crate::board::{Move, Position, Record};
use crate::game::control::Control;
use crate::game::endgame::{self, Dtm, RootMove, TablebaseError};
use crate::game::report::{Decision, Report};
use crate::game::request::{Limits, Pace, Purpose, Request};
use crate::game::search::{self, Task};
use crate::game::skill::{self, Lapses, Level};

/// A move that may take this long can wait for an ending to be solved.
const TIME_TO_SOLVE: Duration = Duration::from_secs(1);
/// Enough to judge a draw offer or to give a hint, in a few hundredths of a second.
const GLANCE_NODES: u64 = 50_000;

impl Engine {
    /// Chooses a move, and meanwhile tells `on_report` what the search finds.
    pub fn decide(
        &mut self,
        request: &Request,
        control: &Control,
        on_report: impl FnMut(Report),
    ) -> Decision {
        let position = request.record.position();
        let mut moves = position.legal_moves();
        moves.retain(|mv| !request.excluded.contains(mv));
        if moves.is_empty() {
            return Decision::default();
        }
        // Chance depends on the seed and the position alone, not on earlier searches.
        let seed = Some(self.settings.seed).filter(|&seed| seed != 0).unwrap_or(self.game_seed);
        let seed = seed ^ position.key() ^ (request.record.plies() as u64) << 32;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let is_playing = self.purpose_of(request).is_playing();
        let level = if is_playing { self.settings.playing_level() } else { Level::FULL };

        let unsearched = match level {
            Level::RANDOM => skill::random_move(&moves, &mut rng),
            _ if is_playing => self.book_move(position, &moves, &mut rng),
            _ => None,
        };
        if let Some(mv) = unsearched {
            log::info!("{mv} is played without a search in {}", position.fen());
            return Decision { moves: vec![mv], ..Decision::default() };
        }
        let lapses = Lapses::new(
            level,
            self.purpose_of(request) == Purpose::PlayVaried,
            position,
            rng.random(),
        );
        let moves = lapses.noticed(&request.record, &moves, &mut rng);
        let decision = self.search(request, &moves, level, lapses, control, on_report);
        log::info!(
            "{:?} at {:?} after {} nodes and {:.3?} in {} under {:?}",
            decision.moves,
            decision.assessment,
            control.nodes(),
            control.started().elapsed(),
            position.fen(),
            request.limits,
        );
        decision
    }

    /// Decides without anyone watching.
    pub fn decide_quietly(&mut self, request: &Request) -> Decision {
        self.decide(request, &Control::new(Instant::now()), drop)
    }

    /// A short look at full strength.
    pub fn glance(&mut self, record: &Record) -> Decision {
        self.decide_quietly(&Request::new(
            record.clone(),
            Limits::nodes(GLANCE_NODES),
            Purpose::Glance,
        ))
    }

    fn purpose_of(&self, request: &Request) -> Purpose {
        let is_overruled = self.settings.is_analysing && request.purpose.is_playing();
        if is_overruled { Purpose::Analyse } else { request.purpose }
    }

    fn book_move(
        &self,
        position: &Position,
        moves: &[Move],
        rng: &mut Xoshiro256PlusPlus,
    ) -> Option<Move> {
        let is_open = self.settings.uses_book && position.move_number() <= self.settings.book_depth;
        self.book.as_ref().filter(|_| is_open)?.choose(position, moves, rng)
    }

    fn solved_ending(&self, request: &Request, control: &Control) -> Option<&'static Dtm> {
        let Limits { time, pace, .. } = request.limits;
        let has_time = matches!(pace, Pace::Nodes(_))
            || time.is_none_or(|time| time.budget(self.settings.overhead).hard >= TIME_TO_SOLVE);
        Dtm::of(request.record.position(), || has_time && !control.is_stopped())
    }

    /// `None` if nothing is known of the position.
    fn rank(
        &self,
        record: &Record,
        moves: &[Move],
        dtm: Option<&Dtm>,
        control: &Control,
    ) -> Result<Option<Vec<RootMove>>, TablebaseError> {
        let by_tablebase = match &self.tablebase {
            Some(tablebase) => endgame::rank_by_tablebase(tablebase, record, moves)?,
            None => None,
        };
        by_tablebase.iter().flatten().for_each(|_| control.count_tablebase_hit());
        Ok(dtm.map(|dtm| endgame::rank_by_dtm(dtm, record, moves)).or(by_tablebase))
    }

    fn search(
        &mut self,
        request: &Request,
        moves: &[Move],
        level: Level,
        lapses: Lapses,
        control: &Control,
        mut on_report: impl FnMut(Report),
    ) -> Decision {
        let (record, purpose) = (&request.record, self.purpose_of(request));
        let is_full_strength = level == Level::FULL;
        let dtm = is_full_strength.then(|| self.solved_ending(request, control)).flatten();
        let ranked = is_full_strength.then(|| self.rank(record, moves, dtm, control));
        let warning = ranked.as_ref().and_then(|it| Some(it.as_ref().err()?.to_string()));
        let mut moves = ranked
            .and_then(|ranked| ranked.ok()?)
            .unwrap_or_else(|| moves.iter().copied().map(RootMove::unranked).collect());
        moves.sort_by_key(|root_move| Reverse((root_move.tier, !root_move.must_mate)));
        let lines = if is_full_strength { self.settings.lines } else { 1 };
        if purpose.is_playing() && lines == 1 && moves[0].is_exact_mate() {
            moves.truncate(1);
        }

        let units_per_pawn = self.units_per_pawn();
        let mut maker = LineMaker { record: record.clone(), moves: &moves, dtm, units_per_pawn };
        let mut aside = self.begin_search(purpose, level);
        let workspace = aside.as_mut().unwrap_or(&mut self.workspace);
        let nodes = request.limits.nodes.into_iter().chain(level.node_limit()).min();
        let task = Task {
            record,
            moves: &moves,
            lines,
            limits: &Limits { nodes, ..request.limits },
            lapses,
            shuns_repetition: purpose.is_playing() && endgame::is_mopping_up(record.position()),
            tt: &workspace.tt,
            tablebase: self.tablebase.as_ref().filter(|_| is_full_strength),
            control,
        };
        let pvs = search::search(
            &task,
            workspace.workers.each(),
            &mut self.helper_threads,
            self.settings.overhead,
            |pvs, selective_depth| {
                on_report(Report {
                    lines: pvs.iter().map(|pv| maker.describe(pv)).collect(),
                    selective_depth,
                    nodes: control.nodes(),
                    tablebase_hits: control.tablebase_hits(),
                    hashfull: task.tt.hashfull(),
                    elapsed: control.elapsed(request.limits.pace),
                });
            },
        );
        let best = pvs.first().map(|pv| maker.describe(pv));
        Decision {
            assessment: best.as_ref().map(|line| line.assessment),
            moves: best.map_or_else(|| vec![moves[0].mv], |line| line.moves),
            warning,
        }
    }
}
