//! A level's short searches, in tables of its own that every move finds empty.

use std::time::Duration;

use super::level::Rating;
use crate::board::{GameRecord, Move};
use crate::game::control::SearchControl;
use crate::game::endgame::{self, RootMove};
use crate::game::eval::Evaluator;
use crate::game::eval::nnue::Network;
use crate::game::reported_score::ReportedScore;
use crate::game::request::{Limits, TimeLimit};
use crate::game::score::Score;
use crate::game::search::{self, HelperThreads, PvLine, Task, TranspositionTable, Workers};

const TT_MEGABYTES: usize = 1;
/// Moves come to mind, the likeliest first, until there are so many or they hold this probability.
const MAX_IN_MIND: usize = 8;
const ENOUGH_PROBABILITY: f32 = 0.96;
/// No depth is begun beyond a level's nodes, and one that takes this many times more is given up.
const OVERRUN: u64 = 6;
/// A depth that only a search with nothing left to find reaches.
const DEEPEST: u32 = 16;

/// A player at the board, and the client's limits, which may cut a calculation short.
pub struct MoveRequest<'a> {
    pub record: &'a GameRecord,
    pub rating: Rating,
    pub limits: &'a Limits,
    pub overhead: Duration,
    pub control: &'a SearchControl,
}

impl MoveRequest<'_> {
    /// They double every 800 points, and every 150 from 2200 up.
    fn nodes(&self) -> u64 {
        let rating = f32::from(self.rating.0);
        let doublings = (rating.min(2200.0) - 800.0) / 800.0 + (rating - 2200.0).max(0.0) / 150.0;
        (1500.0 * libm::exp2f(doublings.max(0.0))) as u64
    }
}

/// A move that has been calculated.
pub struct Idea {
    /// Its probability by intuition.
    pub appeal: f32,
    /// One for each depth from 1; never empty.
    pub scores: Vec<ReportedScore>,
    /// From the last depth.
    pub line: PvLine,
}

impl Idea {
    pub fn mv(&self) -> Move {
        self.line.moves[0]
    }

    pub fn verdict(&self) -> ReportedScore {
        self.scores[self.scores.len() - 1]
    }
}

pub struct Calculator {
    tt: TranspositionTable,
    workers: Workers,
    /// For static evaluations. Like the search's, it has the network that the model was fitted with.
    pub evaluator: Evaluator,
}

impl Calculator {
    /// `None` if memory is short.
    pub fn new() -> Option<Self> {
        let evaluator = || Network::embedded().ok().map(Evaluator::with_network);
        let (tt, mut workers) = (TranspositionTable::new(TT_MEGABYTES).ok()?, Workers::default());
        workers.add(vec![evaluator()?]).ok()?;
        Some(Self { tt, workers, evaluator: evaluator()? })
    }

    /// Calculates the moves that come to mind, and the best of the others. `appeals` has each
    /// move's probability by intuition. The result is empty only if the search was cut short.
    pub fn consider(&mut self, sitting: &MoveRequest, appeals: &[(Move, f32)]) -> Vec<Idea> {
        let mut ranked = appeals.to_vec();
        ranked.sort_by(|(_, first), (_, second)| second.total_cmp(first));
        let mut covered = 0.0;
        let in_mind = ranked.iter().take(MAX_IN_MIND).take_while(|(_, appeal)| {
            covered += appeal;
            covered - appeal < ENOUGH_PROBABILITY
        });
        let (in_mind, others) = ranked.split_at(in_mind.count());
        let mut ideas = self.search_afresh(sitting, in_mind, in_mind.len());
        ideas.extend(self.best_beside(sitting, &ideas, others));
        ideas
    }

    /// Searches for the best move alone, which goes much deeper than `consider`.
    pub fn best(&mut self, sitting: &MoveRequest, appeals: &[(Move, f32)]) -> Option<Idea> {
        self.search_afresh(sitting, appeals, 1).pop()
    }

    /// The best of some `others`, at the depth that the `ideas` have.
    pub fn best_beside(
        &mut self,
        sitting: &MoveRequest,
        ideas: &[Idea],
        others: &[(Move, f32)],
    ) -> Option<Idea> {
        let depth = ideas.first().filter(|_| !others.is_empty())?.scores.len() as u32;
        self.search(sitting, others, 1, Some(depth)).pop()
    }

    fn search_afresh(
        &mut self,
        sitting: &MoveRequest,
        moves: &[(Move, f32)],
        lines: usize,
    ) -> Vec<Idea> {
        self.tt.clear();
        self.workers.forget();
        self.search(sitting, moves, lines, None)
    }

    /// Without a `depth`, it deepens until the level's nodes are spent.
    fn search(
        &mut self,
        sitting: &MoveRequest,
        moves: &[(Move, f32)],
        lines: usize,
        depth: Option<u32>,
    ) -> Vec<Idea> {
        let (asked, record, nodes) = (sitting.limits, sitting.record, sitting.nodes());
        let nodes_left = asked.nodes.map(|all| all.saturating_sub(sitting.control.nodes()));
        let limits = Limits {
            depth: Some(depth.unwrap_or(DEEPEST).min(asked.depth.unwrap_or(DEEPEST))),
            nodes: Some((OVERRUN * nodes).min(nodes_left.unwrap_or(u64::MAX))),
            // A soft limit would make the move depend on the machine, even with time to spare.
            time: asked.time.map(|time| TimeLimit::PerMove(time.budget(sitting.overhead).hard)),
            mate: None,
            ..*asked
        };
        let control = &SearchControl::new(sitting.control.started());
        let task = Task {
            record,
            moves: &Vec::from_iter(moves.iter().map(|&(mv, _)| RootMove::unranked(mv))),
            lines,
            limits: &limits,
            shuns_repetition: endgame::is_mopping_up(record.position()),
            tt: &self.tt,
            tablebase: None,
            control,
        };
        let mut depths: Vec<Vec<PvLine>> = Vec::new();
        let threads = &mut HelperThreads::default();
        search::search(&task, self.workers.each(), threads, Duration::ZERO, |found, _| {
            depths.truncate((found[0].depth as usize).saturating_sub(1));
            depths.push(found.to_vec());
            if sitting.control.is_stopped() || (depth.is_none() && control.nodes() >= nodes) {
                control.stop();
            }
        });
        sitting.control.add_nodes(control.nodes());

        let idea = |line: &PvLine| {
            let mv = line.moves[0];
            // A move that was not among the lines of some depth was no better than their last.
            let score = |lines: &Vec<PvLine>| {
                let own = lines.iter().find(|other| other.moves[0] == mv).or(lines.last());
                self.assess(own.unwrap_or(line).score)
            };
            let appeal = moves.iter().find(|(other, _)| *other == mv).map_or(0.0, |it| it.1);
            Idea { appeal, scores: depths.iter().map(score).collect(), line: line.clone() }
        };
        depths.last().into_iter().flatten().map(idea).collect()
    }

    fn assess(&self, score: Score) -> ReportedScore {
        ReportedScore::new(score, self.evaluator.units_per_pawn())
    }
}
