//! A level's short searches. They use tables of their own, which are cleared for every move.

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
use crate::game::search::{self, HelperThreads, PvLine, SearchTask, TranspositionTable, Workers};

const TT_MEGABYTES: usize = 1;
/// The likeliest moves are searched, until there are this many or they have `ENOUGH_PROBABILITY`.
const MAX_LIKELY_MOVES: usize = 8;
const ENOUGH_PROBABILITY: f32 = 0.96;
/// A level's node budget is a soft limit. The hard limit is this many times larger.
const HARD_LIMIT_FACTOR: u64 = 6;
/// A depth that only a search with nothing left to find reaches.
const MAX_DEPTH: u32 = 16;

/// What a level needs to choose one move. The client's `limits` may cut its search short.
pub struct MoveRequest<'a> {
    pub record: &'a GameRecord,
    pub rating: Rating,
    pub limits: &'a Limits,
    pub overhead: Duration,
    pub control: &'a SearchControl,
}

impl MoveRequest<'_> {
    /// The node budget. It doubles every 800 rating points, and every 150 from 2200 up.
    fn nodes(&self) -> u64 {
        let rating = f32::from(self.rating.0);
        let doublings = (rating.min(2200.0) - 800.0) / 800.0 + (rating - 2200.0).max(0.0) / 150.0;
        (1500.0 * libm::exp2f(doublings.max(0.0))) as u64
    }
}

/// A move that has been searched.
pub struct Candidate {
    /// The probability that the policy network gives the move.
    pub prior: f32,
    /// The move's score at each depth from 1. There is at least one.
    pub scores: Vec<ReportedScore>,
    /// The principal variation at the last depth.
    pub line: PvLine,
}

impl Candidate {
    pub fn mv(&self) -> Move {
        self.line.moves[0]
    }

    /// The score at the last depth.
    pub fn score(&self) -> ReportedScore {
        self.scores[self.scores.len() - 1]
    }
}

/// Turns moves and their priors into `Candidate`s.
pub struct CandidateSearch {
    tt: TranspositionTable,
    workers: Workers,
    /// Gives static evaluations. Like the search, it uses the network that the model was fitted
    /// with.
    pub evaluator: Evaluator,
}

impl CandidateSearch {
    /// `None` if memory is short.
    pub fn new() -> Option<Self> {
        let evaluator = || Network::embedded().ok().map(Evaluator::with_network);
        let tt = TranspositionTable::new(TT_MEGABYTES).ok()?;
        let mut workers = Workers::default();
        workers.add(vec![evaluator()?]).ok()?;
        Some(Self { tt, workers, evaluator: evaluator()? })
    }

    /// Searches the moves with the highest `priors`, and finds the best of the others.
    /// The result is empty only if the search was cut short.
    pub fn likely_moves(
        &mut self,
        request: &MoveRequest,
        priors: &[(Move, f32)],
    ) -> Vec<Candidate> {
        let mut ranked = priors.to_vec();
        ranked.sort_by(|(_, first), (_, second)| second.total_cmp(first));
        let mut count = 0;
        let mut covered = 0.0;
        for (_, prior) in ranked.iter().take(MAX_LIKELY_MOVES) {
            covered += prior;
            if covered - prior >= ENOUGH_PROBABILITY {
                break;
            }
            count += 1;
        }
        let (likely, others) = ranked.split_at(count);
        let mut candidates = self.clear_and_search(request, likely, likely.len());
        candidates.extend(self.best_of_others(request, &candidates, others));
        candidates
    }

    /// Searches for the best move alone, which goes much deeper than `likely_moves`.
    pub fn best(&mut self, request: &MoveRequest, priors: &[(Move, f32)]) -> Option<Candidate> {
        self.clear_and_search(request, priors, 1).pop()
    }

    /// Finds the best of the `others`, at the depth to which the `candidates` were searched.
    pub fn best_of_others(
        &mut self,
        request: &MoveRequest,
        candidates: &[Candidate],
        others: &[(Move, f32)],
    ) -> Option<Candidate> {
        if others.is_empty() {
            return None;
        }
        let depth = candidates.first()?.scores.len() as u32;
        self.search(request, others, 1, Some(depth)).pop()
    }

    fn clear_and_search(
        &mut self,
        request: &MoveRequest,
        moves: &[(Move, f32)],
        multi_pv: usize,
    ) -> Vec<Candidate> {
        let threads = &HelperThreads::default();
        self.tt.clear(threads);
        self.workers.forget(threads);
        self.search(request, moves, multi_pv, None)
    }

    /// Without a `depth`, it deepens until the level's nodes are spent.
    fn search(
        &mut self,
        request: &MoveRequest,
        moves: &[(Move, f32)],
        multi_pv: usize,
        depth: Option<u32>,
    ) -> Vec<Candidate> {
        let asked = request.limits;
        let record = request.record;
        let nodes = request.nodes();
        let nodes_left = asked.nodes.map(|all| all.saturating_sub(request.control.nodes()));
        let limits = Limits {
            depth: Some(depth.unwrap_or(MAX_DEPTH).min(asked.depth.unwrap_or(MAX_DEPTH))),
            nodes: Some((HARD_LIMIT_FACTOR * nodes).min(nodes_left.unwrap_or(u64::MAX))),
            // A soft limit would make the move depend on the machine, even with time to spare.
            time: asked.time.map(|time| TimeLimit::PerMove(time.budget(request.overhead).hard)),
            mate: None,
            ..*asked
        };
        let control = &SearchControl::new(request.control.started());
        let root_moves: Vec<_> = moves.iter().map(|&(mv, _)| RootMove::unranked(mv)).collect();
        let task = SearchTask {
            record,
            moves: &root_moves,
            multi_pv,
            limits: &limits,
            avoids_repetition: endgame::is_mopping_up(record.position()),
            tt: &self.tt,
            tablebase: None,
            control,
        };
        let mut depths: Vec<Vec<PvLine>> = Vec::new();
        let threads = &HelperThreads::default();
        search::search(&task, self.workers.each(), threads, Duration::ZERO, |found, _| {
            depths.truncate((found[0].depth as usize).saturating_sub(1));
            depths.push(found.to_vec());
            if request.control.is_stopped() || (depth.is_none() && control.nodes() >= nodes) {
                control.stop();
            }
        });
        request.control.add_nodes(control.nodes());

        let candidate = |line: &PvLine| {
            let mv = line.moves[0];
            // A move that was not among the lines of some depth was no better than their last.
            let score = |lines: &Vec<PvLine>| {
                let own = lines.iter().find(|other| other.moves[0] == mv).or(lines.last());
                self.reported(own.unwrap_or(line).score)
            };
            let prior =
                moves.iter().find(|(other, _)| *other == mv).map_or(0.0, |&(_, prior)| prior);
            Candidate { prior, scores: depths.iter().map(score).collect(), line: line.clone() }
        };
        depths.last().into_iter().flatten().map(candidate).collect()
    }

    fn reported(&self, score: Score) -> ReportedScore {
        ReportedScore::new(score, self.evaluator.units_per_pawn())
    }
}
