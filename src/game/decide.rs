//! From a request to a move: the book, the level, the tablebase, and then the search.

use std::time::Instant;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::search::{self, Task, Variation};
use super::skill::{self, Lapses, Level};
use super::tablebase::RankedMove;
use super::{
    Assessment, Control, Decision, Engine, Limits, Line, Pace, Purpose, Report, Request, minor_mate,
};
use crate::board::{Move, Position, Record};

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
        let is_playing = request.purpose != Purpose::Analyse;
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
        let lapses =
            Lapses::new(level, request.purpose == Purpose::PlayVaried, position, rng.random());
        let mut moves = lapses.noticed(&request.record, &moves, &mut rng);
        if is_playing && level == Level::FULL && self.settings.lines == 1 {
            let Limits { time, pace, .. } = request.limits;
            let may_wait = time.is_none() || matches!(pace, Pace::Nodes(_));
            minor_mate::keep_quickest(&request.record, &mut moves, may_wait);
        }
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
            Purpose::Analyse,
        ))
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

    fn search(
        &mut self,
        request: &Request,
        moves: &[Move],
        level: Level,
        lapses: Lapses,
        control: &Control,
        mut on_report: impl FnMut(Report),
    ) -> Decision {
        self.begin_search();
        let is_full_strength = level == Level::FULL;
        let tablebase = self.tablebase.as_ref().filter(|_| is_full_strength);
        let mut moves: Vec<_> = moves.iter().map(|&mv| RankedMove { mv, rank: None }).collect();
        let fault = tablebase.and_then(|tables| tables.rank(&request.record, &mut moves).err());
        moves.sort_by_key(|ranked| std::cmp::Reverse(ranked.rank));
        let is_ranked = moves[0].rank.is_some();
        if is_ranked {
            moves.iter().for_each(|_| control.count_tablebase_hit());
        }

        let nodes = request.limits.nodes.into_iter().chain(level.node_limit()).min();
        let task = Task {
            record: &request.record,
            moves: &moves,
            lines: if is_full_strength { self.settings.lines } else { 1 },
            limits: &Limits { nodes, ..request.limits },
            lapses,
            table: &self.table,
            // With the result secured at the root, the search is free to look for the mate.
            tablebase: tablebase.filter(|_| !is_ranked),
            control,
        };
        let units_per_pawn = self.units_per_pawn();
        let describe = |variation: &Variation| describe(variation, &moves, units_per_pawn);
        // A level uses one thread, so that it plays alike on every machine.
        let workers = self.workers.each().take(if is_full_strength { usize::MAX } else { 1 });
        let variations = search::search(
            &task,
            workers,
            &mut self.helper_threads,
            self.settings.overhead,
            |variations, deepest_ply| {
                on_report(Report {
                    lines: variations.iter().map(describe).collect(),
                    deepest_ply,
                    nodes: control.nodes(),
                    tablebase_hits: control.tablebase_hits(),
                    table_permille: task.table.permille_full(),
                    elapsed: control.started().elapsed(),
                });
            },
        );
        let best = variations.first().map(describe);
        Decision {
            assessment: best.as_ref().map(|line| line.assessment),
            moves: best.map_or_else(|| vec![moves[0].mv], |line| line.moves),
            warning: fault.map(|fault| fault.to_string()),
        }
    }
}

/// The tablebase's verdict replaces the search's score, unless that is a mate and agrees.
fn describe(variation: &Variation, moves: &[RankedMove], units_per_pawn: i32) -> Line {
    let rank = moves.iter().find(|ranked| ranked.mv == variation.moves[0]).and_then(|it| it.rank);
    let known = rank.map(|rank| rank.verdict.score(0));
    let score =
        known.filter(|known| !known.is_decisive() || variation.score.plies_to_mate().is_none());
    Line {
        moves: variation.moves.clone(),
        assessment: Assessment::new(score.unwrap_or(variation.score), units_per_pawn),
        depth: variation.depth as u32,
    }
}
